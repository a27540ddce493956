"""Plain numbers: cardinals, ordinals, decimals, fractions, ranges, scores, ratios and powers."""

import re

from declaim.languages.en.numbers import (
    DOTTED_THOUSANDS,
    FRACTION,
    INTEGER,
    NUMBER,
    amount,
    as_ordinal,
    as_plural,
    cardinal,
    fraction,
    label,
    number,
)
from declaim.languages.en.rules.dates import CALENDAR_NAME
from declaim.languages.en.rules.identifiers import KNOWN_MODEL
from declaim.languages.en.rules.maths import RAISED_DIGITS
from declaim.languages.en.rules.money import scale_name
from declaim.languages.en.rules.rule import DIGITS, END, Found, Said, rule, table
from declaim.languages.en.rules.units import LARGE_SUMS

_IDIOMS = table(
    """24/7=twenty four seven; 24/7/365=twenty four seven three sixty five; 9/11=nine eleven;
    50-50=fifty fifty; 20/20=twenty twenty; 7-11|7/11=seven eleven"""
)
_RATINGS = "rat(?:e|ing)|scor|star|grade|mark|review|gave|give|got|quiz|test|exam|solid"
_CALIBERS = ".22 .25 .32 .38 .40 .44 .45 .50 .223 .303 .308 .357 .380".split()
_GUN = r"[- ](?:calib(?:er|re)|[Mm]agnum|revolver|pistol|rifle|handgun|ACP|Special)s?\b"
_RANGE_START = (
    rf"(?:\d(?: ?[AaPp]\.?[Mm]\.?|%|st|nd|rd|th|s|[kK]|°[CF]?| ?[a-z]{{1,2}}| B\.?C\.?E?)?"
    rf"|{CALENDAR_NAME}|noon|\b[QH][1-4]) ?"
)
_RANGE_END = rf" ?(?:[$£€]?\.?\d|{CALENDAR_NAME}|noon|midnight|present|[QH][1-4]\b)"


@rule(r"(\d{1,3})[.)](?= \S)", starts=DIGITS)
def list_number(found: Found) -> Said:
    return cardinal(int(found[1])) + "," if found.starts_line else None


@rule(r"\d\d?(?:[-/]\d{1,3}){1,2}(?![-/.,]?\d)", starts=DIGITS)
def idiom(found: Found) -> Said:
    shares = found.text.split("/")
    if re.fullmatch(r"\d\d(?:/\d\d)+", found.text) and sum(map(int, shares)) == 100:
        return " ".join(map(number, shares))
    return None if found.text == "7-11" and found.counts_things else _IDIOMS.get(found.text)


@rule(rf"({INTEGER})(?:st|nd|rd|th|ST|ND|RD|TH|(?<=[23])d(?= [A-Z]))(s)?{END}", starts=DIGITS)
def ordinal_number(found: Found) -> Said:
    return as_ordinal(number(found[1])) + found[2]


@rule(rf"(\d{{1,3}})[ -]({FRACTION})", starts=DIGITS)
def mixed_number(found: Found) -> Said:
    numerator, denominator = map(int, re.split("[/⁄]", found[2]))
    return amount(found.text) if numerator < denominator and found[2] != "9/11" else None


@rule(rf"({NUMBER})([/⁄])(\d{{1,9}})(?i:(?:th|rd|nd)s?)?(?![./]\d){END}", starts=DIGITS)
def fraction_or_rating(found: Found) -> Said:
    top, bottom = found[1], int(found[3])
    is_proper = top.isdigit() and len(top) < 9 and 0 < int(top) < bottom
    if found.after == "split":
        return f"{number(top)} {cardinal(bottom)}"
    if found[2] == "/" and found.text[-1].isdigit():
        is_rating = found.mentions(_RATINGS) and found.after != "of"
        is_scale = bottom in (5, 10, 100) and not found.after and not found.mentions("=|equal")
        if found.follows(r"(?i:page|step|part|slide) "):
            return f"{number(top)} of {cardinal(bottom)}"
        if found.mentions(r"\bodds\b"):
            return f"{number(top)} to {cardinal(bottom)}"
        if is_rating or (is_scale and (bottom != 5 or not is_proper)) or top == found[3]:
            return f"{number(top)} out of {cardinal(bottom)}"
    if _may_be_date(found):
        return f"{number(top)} {cardinal(bottom)}"
    if is_proper and (bottom <= 20 or bottom in (32, 64, 100, 1000) or top == "1"):
        said = fraction(int(top), bottom)
        is_half_of_one = said == "one half" and found.after in ("a", "an")
        if is_half_of_one or found.before.lower() == "a" or found.precedes("-[a-z]"):
            return said.removeprefix("one ").removesuffix("s")
        return said
    return f"{number(top)} over {cardinal(bottom)}"


@rule(rf"1:1s{END}|{NUMBER}(?: ?: ?{NUMBER})+", starts=DIGITS)
def ratio(found: Found) -> Said:
    if found.text == "1:1s":
        return "one on ones"
    terms = re.split(" ?: ?", found.text)
    if " " in found.text and not found.mentions(r"ratio\b|scale|odds|dilut|proportion|mix"):
        return None
    if found.text == "1:1" and found.mentions("meeting|call|chat|session|coaching|manager"):
        return "one on one"
    is_picture = found.text in ("16:9", "21:9", "9:16") or (
        found.mentions("aspect") and terms[1] != "1"
    )
    return (" by " if is_picture else " to ").join(map(number, terms))


@rule(rf"({NUMBER})(?:[x×X]{NUMBER})+(?:s?{END}|(?=[a-z]{{1,2}}\b))", starts=DIGITS)
def dimensions(found: Found) -> Said:
    if found.text.startswith("0x"):
        return None
    terms = re.split("[x×X]", found.text.removesuffix("s"))
    said = [label(term) if term.isdigit() else number(term) for term in terms]
    if found.text.endswith("s"):
        return as_plural(" by ".join(said))
    is_sum = found.precedes(rf"[\^{RAISED_DIGITS}⁻]| ?=")
    if is_sum or found.precedes(r" ?(?:[cm]?m|ft|px|in\.)(?![a-z])|in\b|[\"”]"):
        # The last term is left to the rule that reads its unit or power.
        joint = " times " if is_sum else " by "
        return [(found.start, found.end - len(terms[-1]), joint.join([*said[:-1], ""]))]
    return " by ".join(said)


@rule(r"[x×X*](?= ?\.?\d)", starts="x×X*", triggers=["x"])
def by_or_times(found: Found) -> Said:
    if not found.follows(r"""\d(?:["”'’]| ?[a-z]{1,2}\.?)? ?""") or found.follows(r"\b0"):
        return "times" if found.text == "×" else None
    is_sum = found.text == "*" or found.follows(r"(?:[=+]|[Ww]hat(?: is|'s)) [\d.]+ ?")
    is_product = found.precedes(rf" ?[\d.,]+ ?(?:[=+^⁻{RAISED_DIGITS}]|(?:is|equals|makes) \d)")
    is_pack = found.precedes(r" ?[\d.]+ ?(?:[km]?g|m[lL]|oz)\b")  # "2 x 400g tins"
    return "times" if is_sum or is_product or is_pack else "by"


@rule(rf"({NUMBER})[x×X]{END}(?! ?\d)", starts=DIGITS)
def multiple(found: Found) -> Said:
    is_variable = found.precedes(r" ?[-+=] ?\d|\)?(?:[²³^]| (?:squared|cubed|sub|to the \w+th)\b)")
    return None if is_variable else f"{number(found[1])} times"


@rule(rf"({NUMBER})([kKmMBT]| ?[mbt]n){END}", starts=DIGITS)
def scaled(found: Found) -> Said:
    scale = found[2].strip()
    is_large = ("." in found[1] and not found.text.endswith(".0T")) or found.counts_things
    if scale in "kK":
        is_name = found.text.upper() in ("4K", "5K", "8K", "10K") and found.mentions(
            "r[au]n|race|video|tv|screen|monitor|display|resolution|stream|film|shot|camera"
        )
        is_name |= bool(re.fullmatch(r"\d{4,5}", found[1])) or found.mentions(r"gold\b|karat|carat")
        if is_name or (scale == "K" and not is_large and len(found[1]) == 1):
            return None
    elif len(scale) == 1:
        is_label = found.follows(r"(?i:seat|room|gate|apartment) |[A-Za-z][\d.]*-")
        if is_label or not (is_large or found.mentions(LARGE_SUMS)):
            return None
    return f"{number(found[1])} {scale_name(scale)}"


@rule(rf"(\d{{1,4}}|10{{0,2}}(?:,000)+)['’]?s{END}", starts=DIGITS)
def plural_number(found: Found) -> Said:
    said = number(found[1]).removeprefix("one ") if "," in found[1] else label(found[1])
    return as_plural(said)


@rule(rf"(49|76)ers{END}", starts="47")
def team(found: Found) -> Said:
    return number(found[1]).removesuffix("e") + "ers"


@rule(rf"(\d{{1,3}})[-–](\d{{1,3}})(?:[-–](\d{{1,2}}))?(?![-–.,:/]?\d|%){END}", starts=DIGITS)
def wins_and_losses(found: Found) -> Said:
    is_record = found.precedes(
        r" (?:record|start|overall|all-time|(?:on the|this|last) (?:season|year))\b"
    )
    is_record |= found.follows(r"\b(?:(?:improv|mov)(?:e[ds]?|ing) to|record (?:of|to|is)) ")
    is_record |= found.follows(r"\b(?:fell|falls|dropped|drops) to ") and not found.after
    is_record |= found.follows(r"\b(?:are|is|went|now) ") and found.precedes(
        " (?:at home|on the road|as a|against|when|since|in (?:conference|league|their|his|her))"
    )
    if not is_record or found.counts_things:
        return None
    return " and ".join(_tally(count) for count in found.match.groups() if count)


@rule("[-–−]", starts="-–−")
def range_or_minus(found: Found) -> Said:
    previous = found.match.string[max(found.start - 1, 0) : found.start]
    is_spaced = found.precedes(" ")
    if previous.isalpha() and not found.precedes(r"[\dA-Z$£€]|noon|midnight"):
        return None
    if not previous.strip(' \n([=:,~≈“"') and found.precedes(r"[$£€¥]?\.?\d"):
        return "to" if found.follows(r"\d ") and found.text == "–" else "minus"
    in_equation = found.precedes(r" ?[\w.]+ ?[=+]") or found.follows(r"[=+] ?[\w.]+ ?")
    in_equation = in_equation or found.follows(r"(?:[Ww]hat(?: is|'s)|[Cc]alculate) [\d.]+ ?")
    in_equation = in_equation or found.precedes(r" [\d.]+ (?:is|equals|leaves) \d")
    if found.text == "−" or (in_equation and found.follows(r"(?:\d|\b[a-z]) ?")):
        return "minus"
    is_figure = found.text == "-" and found.follows(r"\b(?:Fig\.|Figure|Table|Exhibit) \d+")
    if is_figure and found.precedes(r"\d++(?! (?:minutes|hours|days|weeks|feet|percent|people))"):
        return "dash"
    is_one_date = found.follows(CALENDAR_NAME) and found.precedes(r"\d{4}")
    if is_one_date or not (found.follows(_RANGE_START) and found.precedes(_RANGE_END)):
        return None
    is_heading = found.follows(r"(?i:\b(?:chapter|part|step|day|episode|lesson)) \d+ ")
    is_word_between = found.follows(r"\d (?!am|pm)[a-z]+ ?|\d-[a-z]+")
    is_label = found.follows(r"\d[a-z]") and found.precedes(r"\d+\b(?![.,]\d)")
    is_label &= found.follows(r"(?i:rule|section|form|article|schedule) \w+")
    # The parts of a model's or a record's name: "Boeing 747-400", "CVE-2023-6507", "Qwen2.5-72B".
    is_label |= found.follows(rf"(?:{KNOWN_MODEL}|\b[A-Z]{{3,}}-(?=\d{{4}}))\d+")
    is_label |= found.text == "-" and found.follows(r"\b(?:[A-Z][A-Za-z]{2,}-?|[xi])[\d.]+")
    return None if (is_spaced and is_heading) or is_word_between or is_label else "to"


@rule(rf"(?:\d{{1,3}}(?: \d{{3}})* 000|{DOTTED_THOUSANDS}(?![.,]\d)){END}", starts=DIGITS)
def spaced_or_dotted_thousands(found: Found) -> Said:
    return number(re.sub("[ .]", "", found.text))


@rule(rf"{NUMBER}", starts=DIGITS + ".")
def plain_number(found: Found) -> Said:
    is_average = re.fullmatch(r"\.\d{3}", found.text) and found.mentions("batt|hit|slugg|average")
    if is_average or (found.text in _CALIBERS and found.precedes(_GUN)):
        return label(found.text[1:])
    if len(found.text) == 2 and found.text[0] == "0" and found.text != "00" and found.before:
        return cardinal(int(found.text))
    return number(found.text)


def _may_be_date(found: Found) -> bool:
    """Whether a pair such as "6/15" is as likely a date as a fraction, and so is read as it is."""
    pair = re.fullmatch(r"([2-9]|1[0-2])/([1-9]|[12]\d|3[01])", found.text)
    if not pair or found.after == "of" or found.mentions(r"=|equal|fraction|probab|plus|times\b"):
        return False
    month, day = map(int, pair.groups())
    return (day > 11 and day not in (16, 20)) or (month > day and month > 5)


def _tally(count: str) -> str:
    return cardinal(int(count)) if int(count) else "oh"
