"""Sums of money: "$4.2B", "£3.20", "40-60 €", "USD 5", "$15/month"."""

import re
from typing import NamedTuple

from declaim.languages.en.numbers import AMOUNT, DOTTED_THOUSANDS, NUMBER, amount, cardinal, number
from declaim.languages.en.rules.capitals import read_ticker
from declaim.languages.en.rules.rule import DIGITS, END, Found, Said, rule, table
from declaim.languages.en.vocabulary import words
from declaim.languages.patterns import one_of


class _Currency(NamedTuple):
    one: str
    many: str
    cent: str = ""
    cents: str = ""


# A currency's signs and codes, its singular and plural, and those of its hundredth.
_NAMES = table(
    """$=dollar/dollars/cent/cents; £|GBP=pound/pounds/penny/pence; €|EUR=euro/euros/cent/cents;
    ¥|JPY=yen/yen; CNY|RMB=yuan/yuan; ₹|INR|Rs|Rs.=rupee/rupees; ₩|KRW=won/won; ₽=ruble/rubles;
    ₱|MXN=peso/pesos; ₪=shekel/shekels; ₺=lira/lira; ₦=naira/naira; CHF=swiss franc/swiss francs;
    ₿|BTC=bitcoin/bitcoin; ¢=cent/cents"""
)
_DOLLARS = table(
    """US$|USD=U S; C$|CA$|CAD=canadian; A$|AU$|AUD=australian; NZ$|NZD=new zealand;
    HK$|HKD=hong kong; S$|SGD=singapore"""
)
_CURRENCIES = {sign: _Currency(*names.split("/")) for sign, names in _NAMES.items()} | {
    sign: _Currency(f"{country} dollar", f"{country} dollars", "cent", "cents")
    for sign, country in _DOLLARS.items()
}
_SIGNS = "".join(sign for sign in _CURRENCIES if len(sign) == 1)
_CODES = {sign.lower().strip("$.") for sign in _CURRENCIES if len(sign) > 1}
_SCALES = table(
    """k|thousand=thousand; m|mm|mn|mln|mil|million=million; b|bn|bln|billion=billion;
    t|tn|trn|trillion=trillion; lakh=lakh; crore=crore"""
)
_PRICED_THINGS = words(
    """bill bills note notes coin coins fee fees fine fines deal deals contract loan loans ticket
    tickets budget grant gift voucher bonus deposit prize reward plan package settlement"""
)
_CURRENCY = one_of(_CURRENCIES)
_CODE = one_of(sign for sign in _CURRENCIES if sign.isalpha() and sign.isupper())
# As grouped in much of Europe, in Switzerland and in India.
_FOREIGN = (
    rf"(?:{DOTTED_THOUSANDS}(?:,\d\d)?|\d{{1,3}}\.\d{{3}},\d\d|\d{{1,3}},\d\d(?= ?(?:€|EUR))"
    r"|\d{1,3}(?:['’]\d{3})+(?:\.\d\d)?"
    r"|(?:(?<=₹)|(?<=Rs )|(?<=Rs\. ))\d\d?(?:,\d\d)+,\d{3}(?:\.\d\d)?)(?![.,]?\d)"
)
# In "$5/10g" the slash is "per".
_SUM = rf"{_FOREIGN}|(?:(?!\d+/\d)|(?=1/[24] ))(?:{AMOUNT})|{NUMBER}"
_SCALE = (
    r"(?i:[kmbt]|mm| ?(?:[mbt]n|[mb]ln|trn|mil|lakh|crore)|[ -](?:thousand|(?:m|b|tr)illion))" + END
)


@rule(
    rf"(?P<currency>{_CURRENCY}) ?(?P<minus>[-−])?(?P<low>{_SUM})(?P<low_scale>{_SCALE})?"
    rf"(?:(?:[-–]| – | to (?=[{_SIGNS}]))(?P=currency)?(?P<high>(?>{_FOREIGN}|{NUMBER}))"
    rf"(?P<scale>{_SCALE})?(?!%))?"
    rf"(?P<plus>\+(?! ?[\d{_SIGNS}]))?(?: (?P<code>{_CODE}){END}| dollars?{END})?",
    starts=_SIGNS,
    triggers=_CODES,
)
def sign_first(found: Found) -> Said:
    currency = _CURRENCIES[found["code"] or found["currency"]]
    following = re.match(r"(?: [a-z]+){0,2}", found.right)
    nouns = following[0].split() if following and found.precedes_noun else []
    is_singular = found.modifies_noun or not _PRICED_THINGS.isdisjoint(nouns)
    low, high = _ungrouped(found["low"]), _ungrouped(found["high"])
    if not high:
        said = _sum(low, found["low_scale"], currency, is_singular)
    elif found["scale"] or found["low_scale"] or "." not in low + high:
        last = _sum(high, found["scale"], currency, is_singular)
        said = f"{amount(low)} {scale_name(found['low_scale'])} to {last}"
    else:
        said = f"{_sum(low, '', currency, False)} to {_sum(high, '', currency, is_singular)}"
    return "minus " * bool(found["minus"]) + said + " plus" * bool(found["plus"])


@rule(rf"([{_SIGNS}]) ?\(({NUMBER})\)({_SCALE})?", starts=_SIGNS)
def loss(found: Found) -> Said:
    """Accountants bracket what is negative: "$(3.2) million"."""
    return "minus " + _sum(found[2], found[3], _CURRENCIES[found[1]], found.modifies_noun)


@rule(
    rf"(?P<sum>{_FOREIGN}|{NUMBER})(?P<scale>{_SCALE})? ?(?P<currency>{_CURRENCY})(?! ?\d){END}",
    starts=DIGITS,
)
def sign_last(found: Found) -> Said:
    currency = _CURRENCIES[found["currency"]]
    return _sum(_ungrouped(found["sum"]), found["scale"], currency, found.modifies_noun)


@rule(rf"(\d{{1,2}})([sd]\.|[sdp]{END})", starts=DIGITS)
def shillings_and_pence(found: Found) -> Said:
    count, coin = int(found[1]), found[2][0]
    in_a_sum = found.follows(r"(?:£\d+|\d[sd]\.,?|pounds?) ") or found.precedes(r",? \d+d\.")
    in_a_sum |= found.precedes(r" \d+d\b") if coin == "s" else found.follows(r"\ds ")
    if coin == "p":
        return f"{cardinal(count)} {'penny' if count == 1 else 'pence'}"
    is_priced = "." in found.text and (found.before == "at" or found.precedes("[,;]| [a-z]"))
    if not (in_a_sum or is_priced) or (count > 19 and count % 10 == 0):
        return None
    one, many = ("shilling", "shillings") if coin == "s" else ("penny", "pence")
    return f"{cardinal(count)} {one if count == 1 else many}" + found.stop(before_names=True)


@rule(rf"\$([A-Z]{{1,5}})(['’]s)?{END}(?![_$]| ?\d)", starts="$")
def ticker(found: Found) -> Said:
    is_variable = found[1] in ("HOME", "PATH", "USER", "SHELL", "PWD")
    return None if is_variable else read_ticker(found[1]) + "'s" * bool(found[2])


@rule(f"[{_SIGNS}]", starts=_SIGNS)
def sign_alone(found: Found) -> Said:
    currency = _CURRENCIES[found.text]
    return currency.many if found.follows(r"(?:\d|\bin) ?") else currency.one


def _ungrouped(written: str) -> str:
    """A sum with no marks between its thousands, and a dot before its cents."""
    if re.fullmatch(rf"{DOTTED_THOUSANDS}|[\d.]+,\d\d", written):
        return written.replace(".", "").replace(",", ".")
    return re.sub("['’]", "", written)


def scale_name(written: str) -> str:
    return _SCALES.get(written.strip(" -").lower(), "")


def _sum(written: str, scale: str, currency: _Currency, is_singular: bool) -> str:
    whole, _, cents = written.partition(".")
    if scale or len(cents) != 2 or not currency.cent:
        is_one = written == "1" and not scale
        name = currency.one if is_singular or is_one else currency.many
        return f"{amount(written)} {scale_name(scale)} {name}"
    parts = []
    if whole.strip("0") or cents == "00":
        name = currency.one if is_singular or whole == "1" else currency.many
        parts.append(f"{number(whole or '0')} {name}")
    if cents != "00":
        name = currency.cent if is_singular or cents == "01" else currency.cents
        parts.append(f"{cardinal(int(cents))} {name}")
    return " and ".join(parts)
