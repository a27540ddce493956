"""What a line of text looks like: a sentence, a title, a numbered heading, a list item."""

import re
from dataclasses import dataclass

from declaim.languages.document_words import alternatives, any_of, numbers, words
from declaim.languages.patterns import roman_value

MAX_HEADING_LENGTH = 120

TIME = r"\d{1,2}(?::\d\d){1,2}"
YEAR = r"(?:1[5-9]|20)\d\d"
SECTION_NUMBER = re.compile(r"^(?:[\d.]+|[IVXL]+\.) ")
BULLET = re.compile(r"(?:[-*–]|\+(?! +\d))\s+(?=\S)|[•◦▪▫■●○‣⁃·\uf0b7\uf0a7]\s*(?=\S)")
_DIALOGUE_DASH = re.compile(r"–\s+[¿¡A-ZÀ-Þ](?![\w. ]{0,30}:)")
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,3}|[a-z]|[IVXL]{1,7}|[ivx]{1,5})[.)]\s+\S")
RULE = re.compile(r"(?:[-*_=~#•·—–]\s*){3,}|[⁂#§❦]")

DIVISIONS = words("parts")
"""Labels of headings that hold chapters."""
SUBDIVISIONS = words("sections")

_NUMBER_WORDS = {
    **numbers("cardinals"),
    **numbers("ordinals"),
    **{word: 10 * n for word, n in numbers("tens").items()},
}
_WORD = alternatives(_NUMBER_WORDS)
_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_NUMBER = rf"(?P<number>\d{{1,4}}|{_ROMAN}|{_WORD}(?:[- ]{_WORD})?)(?<=\w)(?![\w'’]|[.,]\d)"
_LABEL = rf"(?P<label>{any_of('chapters', 'parts', 'sections')})"
_TITLE = r"(?P<separator> ?[-.:)—–]+)? ?(?P<title>.*)"
_LABELLED = re.compile(rf"{_LABEL} (?:the )?{_NUMBER}{_TITLE}", re.I)
_ORDINAL_FIRST = re.compile(
    rf"(?P<number>{alternatives(numbers('ordinals'))}) {_LABEL}(?=$| ?[-.:—–]){_TITLE}", re.I
)
_NUMBERED = re.compile(_NUMBER + _TITLE, re.I)
_NAMED = re.compile(
    rf"(?:{any_of('named_chapters')}|{any_of('appendices')}(?: \w{{1,3}})?)"
    r"(?:\.| ?[-.:—–]+ ?(?P<title>.+))?",
    re.I,
)
_SMALL_WORDS = words("small_words")
_SENTENCE_WORD = re.compile(rf"(?<![\w'’]){any_of('sentence_words')}(?![\w'’.])", re.I)
_BEFORE_NAME = re.compile(rf"\b{any_of('before_named_things')}\s?$", re.I)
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
    if match := _LABELLED.fullmatch(text) or _ORDINAL_FIRST.fullmatch(text):
        title = match["title"]
        is_named = match["separator"] and not title[:1].islower() and not _is_prose(title)
        if not title or is_named or is_title(title):
            return Heading(match["label"].lower(), number_value(match["number"]), title)
    elif (match := _NUMBERED.fullmatch(text)) and not text[0].islower():
        title = match["title"]
        is_named = match["separator"] and starts_sentence(title) and not ends_sentence(title)
        if match["number"].lower().strip("ivxlc0123456789"):
            # "One." and "Twenty-One Pilots" are not headings; "ONE" is.
            return None if title or match["separator"] else Heading("", number_value(text), "")
        if not title or is_named or (match["separator"] and title.isupper()):
            return Heading("", number_value(match["number"]), title)
    return None


def label_of(text: str) -> str:
    """Such as "chapter" or "part"; nothing if the text is no heading, or has no label."""
    heading = parse_heading(text)
    return heading.label if heading else ""


def folded(text: str) -> str:
    """The letters and digits in lower case, by which two spellings of a title are compared."""
    return "".join(filter(str.isalnum, text.casefold()))


def is_title(text: str) -> bool:
    """Whether a line is short, in capitals or title case, and not part of a sentence."""
    if not 0 < len(text) <= MAX_HEADING_LENGTH or text[0] in _OPENERS or text[-1] in ",;:-—":
        return False
    parts = text.split()
    if text.isupper():
        return len(parts) <= 14 and text[-1] not in "\"”’'"
    capitalized = all(not word[0].islower() or word in _SMALL_WORDS for word in parts)
    finished = parts[-1] not in _SMALL_WORDS and text.rstrip(_CLOSERS)[-1:] not in (".", "!")
    return text[0].isupper() and capitalized and finished and len(parts) <= 12


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith((".", "!", "?", "…"))


def is_sentence(text: str) -> bool:
    """Whether it ends like a sentence, and is more than a tag such as "A novel."."""
    return ends_sentence(text) and len(text.split()) > 3


def count_sentence_words(text: str) -> int:
    """Words such as "is" and "we", which a title, a direction or an index's entry seldom has."""
    return len(_SENTENCE_WORD.findall(text))


def ends_in_abbreviation(text: str) -> bool:
    """Whether the final full stop might not end a sentence, as in "Dr." or "U.S."."""
    return bool(_ABBREVIATION.search(text[-10:]))


def breaks_off(text: str) -> bool:
    """Whether a line stops where no sentence could."""
    return text.endswith((",", "-", "\xad")) or text[-10:].split()[-1] in _SMALL_WORDS


def awaits_name(before: str) -> bool:
    """Whether the sentence needs what follows in brackets, as after "press" or "shown in"."""
    return bool(_BEFORE_NAME.search(before[-12:]))


def starts_sentence(text: str) -> bool:
    first = text[:8].lstrip(_OPENERS)[:1]
    return first.isupper() or first.isdigit()


def bullet_of(text: str) -> str:
    """The bullet that opens a line, with its space. A dash that may open speech is none."""
    bullet = BULLET.match(text)
    return bullet[0] if bullet and not _DIALOGUE_DASH.match(text) else ""


def starts_item(text: str) -> bool:
    return bool(BULLET.match(text) or _ITEM_NUMBER.match(text))


def _is_prose(text: str) -> bool:
    return ends_sentence(text) and not text.isupper() and len(text.split()) > 12


def number_value(text: str) -> int:
    """The value of figures, of a Roman numeral, or of words such as "twenty-two"."""
    text = text.lower()
    if text.isdecimal():
        return int(text)
    in_parts = sum(_NUMBER_WORDS.get(word, 0) for word in re.split("[- ]", text))
    return _NUMBER_WORDS.get(text) or roman_value(text) or in_parts
