"""Dates, years, decades, and the short names of months and days."""

import re

from declaim.languages.en.numbers import as_plural, in_pairs, ordinal, two_digits
from declaim.languages.en.rules.rule import DIGITS, END, Found, Said, rule, table
from declaim.languages.en.rules.units import is_timed
from declaim.languages.en.vocabulary import DETERMINERS, words
from declaim.languages.patterns import one_of

_MONTHS = """january february march april may june july august september october november
    december""".split()
_SHORT_MONTHS = {month[:3]: month for month in _MONTHS if month != "may"} | {"sept": "september"}
_SHORT_DAYS = table(
    """mon=monday; tue|tues=tuesday; wed|weds=wednesday; thu|thur|thurs=thursday; fri=friday;
    sat=saturday; sun=sunday"""
)
_SHORT_NAMES = _SHORT_MONTHS | _SHORT_DAYS
_ALSO_WORDS = words("jan mar jun mon wed sat sun thu")


def _any_case(names: list[str]) -> str:
    return one_of(form for name in names for form in (name, name.title(), name.upper()))


_MONTH = rf"(?:{_any_case(_MONTHS)}{END}|{_any_case([*_SHORT_MONTHS])}{END}\.?)"
CALENDAR_NAME = (
    r"(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs?)?|Fri|Sat(?:ur)?|Sun)(?:day)?|Jan(?:uary)?"
    r"|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sept?|Oct|Nov|Dec"
    r"|(?:Septem|Octo|Novem|Decem)ber)\b\.?"
)
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_SUFFIX = r"(?:st|nd|rd|th|ST|ND|RD|TH)?"
_YEAR = r"(?:1\d{3}|2[01]\d\d)"
_NO_MORE_DIGITS = rf"{END}(?![.,:/]\d|%)"
_ERA = r"(?:[-–]\d+)? (?:B\.?C|A\.?D|C\.?E)(?:\.?E)?\b"
_YEAR_CUES = words(
    """in since year years circa during fiscal until till spring summer autumn fall winter early
    late mid copyright ad"""
) | frozenset(_MONTHS)
_DATE_CUES = "(?i:on|due|due by|until|till|since|dated?|deadline(?: is)?|effective|as of|expires)"
_WEAK_DATE_CUES = (
    "(?i:for|by|from|through|thru|before|after|(?:begin|start|end|open|close|ship|arrive|return|resume|meet)s?"
    "|starting|beginning|ending|posted|updated|born|(?:moved|postponed|rescheduled|pushed) to)"
)
_WEAK_YEAR_CUES = words("by from of before after around between through")


@rule(
    rf"(?P<month>{_MONTH})[ -](?P<day>{_DAY})(?P<suffix>{_SUFFIX})"
    rf"(?:(?P<join> ?[-–] ?| (?:and|or|to|through) )(?P<last>{_DAY}){_SUFFIX}"
    rf"(?! {_MONTH}| ?[ap]\.?m))?"
    rf"{_NO_MORE_DIGITS}(?:(?P<comma>,?)[ -](?P<year>{_YEAR}){_NO_MORE_DIGITS})?",
    triggers=[*_MONTHS, *_SHORT_MONTHS],
)
def month_first(found: Found) -> Said:
    is_certain = found["year"] or found["suffix"]
    if not is_certain and found.counts_things and (found.before.lower() == "in" or found["last"]):
        return None
    if _is_verb(found) and not is_certain:
        return None
    the = "the " * (found.is_british and found.before.lower() not in DETERMINERS)
    said = f"{_month(found['month'])} {the}{ordinal(int(found['day']))}"
    if found["last"]:
        said += f" {found['join'].strip(' -–') or 'to'} {the}{ordinal(int(found['last']))}"
    return said + (f"{found['comma']} {in_pairs(int(found['year']))}" if found["year"] else "")


@rule(
    rf"(?P<day>{_DAY}){_SUFFIX}(?:[-–](?P<last>{_DAY}){_SUFFIX})?[ -](?P<month>{_MONTH})"
    rf"(?:[ -](?P<year>{_YEAR}|(?<=-)\d\d){_NO_MORE_DIGITS}|(?!\.? \d|[a-z]))",
    starts=DIGITS,
)
def day_first(found: Found) -> Said:
    if found.before.lower() in ("chapter", "page", "part", "act", "room", "number"):
        return None
    if _is_verb(found) and not (found["year"] or found.precedes("[,.!?]|$")):
        return None
    days = " to the ".join(ordinal(int(day)) for day in (found["day"], found["last"]) if day)
    article = "the " * (found.before.lower() not in DETERMINERS)
    said = f"{article}{days} of {_month(found['month'])}"
    if found["year"]:
        return f"{said} {_year(found['year'])}"
    return said + found.stop(before_names=True)


@rule(
    rf"({_YEAR})([-/.])(0[1-9]|1[0-2]|(?<=/)[1-9]|(?<=-){_MONTH})\2({_DAY})"
    rf"(?:(T)(?=\d\d:)|(?![-.]\d){END})",
    starts=DIGITS,
)
def year_first(found: Found) -> Said:
    month = int(found[3]) if found[3].isdigit() else _MONTHS.index(_month(found[3])) + 1
    return _date(found, month, int(found[4]), found[1]) + " at" * bool(found[5])


@rule(rf"({_DAY})([-/.])({_DAY})\2({_YEAR}|(?<=/)\d\d)(?![-/.]\d){END}", starts=DIGITS)
def numeric_date(found: Found) -> Said:
    month, day = int(found[1]), int(found[3])
    if month > 12 or ((found[2] == "." or found.is_british) and day <= 12):
        month, day = day, month
    return _date(found, month, day, found[4]) if month <= 12 else None


@rule(rf"({_DAY})/({_DAY}|{_YEAR})(?!/){_NO_MORE_DIGITS}", starts=DIGITS)
def month_and_day(found: Found) -> Said:
    month, rest = int(found[1]), int(found[2])
    if found.is_british and rest <= 12:
        month, rest = rest, month
    if month > 12:
        return None
    if rest > 31:
        return f"{_MONTHS[month - 1]} {in_pairs(rest)}" if rest >= 1900 and rest != 2000 else None
    if rest > 19 and found.mentions("card\\b") and found.mentions("exp"):  # A month and a year.
        return f"{two_digits(month)} {two_digits(rest)}"
    is_cued = found.follows(rf"\b(?:{_DATE_CUES}|{CALENDAR_NAME},?):? ") or found.text[0] == "0"
    # Weaker signs will do for a pair that is no everyday fraction or rating.
    if not re.fullmatch(r"1/[2-8]|2/3|3/4|[357]/8|[1-5]/5|(?:\d|10)/10", found.text):
        is_cued = is_cued or found.follows(rf"\b{_WEAK_DATE_CUES}:? |\d/\d\d? ?(?:[-–]|to|and) ?")
        is_cued = is_cued or found.precedes(r" (?:at|@) (?:\d|noon)| ?(?:[-–]|through) ?\d\d?/\d")
    is_measure = found.precedes(" (?:of|cup|inch|acre|mile|tank|time|scale)")
    if not is_cued or found.text == "9/11" or is_measure:
        return None
    return _date(found, month, rest)


@rule(rf"{_any_case([*_SHORT_NAMES])}{END}\.?", triggers=_SHORT_NAMES)
def short_name(found: Found) -> Said:
    name = found.text.rstrip(".").lower()
    is_among_dates = found.precedes(
        rf"{',?' * (name in _SHORT_DAYS)} (?:\d|the \d)|(?:, |-)\d{{4}}|"
        rf"(?:,? | ?[-–/&] ?| (?:and|or|to|through) ){CALENDAR_NAME}"
    ) or found.follows(rf"{CALENDAR_NAME}(?:, | ?[-–/&] ?| (?:and|or|to|through) )")
    is_cued = found.before.lower() in ("on", "in", "since", "until", "every", "next", "last")
    is_cued = is_cued or ("." in found.text and found.precedes("[,;]| [a-z]"))
    is_own_name = found.follows_name and not found.follows(rf"{CALENDAR_NAME} ")
    if name in _ALSO_WORDS and (found.text.islower() or found.before.lower() == "the"):
        is_cued = False
        is_among_dates = found.precedes(rf"(?i:,? ?[-–/&]? ?{CALENDAR_NAME})") and not found.before
    elif name == "sun" and is_own_name and "." not in found.text:
        return None
    is_doubtful = name in _ALSO_WORDS or found.text.isupper() or "." not in found.text
    is_doubtful &= name not in ("tues", "thur", "thurs", "fri", "feb")
    if is_doubtful and not (is_among_dates or (is_cued and not found.precedes_name)):
        return None
    is_before_month = found.precedes(rf" {CALENDAR_NAME}")
    return _SHORT_NAMES[name] + found.stop(before_names=not is_before_month)


@rule(rf"({_YEAR})(?:[-–/]| [-–] )({_YEAR}|\d\d){_NO_MORE_DIGITS}(?!-\d)", starts=DIGITS)
def years_from_to(found: Found) -> Said:
    first, last = found[1], found[2]
    if int(first[: 4 - len(last)] + last) <= int(first) and not found.precedes(r" B\.?C"):
        return None
    if first.endswith("00") and last.endswith("00") and found.counts_things:
        return None
    return f"{_year(first)}{' ' if '/' in found.text else ' to '}{_year(last)}"


@rule(rf"(?:{_YEAR}|[1-9]\d\d){_NO_MORE_DIGITS}", starts=DIGITS)
def year(found: Found) -> Said:
    value, before = int(found.text), found.before.lower()
    if found.precedes(_ERA) or found.follows(r"\bA\.?D\.? "):
        return in_pairs(value)
    is_sum = found.precedes(r" (?:[mb]illion|pounds|dollars)")
    if value < 1000 or is_sum or found.follows(r"(?:card|account|number) end\w+ in "):
        return None
    if before in _YEAR_CUES or found.follows(r"(?:©|\bca?\.) ?"):
        return in_pairs(value)
    if found.counts_things:
        is_name = before in DETERMINERS or found.follows_name or found.after.endswith("ed")
        return in_pairs(value) if is_name and 1500 <= value < 2100 else None
    is_cued = before in _WEAK_YEAR_CUES or found.follows(r"\(|\d, |\d{4} (?:and|or|to) ")
    is_likely = 1400 <= value <= 2060 and not found.precedes(" of (?:them|us|these|those|the)")
    return in_pairs(value) if is_likely or is_cued else None


@rule(rf"['’‘]?(\d\d)(?<=['’‘]\d\d){_NO_MORE_DIGITS}(?!['’])", starts="'’‘")
def short_year(found: Found) -> Said:
    if found.follows(r"\d") or (found.counts_things and found.before.lower() not in ("in", "the")):
        return None
    return two_digits(int(found[1]))


@rule(rf"['’‘]?([12]\d\d0|\d0|[1-9]00)(?:['’]?[sS]|(?<=\d{{4}}) s){END}", starts=DIGITS + "'’‘")
def decade(found: Found) -> Said:
    is_spaced = " " in found.text and found.before not in ("the", "early", "mid", "late")
    if is_spaced or (found.text[0].isdigit() and len(found[1]) == 2 and is_timed(found)):
        return None
    if found[1] == "00":
        return "two thousands"
    return as_plural(in_pairs(int(found[1]))).removeprefix("one ")


def _is_verb(found: Found) -> bool:
    """Whether a month in lower case may be a verb: "they march 20 miles"."""
    is_cued = found.follows(rf"\b(?:{_DATE_CUES}|by|from|before|after|is|for) ")
    return found["month"] in ("may", "march", "mar") and not is_cued


def _month(written: str) -> str:
    name = written.rstrip(".").lower()
    return _SHORT_MONTHS.get(name, name)


def _year(written: str) -> str:
    return two_digits(int(written)) if len(written) == 2 else in_pairs(int(written))


def _date(found: Found, month: int, day: int, written_year: str = "") -> str:
    said = f"{_MONTHS[month - 1]} {ordinal(day)}"
    if found.is_british:
        article = "the " * (found.before.lower() not in DETERMINERS)
        said = f"{article}{ordinal(day)} of {_MONTHS[month - 1]}"
    return f"{said}, {_year(written_year)}" if written_year else said
