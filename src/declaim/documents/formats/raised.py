"""Raised and lowered text: a note's mark, a power, an ordinal's ending, cents, an index."""

import re
import unicodedata

from declaim.core.script import Hint, Reading
from declaim.documents.formats.formulas.speech import TooHardError, speak_exponent
from declaim.documents.manuscript import Manuscript
from declaim.documents.structure.shapes import YEAR, awaits_name
from declaim.languages.document_words import any_of

NOTE_MARK = re.compile(
    r"[\[(]?(?:[*†‡]?\d{1,3}(?: ?[,–-] ?\d{1,3}){0,9}|[a-z]|[*†‡§¶#↩\ufe0e]{1,3})[\])]?"
)

_TYPED_MARK = re.compile(r"\[\^?(\d{1,3})\]|(?<=\S)([⁰¹²³⁴-⁹]{1,3}+)(?![/⁄⁺⁻])")
_LETTER = r"[^\W\d_]"
_ENDING = re.compile(r"st|nd|rd|th|[eè]re?|[eè]me|[®™℠°ºª]|TM", re.I)
_FRENCH_ENDING = re.compile(r"(?:r?e|nde|i?[eè]me|[eè]re?)s?")
_PRICE = re.compile(r"[$£€]\d[\d,]*$")
_NUMBER = re.compile(rf"(?<![\d,.])(?!{YEAR}$)(?:\d[\d,]*\.)?\d(?:[\d,]*\d)?$")
"""A number that is not a year."""
_UNIT = re.compile(rf"(?<!{_LETTER})(?:[ckm]m|ft|in|mi|yd)$|\d ?m$|(?<![\w'’])m$")
_QUANTITY = re.compile(
    rf"(?<!{_LETTER})(?<!\w['’])(?:{_LETTER}|[α-ω]{_LETTER}|sec|sin|cos|tan"
    rf"|(?:(?<=[\d½])|(?!{any_of('two_letter_words')}))[a-z]{{2}}"
    r"|(?:kilo|centi|milli)?met(?:er|re)s?|miles?|feet|foot|inch(?:es)?|yards?)$"
    rf"|\((?=[^()]*[-+−×·/*]|\d+[a-z]+\)|[a-z]{{2}}\))(?:(?!{_LETTER}{{3}})[^()])+\)$"
)
"""A variable, the name of a unit, or a sum in brackets."""
_NAMED_BY_LETTER = re.compile(rf"\b(?i:{any_of('before_letters')})\s[A-Z]$")
_EXPONENT = re.compile(rf"(?!.*{_LETTER}{{3}})[-+−–\w./() ]{{1,20}}")
_SIGNED = re.compile(r"[-+−–]\d+|\d?[-+−–]")
_ELEMENT = re.compile(r"[A-Z][a-z]?\b|[A-Z]{2}")
_CHEMICAL = re.compile(r"(?:[A-Z][a-z]?|[A-Z₀-₉]\))$")
_RAISED = str.maketrans("0123456789-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def read_raised(before: str, raised: str, after: str = "") -> str | None:
    """How raised text is written in line with its neighbors; None if it marks a note."""
    mark, before = raised.strip(), before[-40:]
    space = " " * raised[-1:].isspace()
    if not mark or _ENDING.fullmatch(mark):
        return raised
    if after.startswith(("/", "⁄")) and not before[-1:].strip():  # A fraction's numerator.
        return f" {raised}"
    if _PRICE.search(before) and re.fullmatch(r"\.?\d\d", mark):
        return f".{mark[-2:]}{space}"
    if mark.isdecimal() and (_PRICE.search(before) or _NAMED_BY_LETTER.search(before)):
        return None
    if mark == "o" and re.search(r"\bn$", before):  # The French and Spanish "nº 4".
        return "º" + space
    is_number = _NUMBER.search(before)
    if is_number and mark in ("o", "a"):
        return {"o": "°", "a": "ª"}[mark] + space
    if mark in ("o", "a") and re.search(r"(?<![\d,.])\d\d?\.$", before) and after[1:2].islower():
        return {"o": "º", "a": "ª"}[mark] + space  # The Spanish "2.ª vez".
    if is_number and _FRENCH_ENDING.fullmatch(mark) and not _in_sum(before[: is_number.start()]):
        return raised
    if (is_number and re.fullmatch(r"[-−–]?\d{1,3}", mark)) or (
        _UNIT.search(before) and mark in ("2", "3")
    ):
        return raised.translate(_RAISED)
    if _is_power(before, mark) or (_NUMBER.search(before.rstrip()) and _EXPONENT.fullmatch(mark)):
        try:
            return f" {speak_exponent(mark)} "
        except TooHardError:
            return f" to the power of {mark}, "
    if mark.isalpha() and re.search(r"\b\w{1,3}$", before):  # As in "Mlle" and "No".
        return raised
    is_isotope = mark.isdecimal() and not before[-1:].strip() and _ELEMENT.match(after)
    return None if NOTE_MARK.fullmatch(mark) and not is_isotope else f" {raised} "


def speak_note_marks(manuscript: Manuscript) -> None:
    """Have "[5]" and a raised number read as numbers. A language's rules would leave them out."""
    for block in manuscript.blocks:
        hints = []
        for mark in _TYPED_MARK.finditer(manuscript.text, block.start, block.end):
            number = unicodedata.normalize("NFKC", mark[1] or mark[2])
            before = mark.string[max(mark.start() - 40, block.start) : mark.start()]
            if mark[1] or (before[-1:] not in "⁺⁻" and read_raised(before, number) is None):
                hints.append(Hint(mark.span(), Reading.ALIAS, number))
        block.add_hints(hints)


def read_lowered(before: str, lowered: str) -> str:
    """How lowered text is written in line: "H₂O", and "v sub 1"."""
    if lowered.strip().isdecimal() and _CHEMICAL.search(before[-2:]):
        return lowered.translate(_LOWERED)
    is_index = before[-1:].isalnum() and any(map(str.isalnum, lowered))
    return f" {'base' if before.endswith('log') else 'sub'} {lowered} " if is_index else lowered


def _in_sum(before: str) -> bool:
    """Whether a number is a term, as in "× 2" and "by 2", so that a raised "e" is its power."""
    return awaits_name(before) or before.rstrip().endswith(tuple("=×÷·*/+−"))


def _is_power(before: str, mark: str) -> bool:
    if mark.isalpha() and re.search(r"\b[A-Z]$", before) and mark.islower() and mark not in "nkx":
        return False  # An abbreviation, such as "Mr".
    if _SIGNED.fullmatch(mark):  # No note's mark has a sign.
        return before[-1:].isalnum()
    is_in_formula = re.search(r" sub \w{1,3} $|[=×÷][^.]*\w$", before)
    return bool((_QUANTITY.search(before) or is_in_formula) and _EXPONENT.fullmatch(mark))
