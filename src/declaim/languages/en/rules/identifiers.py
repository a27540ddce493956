"""Numbers that name things: telephones, versions, rooms, addresses, codes and verses."""

import re

from declaim.languages.en.numbers import DOTTED_THOUSANDS, cardinal, digits, in_pairs, label, number
from declaim.languages.en.rules.rule import DIGITS, END, Found, Said, rule
from declaim.languages.en.rules.spelling import spell_out
from declaim.languages.en.vocabulary import FUNCTION_WORDS

_SAID_IN_PAIRS = (
    r"(?i:\b(?:room|rm\.|flight|route|highway|hwy\.?|interstate|suite|ste\.|apartment|apt\.?|gate"
    r"|unit|bus|error|status|form|model|box|track|platform|channel|cell|locker|psalm) #?"
    r"|\b[A-Z]+-|\bH\.R\. )"
)
_SAID_IN_DIGITS = (
    r"(?i:\b(?:zip|code|pin|passcode|password|account|extension|ext\.?|serial|id|isbn(?:-1[03])?"
    r"|tracking|confirmation|invoice|ending"
    r"|(?:card|account|number) (?:ends|ending) (?:in|with)|combination|ssn|phone|tel\.?"
    r"|fax|dial|text|(?:order|ticket|case|reference|card|policy|badge)(?= number| #| no\.))"
    r"(?: number| no\.| code)?(?: is| was|:)? #?)"
)
_STREET = (
    r" (?:[NSEW]{1,2}\.? )?(?:(?:[A-Z][a-z]+|\d+(?:st|nd|rd|th)) ){1,3}"
    r"(?:St|Street|Ave|Avenue|Rd|Road|Blvd|Boulevard|Lane|Ln|Dr|Drive|Way|Place|Court|Square)\b"
    r"| Broadway| block of"
)
KNOWN_MODEL = (
    r"\b(?:Boeing|Airbus|Cessna|Fortune|Xbox|Porsche|Peugeot|Fiat|Ferrari|Nokia|Fahrenheit|S&P|Ryzen"
    r"|Radeon|GeForce|Snapdragon|RTX|GTX|Xeon|Office|Atari|Commodore|Indy|Daytona) "
)
_DOTTED_THINGS = r"version|firmware|updat|upgrad|subnet|(?:build|release|patch|ip|call|dial)\b"
_WHOLE = rf"{END}(?![.,]\d)"


@rule(
    r"(?:\+?1[-. ])?(?:\(\d{3}\)[-. ]?|\d{3}[-. ])\d{3}[-. ]\d{4}(?![-.]?\d)"
    r"|\+\d{1,3}(?:[-. ]\(?\d{1,6}\)?){2,5}(?!\d)|\+\d{10,14}(?!\d)"
    r"|0\d{2,4}(?:[- ]\d{3,6}){1,2}(?!\d)|1-8\d\d(?=-[A-Z])",
    starts="(+" + DIGITS,
)
def telephone(found: Found) -> Said:
    parts = re.findall(r"\d+", found.text)
    said = [in_pairs(int(part)) if part in ("800", "900") else digits(part) for part in parts]
    return "plus " * found.text.startswith("+") + ", ".join(said)


@rule(rf"([2-9]\d\d)-(\d{{4}}){END}(?![-.]\d)", starts=DIGITS)
def local_telephone(found: Found) -> Said:
    is_round = found[1].endswith("0") and found[2].endswith("0")
    if found.follows(r"(?i:pages|pp\.|years|from) ") or (is_round and not found.mentions("call")):
        return None
    return f"{digits(found[1])}, {digits(found[2])}"


@rule(rf"(?:[2-9]11|999|112){_WHOLE}", starts=DIGITS)
def emergency_number(found: Found) -> Said:
    is_called = found.follows(r"(?i:\b(?:call|dial|ring|rang|phon|text)(?:e?d|s|ing|led)?) ")
    is_service = found.precedes(" (?:call|operator|dispatch|emergenc|system|service)")
    return digits(found.text) if is_called or is_service else None


@rule(r"\d++(?:-\d++)+(?![.,]\d)|\d{4}(?: \d{4}){2,3}(?!\d)", starts=DIGITS)
def digit_groups(found: Found) -> Said:
    parts = re.findall(r"\d+", found.text)
    is_code = any(len(part) > 4 or (len(part) > 2 and part[0] == "0") for part in parts)
    if len(parts) == 2:
        is_round = all(part.endswith("00") for part in parts)
        if is_round or not (is_code or found.follows(_SAID_IN_DIGITS)):
            return None
    elif " " in found.text and all(part[:2] in ("18", "19", "20") for part in parts):
        return None
    if all(len(part) <= 2 for part in parts):
        return " ".join(map(number, parts))
    runs = re.finditer(r"\d+", found.text)
    pieces = [(found.start + m.start(), found.start + m.end(), digits(m[0]) + ",") for m in runs]
    return [*pieces[:-1], (*pieces[-1][:2], pieces[-1][2].rstrip(","))]


@rule(rf"\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?::(\d{{2,5}}))?{_WHOLE}", starts=DIGITS)
def network_address(found: Found) -> Said:
    if _is_count(found):
        return None
    parts = found.text.partition(":")[0].split(".")
    said = " dot ".join(digits(part) if len(part) == 3 else number(part) for part in parts)
    return said + (f" port {label(found[1])}" if found[1] else "")


@rule(r"802\.(\d\d?)(?=[a-z]{1,2}\b)", starts="8")
def network_standard(found: Found) -> Said:
    return f"eight oh two dot {number(found[1])}"


@rule(rf"localhost:(\d{{2,5}}){END}", triggers=["localhost"])
def local_port(found: Found) -> Said:
    return f"localhost port {label(found[1])}"


@rule(
    rf"(?P<v>[vV]\.?)?(?P<parts>\d++(?:\.(?:\d++|x{END}))+|(?<=v)\d++{END})",
    starts=DIGITS + "vV",
    triggers=["v"],
)
def version(found: Found) -> Said:
    if _is_count(found):
        return None
    parts = found["parts"].split(".")
    if len(parts) == 2 and not found["v"] and parts[1] != "x":
        is_named = found.follows(r"(?i:\b(?:version|release|section|chapter|figure|table)) |§ ?")
        is_product = found.follows(r"\b(?:Python|Java|Ubuntu|macOS|iOS|OS X|Linux|Go|Ruby|Node) ")
        is_generation = parts[1] == "0" and found.follows_name
        if not (is_named or is_product or is_generation):
            return None
    said = [_version_part(part, index) for index, part in enumerate(parts)]
    is_spelled_out = found.before.lower() == "version"
    return ("V " if is_spelled_out else "version ") * bool(found["v"]) + " point ".join(said)


@rule(rf"(40[13]|457|501|529)(?:([kKbc])(\d)?{END}|\(([a-z])\)(?:\((\d)\))?)", starts=DIGITS)
def tax_plan(found: Found) -> Said:
    letter, clause = found[2] or found[4], found[3] or found[5]
    return f"{in_pairs(int(found[1]))} {letter.upper()} {digits(clause)}"


@rule(r"(\d{1,3}):(\d{1,3})(?:[-–](\d{1,3}))?(?![\d:])", starts=DIGITS)
def chapter_and_verse(found: Found) -> Said:
    if not found.follows_name:
        return None
    said = f"{cardinal(int(found[1]))} {cardinal(int(found[2]))}"
    return said + (f" to {cardinal(int(found[3]))}" if found[3] else "")


@rule(rf"\d++{_WHOLE}", starts=DIGITS)
def labelled_number(found: Found) -> Said:
    text = found.text
    if len(text) <= 2:
        return None
    is_road = found.before == "the" and found.precedes(" (?:north|south|east|west|freeway)")
    is_named = is_road or found.follows(f"{_SAID_IN_PAIRS}|{KNOWN_MODEL}")
    if is_named or found.precedes(_STREET + r"| errors?\b|-[A-Z]{2,4}\b"):
        return label(text)
    if len(text) == 5 and found.follows(r", (?:[A-Z]{2}|[A-Z][a-z]+(?: [A-Z][a-z]+)?) "):
        return digits(text)
    is_count = found.counts_things or text.endswith("000")
    if text[0] == "0" or len(text) > 15 or (len(text) > 6 and not is_count):
        return spell_out(text, found.start)
    if is_count:
        return None
    if found.follows(_SAID_IN_DIGITS) or (len(text) > 4 and found.follows("#")):
        return digits(text)
    return label(text) if len(text) <= 4 and _is_model(found) else None


def _is_count(found: Found) -> bool:
    """Whether dots part thousands, as in "1.000.000", rather than a version or an address."""
    if not re.fullmatch(DOTTED_THOUSANDS, found.text) or found.mentions(_DOTTED_THINGS):
        return False
    if found.text.count(".") == 3:
        return found.text.endswith(".000.000") and found.text.index(".") < 3
    return found.text.endswith(".000") or (found.counts_things and not found.follows_name)


def _is_model(found: Found) -> bool:
    """Whether a number names a product, a road or the like: "RTX 4090", "she flew the 747"."""
    if found.follows(r"\b[A-Za-z]*[A-Z][a-z]*[A-Z][A-Za-z]* "):
        return not found.precedes(r" (?:[mb]illion|thousand|percent|times)")
    if found.before.lower() in ("the", "a", "his", "her", "my", "your", "our", "their"):
        stands_alone = not found.after or found.after in FUNCTION_WORDS or found.after.isupper()
        is_count = found.precedes(r" (?:of|who|that|which|or|to|and)\b|[-–%+]")
        return bool(re.fullmatch(r"7\d7", found.text)) or (stands_alone and not is_count)
    is_after_name = found.follows_name and not found.follows(r"^\W*\w+ ")
    return is_after_name and not found.after.islower() and not found.precedes(r"[-–]\d+\b")


def _version_part(part: str, index: int) -> str:
    if part == "x":
        return "X"
    if index and part.startswith("0"):
        return digits(part).replace("zero", "oh")
    return label(part) if len(part) > 2 else number(part)
