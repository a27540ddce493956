"""The writer's and the lexicon's instructions, turned into items."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from declaim.core.script import Hint, Mark, Reading, Span
from declaim.languages.en.numbers import (
    NUMBER,
    as_ordinal,
    cardinal,
    digits,
    grouped,
    number,
    roman_value,
)
from declaim.languages.en.pronunciation.phones import with_s
from declaim.languages.en.rules.web import SIGN_NAMES
from declaim.languages.en.scanner import scan, spoken_items
from declaim.text.cleaning import Cleaned
from declaim.text.items import Item, Unspoken
from declaim.text.punctuation import punctuate
from declaim.text.tokens import PHONES

_POSSESSIVE = re.compile(r"['’]s(?![A-Za-z])")
_GOES_ON = re.compile(r"\.(?=,| [a-z])")
_TITLE = re.compile(r"(?i:mrs?|ms|dr|prof|st|mt|[a-z])")


def merge_hints(writers: Iterable[Hint], lexicons: Iterable[Hint], span: Span) -> list[Hint]:
    """All hints within `span`, in order and not overlapping. The writer's win."""
    kept: list[Hint] = []
    for hint in sorted(writers, key=lambda hint: hint.span):
        if (kept[-1].span[1] if kept else span[0]) <= hint.span[0] <= hint.span[1] <= span[1]:
            kept.append(hint)
    starts = [hint.span[0] for hint in kept]

    def is_free(hint: Hint) -> bool:
        earlier = bisect_left(starts, hint.span[1])
        return earlier == 0 or kept[earlier - 1].span[1] <= hint.span[0]

    return sorted([*kept, *filter(is_free, lexicons)], key=lambda hint: hint.span)


def hinted_items(cleaned: Cleaned, in_heading: bool) -> Iterator[Item]:
    """The items of a whole paragraph."""
    text, position = cleaned.text, 0
    stops = [start for (start, _), _ in cleaned.hints[1:]] + [len(text)]
    for ((start, end), hint), limit in zip(cleaned.hints, stops, strict=False):
        yield from scan(text, position, start, in_heading)
        items = _read_hint(hint, text, start, end)
        position = end
        if items and items[-1].word and hint.reading in (Reading.ALIAS, Reading.PHONES):
            position = _take_ending(items, text, limit)
        yield from items
    yield from scan(text, position, len(text), in_heading)


def _read_hint(hint: Hint, text: str, start: int, end: int) -> list[Item]:
    if hint.reading is Reading.PAUSE:
        return [Item("", start, end, pause=hint.seconds)]
    written = text[start:end]
    start, end = start + len(written) - len(written.lstrip()), start + len(written.rstrip())
    start = min(start, end)
    if hint.reading is Reading.ALIAS:
        return _alias(hint.value, start, end)
    if hint.reading is Reading.PHONES:
        items = _phones(hint.value, written, start, end)
    elif hint.reading is Reading.CHARACTERS:
        items = _characters(written, start, end)
    else:
        items = _number(hint.reading, written.strip(), start, end)
    # A hint that does not fit its text must not lose that text.
    return items or list(scan(text, start, end))


def _alias(value: str, start: int, end: int) -> list[Item]:
    text = Cleaned(value, (0, len(value))).text
    items = list(punctuate(text, scan(text, 0, len(text))))
    for item in items:
        item.start, item.end, item.lead, item.trail = start, end, 0, 0
        item.is_verbatim = item.ends_sentence = False
    if not items:
        return [Item("", start, end, unspoken=Unspoken("its alias has no words"))]
    items[-1].mark = Mark.NONE
    return items


def _phones(value: str, written: str, start: int, end: int) -> list[Item]:
    phones = tuple(phone if phone in PHONES else phone + "0" for phone in value.upper().split())
    if not phones or not set(phones) <= set(PHONES):
        return []
    word = "".join(re.findall("[a-z']+", written.lower().replace("’", "'"))).strip("'")
    word = word or "".join(item.word for item in scan(written, 0, len(written)))
    return [Item(word or re.sub(r"\d", "", "".join(phones)).lower(), start, end, phones=phones)]


def _characters(written: str, start: int, end: int) -> list[Item]:
    if not written.isascii():
        return []
    # Hyphens and dots only part the characters, as they do in "F.B.I." or "X-12".
    names = (
        each.upper() if each.isalpha() else digits(each) or SIGN_NAMES.get(each, "")
        for each in written
        if each not in "-.,"
    )
    return spoken_items(grouped(filter(None, names)), start, end)


def _number(reading: Reading, written: str, start: int, end: int) -> list[Item]:
    if reading is Reading.DIGITS:
        parts = re.findall(r"\d+", written)
        is_all_digits = re.fullmatch(r"[\d\s().,/-]+", written)
        said = ", ".join(map(digits, parts)) if is_all_digits else ""
        return spoken_items(said, start, end) or _characters(written, start, end)
    if match := re.fullmatch(rf"([-−]?)({NUMBER})(?:st|nd|rd|th|\.)?", written, re.ASCII):
        said = "minus " * bool(match[1]) + number(re.sub(r"^0+(?=\d)", "", match[2]))
    elif value := roman_value(written):
        said = cardinal(value)
    else:
        return []
    return spoken_items(as_ordinal(said) if reading is Reading.ORDINAL else said, start, end)


def _take_ending(items: list[Item], text: str, limit: int) -> int:
    """Join a possessive or an abbreviation's dot to the hinted words; return where they end."""
    last = items[-1]
    end = last.end
    if _POSSESSIVE.match(text, end, limit):
        last.word += "'s"
        last.phones = last.phones and with_s(last.phones)
        end += 2
    elif _GOES_ON.match(text, end, limit) or (
        text.startswith(".", end, limit) and _TITLE.fullmatch(text, last.start, end)
    ):
        end += 1
    for item in items:
        item.end = end
    return end
