"""Measures: "5 kg", "44.1 kHz", "85 m²", "6'2"", "72°F", "60 km/h"."""

import re

from declaim.languages.en.numbers import AMOUNT, NUMBER, amount, number
from declaim.languages.en.rules.rule import DIGITS, END, Found, Said, rule, table
from declaim.languages.en.vocabulary import FUNCTION_WORDS, is_plural_noun
from declaim.languages.patterns import one_of

# A star stands for the s of the plural.
_UNITS = table(
    """nm=nanometer*; μm=micrometer*; mm=millimeter*; cm=centimeter*; m=meter*;
    km|KM|Km|kms=kilometer*; in=inch*; ft=foot*; yd|yds=yard*; mi=mile*; ha=hectare*;
    sqft=square foot*; sqm=square meter*; oz=ounce*; kDa=kilodalton*; mEq=milliequivalent*;
    μg|ug|mcg=microgram*; mg=milligram*; g|gm|gms|grm=gram*; kg|Kg|KG|kgs=kilogram*; t=ton*;
    lb|lbs=pound*; ml|mL|ML|mls=milliliter*; cl|cL=centiliter*; dl|dL=deciliter*; l|L=liter*;
    cc=cubic centimeter*; fl oz|fl. oz=fluid ounce*; gal=gallon*; qt|qts=quart*;
    tsp|tsps|Tsp|TSP=teaspoon*;
    tbsp|tbsps|Tbsp|Tbsps|TBSP|tbs|Tbs|TBS|tbl|Tbl|tblsp=tablespoon*;
    doz|dz=dozen; bbl=barrel*; pkg|pkgs=package*; pkt=packet*; pcs=piece*; LB|LBS=pound*; OZ=ounce*;
    ns=nanosecond*; μs=microsecond*; ms=millisecond*; s|sec|secs=second*; min|mins=minute*;
    h|hr|hrs=hour*; wk|wks=week*; mo|mos=month*; yr|yrs=year*; yo|y/o=year* old;
    mph|MPH=mile* per hour; kph|kmh=kilometer* per hour; kn|kt|kts=knot*; mpg|MPG=mile* per gallon;
    rpm|RPM=R P M; bpm|BPM=beat* per minute; fps|FPS=frame* per second; wpm=word* per minute;
    Hz=hertz; kHz|KHz|khz=kilohertz; MHz|Mhz|mhz=megahertz; GHz|Ghz|ghz=gigahertz; THz=terahertz;
    KB|kB|kb=kilobyte*; MB|mb=megabyte*; GB|gb=gigabyte*; TB|tb=terabyte*; PB=petabyte*;
    KiB=kibibyte*; MiB=mebibyte*; GiB=gibibyte*; TiB=tebibyte*; Mb|Mbit=megabit*; Gb|Gbit=gigabit*;
    kbps|Kbps=kilobit* per second; Mbps|mbps=megabit* per second; Gbps=gigabit* per second;
    px=pixel*; MP=megapixel*; dpi=D P I; pt|pts=point*; bp|bps=basis point*; pp=percentage point*;
    pct=percent; ppm=part* per million; ppb=part* per billion;
    mW=milliwatt*; W=watt*; kW|KW=kilowatt*; MW=megawatt*; GW=gigawatt*; Wh=watt hour*;
    kWh|kwh=kilowatt hour*; MWh=megawatt hour*; GWh=gigawatt hour*; TWh=terawatt hour*;
    mV=millivolt*; V=volt*; kV=kilovolt*; mA=milliamp*; A=amp*; mAh=milliamp hour*; Ω=ohm*;
    kΩ=kilo ohm*; MΩ=mega ohm*; mΩ=milli ohm*; μl|μL|uL=microliter*; μM=micromolar;
    nM=nanomolar; μmol=micromole*; μF|uF=microfarad*; μA=microamp*; μV=microvolt*; μW=microwatt*;
    μSv=microsievert*; mSv=millisievert*; ng=nanogram*; mM=millimolar; nF=nanofarad*;
    pF=picofarad*; Ah=amp hour*; kN=kilonewton*; ft-lb|ft-lbs=foot pound*; mbar=millibar*;
    hp|HP=horsepower; J=joule*; kJ=kilojoule*; cal=calorie*; kcal=kilocalorie*; GPa=gigapascal*;
    eV=electron volt*; N=newton*; Nm|N·m=newton meter*; Pa=pascal*; hPa=hectopascal*;
    MPa=megapascal*; psi|PSI=P S I; atm=atmosphere*; mmHg=millimeter* of mercury; dB=decibel*;
    kPa=kilopascal*; mol=mole*; mmol=millimole*; ly=light year*; K=kelvin; deg|°=degree*;
    °C|° C|C=degree* celsius; °F|° F|F=degree* fahrenheit; °N|° N=degree* north;
    °S|° S=degree* south; °E|° E=degree* east; °W|° W=degree* west; %=percent; ‰=per mille"""
)
# What these mean before an ingredient.
_KITCHEN_UNITS = table("T|TB|Tb|tb=tablespoon*; t|ts=teaspoon*; c|C=cup*; pt|pts=pint*; gr=gram*")
_INGREDIENT = (
    r"\.? (?:of )?(?:[a-z-]+ ){0,2}(?:butter|margarine|oil|flour|sugar|salt|pepper|milk|buttermilk"
    r"|cream|water|juice|vinegar|honey|syrup|sauce|paste|stock|broth|wine|rice|oats|cheese|yog(?:h)?urt"
    r"|baking|vanilla|cinnamon|cumin|paprika|nutmeg|ginger|garlic|onion|parsley|basil|oregano|cocoa"
    r"|chocolate|cornstarch|yeast|mustard|mayo|lemon|\w*berries|\w*nuts|raisins|beans|chopped|minced"
    r"|grated|melted|diced|sliced|shredded|dried|ground|frozen|cooked|crushed|fresh\b|packed|toasted"
    r"|seeds|powder|extract|starch|\w*meal|\w*crumbs|shortening|lard|molasses|ketchup|tahini|pesto"
    r"|salsa|jam\b|almonds|pecans|coconut|peas\b|lentils|spinach|carrot|celery|tomato|potato|thyme"
    r"|cilantro|rosemary|dill|chives|chili|curry|capers|zest|pasta|quinoa|rum\b|brandy|coffee)"
)
_COOKING = "stir|whisk|melt|sprinkle|drizzle|simmer|saut|pour|knead|fold in|mix in|toss|season with"
_STORAGE = (
    "stor|dis[kc]|drive|ssd|hdd|nvme|data|space|memory|ram\\b|file|back|cloud|capacit|server|card"
    "|model|plan|photo|video|download|upload|traffic|bandwidth|version|option|laptop|log"
)
_IRREGULAR_PLURALS = {"foot*": "feet", "inch*": "inches"}
_POWERS = table("²|2|^2|sq=square; ³|3|^3|cu=cubic")
_ELECTRIC = "volt|amp|current|batter|charg|power|fuse|circuit|supply|draw|outlet|motor|watt"
_THERMAL = "temp|heat|oven|bake|boil|freez|melt|fever|cold|hot|warm|cool|degree|high|low|chill"
LARGE_SUMS = (
    r"sales|sold|population|revenue|profit|audience|users|viewers|subscribers|votes|jobs|paid|pays?\b"
    r"|cost|worth|fee\b|budget|funding|invest|salary|valu(?:ed|ation)|debt|earn|raised|grossed"
    r"|signed|spent|worldwide|contract|bid\b|fined|owe[sd]?\b|(?:firm|company) lost"
)
_NETWORK = "network|signal|phone|upgrad|lte|wi-?fi|coverage|data|router|internet|connect|mobile"
_WEATHER = "(?:central|minimum|air|sea.level) pressure|pressure of|baromet"
_TIMED_THINGS = "clip|ad|video|spot|timeout|delay|break|rest|pause|timer|window|interval|exposure"
# Nouns that a measure describes even with no article: "5 min read".
_MEASURED_THINGS = (
    r"\.?\)? (?:read|walk|drive|ride|hike|break|workout|film|lens|relay|circuit|outlet|[Mm]odel"
    r"|font|type|angle|cuts?|hikes|(?:bag|jar|bottle|tin|pack|package)s?"
    r"|cans|can(?! (?:be|not|make|hold|do|cause)))\b"
)
# These are also letters, labels or words, and need a clue nearby.
_CLUES = {
    **{"A": _ELECTRIC, "C": _THERMAL, "F": _THERMAL, "K": "temperature|boil|freez|melt|cool|bulb"},
    **{"N": "force|thrust", "J": "energy|work", "t": "weigh|carr|load|emi", "Ah": _ELECTRIC},
}
_RATES = table(
    """M=million; K|k=thousand; second=second; minute=minute; hour=hour; d|day=day; night=night;
    week=week; month=month; y|year=year; gallon=gallon; mile=mile; ea=item; pp|person=person;
    share=share; serving=serving"""
)
_QUANTITY = r"(?<![A-Za-z])\d ?[A-Za-zμ²³%]*(?:/[a-z]+)? ?|\b(?:k?m|[μmk]g)"
_LENGTH = r"\d ?ft\.? |[x×] ?"
_MEASURES = {"cup", "teaspoon", "tablespoon", "pound", "ounce", "inch", "mile", "acre", "gallon"}
_UNIT = one_of({*_UNITS, *_KITCHEN_UNITS})
_LONGEST_QUOTATION = 1000
_NO_SUFFIX = rf"{END}(?!['’][a-z]|&|\.[A-Za-z]\.)"


@rule(
    rf"({NUMBER})/({NUMBER} ?(?:[kMG]?Hz|[MGT]B|Mbps|mg|%|[VW](?! [A-Z][a-z]))){END}", starts=DIGITS
)
def first_of_two_measures(found: Found) -> Said:
    """ "50/60 Hz" is no fraction. The second number is left to the rule that reads its unit."""
    if re.match(r"1/\d+(?![\d.])|(?:2/3|3/4|[357]/8)(?![\d.])", found.text):
        return None
    return [(found.start, found.match.start(2), f"{number(found[1])} slash")]


@rule(
    rf"(?P<amount>{AMOUNT})(?P<scale> (?:thousand|[mb]illion|trillion))?(?P<gap>[ -]?)"
    rf"(?:(?P<kind>sq|cu)\.? )?(?P<unit>{_UNIT})(?P<power>[²³]|\^[23]|(?<=m|t)[23])?"
    rf"(?:(?<=[%°])|{_NO_SUFFIX})(?P<dot>(?<=[a-zTCSP])\.(?= [a-z\d(]|[,;]))?",
    starts=DIGITS + ".",
)
def measure(found: Found) -> Said:
    is_ingredient = found["unit"] in _KITCHEN_UNITS and _is_in_recipe(found)
    if not (is_ingredient or _is_unit(found)):
        return None
    written = found["amount"]
    name = (_KITCHEN_UNITS if is_ingredient else _UNITS)[found["unit"]]
    name = f"{_POWERS.get(found['kind'] or found['power'], '')} {name}".strip()
    if re.fullmatch(r"(?:[89]|1,?0)\d\d ?mb\.?", found.text) and found.mentions(_WEATHER):
        name = "millibar*"
    if found["unit"] == "m" and found.precedes(" (?:ago|read)"):
        name = "minute*"
    if found["unit"] == "bps" and found.mentions("modem|baud|data|link|transmi"):
        name = "bit* per second"
    if re.fullmatch(r"\d+[/⁄]\d+", written) and not found["scale"]:
        return _part_of(found, written, _inflect(name, False))
    is_one = written == "1" and not found["scale"]
    is_adjective = found["gap"] == "-" or found.modifies_noun or found.precedes(_MEASURED_THINGS)
    is_adjective |= found.before.lower() in ("a", "an") and found.after == "old"
    is_plural = not (is_one or is_adjective)
    return f"{amount(written)}{found['scale']} {_inflect(name, is_plural)}"


@rule(rf"\(({AMOUNT})\)%", starts="(")
def fall_in_percent(found: Found) -> Said:
    return f"minus {amount(found[1])} percent"


@rule(rf"([1-9][/⁄](?:[2-8]|10|16)) ({one_of(_MEASURES)}){END}", starts=DIGITS)
def part_of_a_measure(found: Found) -> Said:
    return _part_of(found, found[1], found[2])


@rule(
    rf" ?/ ?(?:(?:(?P<sq>sq)\.? )?(?P<name>{_UNIT}|{one_of(_RATES)}|[a-z]{{3,}})"
    rf"(?P<power>²|\^?2|(?<=/m|[ck]m)³)?{END}|(?=\d))",
    starts="/",
)
def per(found: Found) -> Said:
    is_price = found.follows(r"(?:[$£€¥][\d,.]+[kKM]?\+?|\d¢) ?")
    if not found["name"]:
        return "per" if is_price and found.precedes(r"[\d,]+ ?[A-Za-z]") else None
    is_rate = found["name"] in _UNITS or (found["name"] in _RATES and found["name"] not in "MKk")
    if not (is_price or (is_rate and found.follows(_QUANTITY))):
        return None
    name = _RATES.get(found["name"]) or _inflect(_UNITS.get(found["name"], found["name"]), False)
    power = _POWERS.get(found["sq"] or found["power"], "")
    return "per second squared" if name == "second" and power else f"per {power} {name}"


@rule(rf"""(\d{{1,2}})['’] ?-?({AMOUNT})(?:["”]|''|(?<!\d{{3}}){END})""", starts=DIGITS)
def feet_and_inches(found: Found) -> Said:
    if found.follows("° ?"):
        return f"{number(found[1])} minutes {amount(found[2])} seconds"
    if found[2] == "0":
        return f"{number(found[1])} feet"
    return f"{number(found[1])} foot {amount(found[2])}"


@rule(rf"""({AMOUNT})(["”'’])(?![A-Za-z]{{1}}\b(?<![NSEWx]))""", starts=DIGITS)
def feet_or_inches(found: Found) -> Said:
    is_inches = found[2] in '"”'
    if found.follows("° ?"):
        return f"{amount(found[1])} {'seconds' if is_inches else 'minutes'}"
    is_sized = found.precedes(" ?(?:long|wide|tall|high|deep|thick|of|[x×]|by)")
    is_sized |= found.precedes_noun or found.follows(r"""["”'’] ?(?:[x×]|by) ?""")
    if _closes_quotation(found) or not (is_sized or (is_inches and len(found[1]) != 4)):
        return None
    is_plural = found[1] != "1" and (found.after == "x" or not found.precedes_noun)
    is_plural &= not found.precedes("-[a-z]")
    if re.fullmatch(r"\d+[/⁄]\d+", found[1]) and is_inches:
        return _part_of(found, found[1], "inch", is_adjective=not is_plural)
    return f"{amount(found[1])} {_inflect('inch*' if is_inches else 'foot*', is_plural)}"


@rule(
    rf"(?:sq|cu)\.? ?(ft|m|km|mi|in|yd){END}|(?:[kcm]?m|ft)[²³]",
    triggers=["sq", "cu", "m", "km", "cm", "mm", "ft"],
)
def area_alone(found: Found) -> Said:
    kind = found.text[:2] if found[1] else found.text[-1]
    return f"{_POWERS[kind]} {_inflect(_UNITS[found[1] or found.text[:-1]], True)}"


_UNMISTAKABLE = "kg km cm ft lbs oz mph tsp tbsp hrs mins yrs mmHg μg μm μL μl μs".split()


@rule(
    rf"{one_of(_UNMISTAKABLE)}{END}(?:\.(?= [a-z]))?|m(?=/s\b)",
    starts="μm",
    triggers=map(str.lower, _UNMISTAKABLE),
)
def unit_alone(found: Found) -> Said:
    is_plural = found.before.lower() not in ("a", "an", "one", "per", "each", "every")
    return _inflect(_UNITS[found.text.rstrip(".")], is_plural)


@rule(r"in\.(?= [a-z]|,)", starts="i")
def inches_after_a_word(found: Found) -> Said:
    return "inches" if found.follows(r"\b(?:ft\.?|feet|foot) [a-z]+ ") else None


def is_timed(found: Found) -> bool:
    """Whether a number with an s is seconds, rather than a decade or a plural."""
    is_cued = found.follows(
        r"\b(?:for|every|after|within|took|under|in|[Ww]ait|[Rr]est|resting|[Hh]old|\d+m(?:in)?) "
    )
    is_cued &= not (found.before == "in" and found.precedes(r"(?: and| or|,) \d0s"))
    return is_cued or found.precedes(rf" (?:{_TIMED_THINGS}|ago|later|left)s?\b")


def _closes_quotation(found: Found) -> bool:
    """Whether the mark after a number has an opening one before it."""
    marks = '"“”' if found[2] in '"”' else "'‘’"
    # Each mark that is not inside a word, captured if it opens.
    mark = re.compile(rf"(?<![^\s(\[—–])([{marks[:2]}])|[{marks}](?![a-z])")
    text = found.match.string
    earlier = mark.findall(text, max(found.start - _LONGEST_QUOTATION, 0), found.start)
    later = mark.search(found.right)
    is_closed_later = later and not later[1] and not found.right[: later.start()][-1:].isdigit()
    return bool(earlier and earlier[-1] and not is_closed_later)


def _is_in_recipe(found: Found) -> bool:
    is_temperature = found["unit"] == "C" and re.match(r"\d\d", found["amount"])
    is_cup = found["unit"] == "c" and found["dot"] and found["gap"]
    is_cooking = (is_cup or found.mentions(_COOKING)) and found.precedes_noun
    return not is_temperature and (found.precedes(_INGREDIENT) or bool(is_cooking))


def _is_unit(found: Found) -> bool:
    unit, is_spaced = found["unit"], found["gap"] == " "
    if unit not in _UNITS:
        return False
    if found["kind"] or found["power"]:
        return True
    if unit == "in":
        is_converted = found.follows(r"\d ?[cm]m \(") and found.precedes(r"\)")
        return is_converted or bool(found["dot"]) or not found["gap"] or found.follows(_LENGTH)
    if unit.upper() == "TB" and found.after.islower() and found.precedes_noun:
        return found.modifies_noun or found.mentions(_STORAGE)  # Else it may be tablespoons.
    if unit == "g" and re.fullmatch("[2-5]g", found.text) and found.mentions(_NETWORK):
        return False
    may_be_million = unit == "m" and not found["gap"]
    if may_be_million and is_plural_noun(found.after):
        return found.modifies_noun or found.after in ("races", "hurdles", "finals", "heats")
    is_length = found.precedes(r" (?:of|long|wide|tall|high|deep|away|from|above|below)\b")
    is_minutes = found.follows(r"\b(?:in|wait|took|takes) ") or found.precedes(" (?:late|early)")
    if may_be_million and (is_minutes or found.mentions(LARGE_SUMS)) and not is_length:
        return False
    if unit in ("s", "pp"):
        is_odd = found.modifies_noun and not found["amount"].endswith("0")
        return is_spaced or "." in found["amount"] or is_timed(found) or is_odd or unit == "pp"
    if unit in "CF" and not is_spaced and re.fullmatch(r"[1-4]\d[05]", found["amount"]):
        return not found.follows_name  # An oven's.
    if unit in "CF" and found.follows("(?<!\\w)[-−]|minus "):
        return True
    if unit in _CLUES:
        return found.mentions(_CLUES[unit]) and not (unit == "A" and found.follows_name)
    if len(unit) == 1 and unit.isalpha():
        is_label = found.follows(r"(?i:\b(?:apartment|apt\.?|seat|room|gate|row|unit|figure)) ")
        is_initial = unit.isupper() and is_spaced and found.precedes(r"\.? [A-Z\d]")
        return not (is_label or is_initial or (unit == "W" and found.precedes(r"-?\d0\b")))
    return True


def _inflect(name: str, is_plural: bool) -> str:
    if not is_plural:
        return name.replace("*", "")
    return " ".join(_IRREGULAR_PLURALS.get(word, word.replace("*", "s")) for word in name.split())


def _part_of(found: Found, written: str, name: str, is_adjective: bool = False) -> str:
    part = amount(written)
    has_article = found.before.lower() in ("a", "the")
    if is_adjective or (has_article and found.after not in FUNCTION_WORDS - {"of"}):
        return f"{part.removeprefix('one ').removesuffix('s')} {name}"
    article = "an" if name.startswith(("i", "ou", "a", "hour")) else "a"
    return f"half {article} {name}" if part == "one half" else f"{part} of {article} {name}"
