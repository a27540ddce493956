"""What a line of text looks like: a sentence, a title, a numbered heading, a list item."""

import re
from dataclasses import dataclass

MAX_HEADING_LENGTH = 120

BULLET = re.compile(r"[-*+–](?=\s)\s+(?=\S)|[•◦▪▫■●○‣⁃·\uf0b7\uf0a7]\s*(?=\S)")
ITEM_NUMBER = re.compile(r"\(?(?:\d{1,3}|[a-z]|[IVXL]{1,7}|[ivx]{1,5})[.)]\s+\S")
RULE = re.compile(r"(?:[-*_=~#•·—–]\s*){3,}|[⁂#§❦]")

DIVISIONS = frozenset({"part", "book", "volume"})
"""Labels of headings that hold chapters."""
SUBDIVISIONS = frozenset({"section", "scene"})
_LABELS = "chapter|adventure|stave|letter|act|canto|episode|lesson|story|lecture|segment"

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {
    **{
        word: n for n, word in enumerate(f"{_UNITS} sixteen seventeen eighteen nineteen".split(), 1)
    },
    **{word: n for n, word in enumerate(_ORDINALS.split(), 1)},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
}
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_WORD = "|".join(_NUMBER_WORDS)
_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_NUMBER = rf"(?P<number>\d{{1,4}}|{_ROMAN}|(?:{_WORD})(?:[- ](?:{_WORD}))?)(?<=\w)(?![\w'’]|[.,]\d)"
_TITLE = r"(?P<separator> ?[-.:)—–]+)? ?(?P<title>.*)"
_LABELLED = re.compile(
    rf"(?P<label>{_LABELS}|{'|'.join(DIVISIONS | SUBDIVISIONS)}) (?:the )?{_NUMBER}{_TITLE}", re.I
)
_NUMBERED = re.compile(_NUMBER + _TITLE, re.I)
_NAMED = re.compile(
    r"(?:prologue|epilogue|preface|foreword|afterword|introduction|conclusion|interlude|postscript"
    r"|acknowledge?ments|about the author|author['’]s note|appendix(?: \w{1,3})?)"
    r"(?:\.| ?[-.:—–]+ ?(?P<title>.+))?",
    re.I,
)
_SMALL_WORDS = frozenset(
    "a an and as at but by for from in into is nor of on or over the to upon vs with".split()
)
_CLOSERS = "\"'”’»)]_*"
_OPENERS = "\"'“‘«([_*—¿¡"
_ABBREVIATION = re.compile(r"(?:\b[A-Z][a-z]{0,3}|\w\.\w|\b(?:vs|etc|approx|no|pp?|cf))\.$")


@dataclass(frozen=True, slots=True)
class Heading:
    """ "Chapter 3. The Storm" in parts. "Preface" has neither label nor number."""

    label: str
    number: int | None
    title: str


def parse_heading(text: str) -> Heading | None:
    """Take apart a line, with single spaces, that is worded like a chapter's heading."""
    if len(text) > MAX_HEADING_LENGTH:
        return None
    text = text.strip("#*_= ")
    if match := _NAMED.fullmatch(text):
        return Heading("", None, text) if is_title(match["title"] or text.title()) else None
    if match := _LABELLED.fullmatch(text):
        title = match["title"]
        is_named = match["separator"] and not title[:1].islower() and not _is_prose(title)
        if not title or is_named or is_title(title):
            return Heading(match["label"].lower(), _number(match["number"]), title)
    elif (match := _NUMBERED.fullmatch(text)) and not text[0].islower():
        title = match["title"]
        is_named = match["separator"] and starts_sentence(title) and not ends_sentence(title)
        if match["number"].lower().strip("ivxlc0123456789"):
            # "One." and "Twenty-One Pilots" are not headings; "ONE" is.
            return None if title or match["separator"] else Heading("", _number(text), "")
        if not title or is_named or (match["separator"] and title.isupper()):
            return Heading("", _number(match["number"]), title)
    return None


def is_title(text: str) -> bool:
    """Whether a line is short, in capitals or title case, and not part of a sentence."""
    if not 0 < len(text) <= MAX_HEADING_LENGTH or text[0] in _OPENERS or text[-1] in ",;:-—":
        return False
    words = text.split()
    if text.isupper():
        return len(words) <= 14 and text[-1] not in "\"”’'"
    capitalized = all(not word[0].islower() or word in _SMALL_WORDS for word in words)
    finished = words[-1] not in _SMALL_WORDS and text.rstrip(_CLOSERS)[-1:] not in (".", "!")
    return text[0].isupper() and capitalized and finished and len(words) <= 12


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith((".", "!", "?", "…"))


def ends_in_abbreviation(text: str) -> bool:
    """Whether the final full stop might not end a sentence, as in "Dr." or "U.S."."""
    return bool(_ABBREVIATION.search(text[-10:]))


def breaks_off(text: str) -> bool:
    """Whether a line stops where no sentence could."""
    return text.endswith((",", "-", "\xad")) or text[-10:].split()[-1] in _SMALL_WORDS


def starts_sentence(text: str) -> bool:
    first = text[:8].lstrip(_OPENERS)[:1]
    return first.isupper() or first.isdigit()


def starts_item(text: str) -> bool:
    return bool(BULLET.match(text) or ITEM_NUMBER.match(text))


def _is_prose(text: str) -> bool:
    return ends_sentence(text) and not text.isupper() and len(text.split()) > 12


def _number(text: str) -> int:
    text = text.lower()
    if text.isdecimal():
        return int(text)
    if all(letter in _ROMAN_DIGITS for letter in text):
        values = [_ROMAN_DIGITS[letter] for letter in text]
        following = [*values[1:], 0]
        return sum(-a if a < b else a for a, b in zip(values, following, strict=True))
    return sum(_NUMBER_WORDS.get(word, 0) for word in re.split("[- ]", text))
