"""Numbers with what they count: decimals, millions, money and units."""

import re
from decimal import Decimal

from babel import Locale
from babel.numbers import get_currency_name, get_decimal_symbol
from babel.units import format_unit

from declaim.languages.generic.numbers import MOST_DIGITS, Numbers, Surroundings
from declaim.languages.generic.table import Table
from declaim.languages.patterns import one_of

_UNITS = dict(
    pair.split("=")
    for pair in """%=percent ‰=permille °=angle-degree °C=celsius ºC=celsius °F=fahrenheit
    km=kilometer m=length-meter cm=centimeter mm=millimeter μm=micrometer nm=nanometer
    km²=square-kilometer km2=square-kilometer m²=square-meter m2=square-meter ha=hectare
    cm²=square-centimeter m³=cubic-meter m3=cubic-meter cm³=cubic-centimeter l=volume-liter
    L=volume-liter dl=deciliter cl=centiliter ml=milliliter mL=milliliter t=tonne kg=kilogram
    Kg=kilogram g=mass-gram mg=milligram μg=microgram h=duration-hour min=duration-minute
    s=duration-second ms=millisecond km/h=kilometer-per-hour m/s=speed-meter-per-second
    W=power-watt kW=kilowatt MW=megawatt GW=gigawatt kWh=energy-kilowatt-hour V=electric-volt
    mA=milliampere Hz=frequency-hertz kHz=kilohertz MHz=megahertz GHz=gigahertz kcal=kilocalorie
    kJ=kilojoule hPa=hectopascal kB=kilobyte KB=kilobyte MB=megabyte GB=gigabyte TB=terabyte
    """.split()
)
_CURRENCIES = {"€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "$": "USD", "US$": "USD"} | {
    code: code for code in "EUR USD GBP CHF JPY CNY CAD AUD BRL MXN ARS".split()
}
_GROUPED_AS_IN_ENGLISH = ("$", "US$", "£", "MXN", "pesos")
# One letter before a hyphen is no unit: "3 t-shirts".
_ENDS = r"(?![\w'’]|(?<=[ \d][a-zA-Z])-[^\W\d])"


class Quantities:
    """`pattern` finds a quantity, and `read` says it."""

    def __init__(self, locale: Locale, table: Table, numbers: Numbers) -> None:
        self._locale, self._say, self._numbers = locale, table.say, numbers
        self._scales, self._own_units = table.pairs("scales"), table.pairs("units")
        self._currencies = table.pairs("currencies")
        # Their names count too, so that "3,50 euros" is read as "3,50 €" is.
        for names in (self._scales, self._currencies):
            names |= {name: forms for forms in names.values() for name in forms.split("/")}
        point, other = (",", r"\.") if get_decimal_symbol(locale) == "," else (r"\.", ",")
        self.currency = one_of({*_CURRENCIES, *self._currencies})
        sign = one_of(x for x in {*_CURRENCIES, *self._currencies} if not x.islower())
        unit = one_of({*_UNITS, *self._own_units} - table.function_words)
        scale = one_of(name for name in self._scales if len(name) > 1)
        letter = one_of(name for name in self._scales if len(name) == 1)
        self.pattern = (
            rf"(?:(?P<sign>{sign}) ?)?(?:(?<!\d[.,])"
            rf"(?P<whole>[1-9]\d{{0,2}}(?P<group>[ '’]|{other})\d{{3}}(?:(?P=group)\d{{3}}){{,4}}"
            # Grouped the other way round, where that cannot be a decimal.
            rf"|[1-9]\d{{0,2}}(?:{point}\d{{3}}){{1,4}}(?={other}\d)"
            rf"|[1-9]\d{{0,2}}(?:{point}\d{{3}}){{2,4}}|\d{{1,{MOST_DIGITS}}})"
            r"(?:(?P<point>[.,])(?P<part>\d{1,40})|[.,][-–—](?!\w))?(?![.,]?\d)|(?P<bare>\d{1,40}))"
            rf"(?: ?(?P<scale>{scale}|{letter}(?(sign)|(?= ?{sign})))(?![^\W\d]))?"
            rf"(?:(?(sign)|(?: ?(?:(?P<currency>{self.currency})|(?P<unit>{unit})){_ENDS}))"
            rf"(?P<per>/(?:(?P<divisor>{unit}){_ENDS}|(?=[^\W\d])))?)?"
        )

    def read(self, match: re.Match[str]) -> str:
        whole, part = match["whole"] or match["bare"], match["part"] or ""
        currency = match["sign"] or match["currency"]
        if currency in _GROUPED_AS_IN_ENGLISH and len(part) == 3 and not match["scale"]:
            whole, part = whole + part, ""
        context = Surroundings.of(match)
        count = Decimal(re.sub(r"\D", "", whole)[-MOST_DIGITS:] + "." + part[:3])
        scale = self._inflected(self._scales[match["scale"]], count) if match["scale"] else ""
        name = ""
        if symbol := currency or match["unit"]:
            name = self.name(symbol, Decimal(1000) if scale else count)
        if currency and len(part) == 2 and not scale:
            said = self._price(whole, part, currency, context)
        else:
            context = context.followed_by(scale or name) if scale or name else context
            counted = self._say.get("millions_of", "{} {}") if scale and name else "{} {}"
            said = f"{self._amount(whole, match['point'], part, context)} "
            said += counted.format(scale, name)
        if match["per"]:
            divisor = self.name(match["divisor"], Decimal(1)) if match["divisor"] else ""
            said += f" {self._say.get('per', '')} {divisor}"
        return said

    def name(self, symbol: str, count: Decimal) -> str:
        """The name of a unit or a currency, in the form that `count` asks for."""
        if forms := self._currencies.get(symbol) or self._own_units.get(symbol):
            return self._inflected(forms, count)
        if symbol in _CURRENCIES:
            return get_currency_name(_CURRENCIES[symbol], count, self._locale)
        measure = format_unit(count, _UNITS[symbol], "long", "0", self._locale)
        return re.sub(r"[\d.,]", "", measure).strip()

    def _inflected(self, forms: str, count: Decimal) -> str:
        return forms.split("/")[0 if self._locale.plural_form(count) == "one" else -1]

    def _amount(self, whole: str, point: str, part: str, context: Surroundings) -> str:
        if not part:
            return self._numbers.cardinal(whole, context)
        sign = self._say.get("comma" if point == "," else "dot", "")
        decimals = self._numbers.decimals(part)
        return f"{self._numbers.cardinal(whole, Surroundings())} {sign} {decimals}"

    def _price(self, whole: str, cents: str, currency: str, context: Surroundings) -> str:
        name = self.name(currency, Decimal(re.sub(r"\D", "", whole)))
        major = f"{self._numbers.cardinal(whole, context.followed_by(name))} {name}"
        if not int(cents):
            return major
        cent = self._inflected(self._say.get("cent", ""), Decimal(cents))
        minor = self._numbers.cardinal(cents, context.followed_by(cent))
        if not whole.strip("0"):
            return f"{minor} {cent}"
        template = self._say.get("price", "{major} {minor}")
        return template.format(major=major, minor=minor, cent=cent)
