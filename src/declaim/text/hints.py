"""The writer's and the lexicon's instructions, turned into items."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from declaim.core.arpabet import to_arpabet
from declaim.core.phonemes import PHONEMES
from declaim.core.script import Hint, Mark, Reading, Span
from declaim.languages.items import Item, Unspoken
from declaim.languages.language import Language
from declaim.text.cleaning import Cleaned
from declaim.text.offsets import Steps
from declaim.text.punctuation import punctuate

_DOT_WITHIN_SENTENCE = re.compile(r"\.(?=,| [a-z])")
_LATIN = re.compile("[a-zß-öø-ɏ']+")
_LONGEST_WORD = 1000
_LETTER = "[A-Za-zÀ-ɏ'’]"
_ENDLESS_WORD = re.compile(rf"(?<!{_LETTER}){_LETTER}{{{_LONGEST_WORD + 1},}}+")
_TOO_LONG = Unspoken(f"a word of over {_LONGEST_WORD:,} letters", is_problem=True)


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
    """The items of a whole paragraph: those of each hint, and of the text between the hints."""
    text, position = cleaned.text, 0
    stops = [start for (start, _), _ in cleaned.hints[1:]] + [len(text)]
    for ((start, end), hint), limit in zip(cleaned.hints, stops, strict=False):
        yield from _scanned(cleaned, position, start, in_heading)
        language = cleaned.languages.at(start)
        items = _read_hint(hint, text, start, end, language)
        position = end
        if items and items[-1].word and hint.reading in (Reading.ALIAS, Reading.PHONES):
            position = _take_ending(items, text, limit, language)
        yield from _in_language(items, language)
    yield from _scanned(cleaned, position, len(text), in_heading)


def _scanned(cleaned: Cleaned, start: int, end: int, in_heading: bool) -> Iterator[Item]:
    text = cleaned.text
    for first, last, language in cleaned.languages.within(start, end):
        for word in _ENDLESS_WORD.finditer(text, first, last):
            yield from _in_language(language.scan(text, first, word.start(), in_heading), language)
            yield Item("", *word.span(), unspoken=_TOO_LONG, language=language.code)
            first = word.end()
        yield from _in_language(language.scan(text, first, last, in_heading), language)


def _in_language(items: Iterable[Item], language: Language) -> Iterator[Item]:
    for item in items:
        item.language = language.code
        yield item


def _read_hint(hint: Hint, text: str, start: int, end: int, language: Language) -> list[Item]:
    if hint.reading is Reading.PAUSE:
        return [Item("", start, end, pause=hint.seconds)]
    written = text[start:end]
    start, end = start + len(written) - len(written.lstrip()), start + len(written.rstrip())
    start = min(start, end)
    if hint.reading is Reading.UNREADABLE:
        return [Item("", start, end, unspoken=Unspoken(hint.value, is_problem=True))]
    if hint.reading is Reading.ALIAS:
        return _alias(hint.value, start, end, language)
    if hint.reading is Reading.PHONES:
        items = _transcribed(hint.value, written, start, end, language)
    else:
        items = language.read_as(hint.reading, written.strip(), start, end)
    # A hint that does not fit its text must not lose that text.
    return items or list(language.scan(text, start, end))


def _alias(value: str, start: int, end: int, language: Language) -> list[Item]:
    text = Cleaned(value, (0, len(value)), Steps(language)).text
    items = list(punctuate(text, _in_language(language.scan(text, 0, len(text)), language)))
    for item in items:
        item.start, item.end, item.lead, item.trail = start, end, 0, 0
        item.is_verbatim = item.ends_sentence = False
    if not items:
        return [Item("", start, end, unspoken=Unspoken("its alias has no words"))]
    items[-1].mark = Mark.NONE
    return items


def _transcribed(value: str, written: str, start: int, end: int, language: Language) -> list[Item]:
    phonemes = tuple(value.split())
    if not phonemes or not set(phonemes) <= set(PHONEMES):
        return []
    word = (
        "".join(_LATIN.findall(written.lower().replace("’", "'"))).strip("'")
        or "".join(item.word for item in language.scan(written, 0, len(written)))
        or re.sub(r"\d", "", "".join(to_arpabet(phonemes, language.code))).lower()
    )
    return [Item(word, start, end, phonemes=phonemes)]


def _take_ending(items: list[Item], text: str, limit: int, language: Language) -> int:
    """Join a possessive or an abbreviation's dot to the hinted words; return where they end."""
    last = items[-1]
    if _DOT_WITHIN_SENTENCE.match(text, last.end, limit):
        end = last.end + 1
    else:
        end = language.take_ending(last, text, limit)
    for item in items:
        item.end = end
    return end
