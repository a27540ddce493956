"""Cutting a spoken phrase into subtitle cues, in the writer's own spelling."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from declaim.core.script import Phrase
from declaim.core.speech import TimedWord
from declaim.languages.language import Language
from declaim.languages.registry import load_language

LINE_WIDTH = 42
_LONGEST_SECONDS = 7.0

# Text may be cut at a space, after a dash, and anywhere in a run that is longer than a line.
_UNIT = re.compile(rf"\S{{1,{LINE_WIDTH}}}?(?:(?<=\w—|--)(?=\w)|(?!\S))|\S{{{LINE_WIDTH}}}")
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\ufeff\ud800-\udfff]")
_CLOSERS = "\"'’”)]»"
_OPENERS = "\"'‘“([«"


@dataclass(frozen=True, slots=True)
class Unit:
    """Written text that stays on one line, with the time in which it is said."""

    text: str
    start: float
    end: float
    gap: str = " "
    """What parts it from the unit before."""
    spoken: bool = True


Line = Sequence[Unit]
Cue = Sequence[Line]


def cut_into_cues(source: str, phrase: Phrase, words: Sequence[TimedWord]) -> Iterator[Cue]:
    """Cues of one or two lines, which together hold all of the phrase's text."""
    if words and (units := list(_units(source, phrase, words))):
        yield from _cues(units, load_language(phrase.language))


def _units(source: str, phrase: Phrase, words: Sequence[TimedWord]) -> Iterator[Unit]:
    items = _written_items(words)
    index, now = 0, words[0].start
    for match in _UNIT.finditer(source, *phrase.span):
        first, last = match.span()
        while index < len(items) and items[index].span[1] <= first:
            index += 1
        beyond = index
        while beyond < len(items) and items[beyond].span[0] < last:
            beyond += 1
        start = now
        if spoken := beyond > index:
            start, now = _time_at(items[index], first), _time_at(items[beyond - 1], last)
        if text := _UNPRINTABLE.sub("", match.group()):
            yield Unit(text, start, now, " " * source[first - 1 : first].isspace(), spoken)


def _written_items(words: Sequence[TimedWord]) -> list[TimedWord]:
    """Join the words whose spans overlap or go back, as those of "$5 million" do."""
    items: list[TimedWord] = []
    for word in words:
        while items and word.span[0] < items[-1].span[1]:
            before = items.pop()
            span = min(before.span[0], word.span[0]), max(before.span[1], word.span[1])
            word = replace(word, start=before.start, span=span)
        items.append(word)
    return items


def _time_at(item: TimedWord, offset: int) -> float:
    first, last = item.span
    share = min(max((offset - first) / max(last - first, 1), 0), 1)
    return item.start + share * (item.end - item.start)


def _cues(units: Sequence[Unit], language: Language) -> Iterator[Cue]:
    edges = list(accumulate((len(unit.gap + unit.text) for unit in units), initial=0))

    def left(cut: int) -> int:
        return edges[cut] - len(units[0].gap)

    def right(cut: int) -> int:
        return edges[-1] - edges[cut] - len(units[cut].gap)

    def break_cost(cut: int) -> float:
        return _break_cost(units[cut - 1], units[cut], language)

    def line_cost(cut: int) -> float:
        return break_cost(cut) + abs(left(cut) - right(cut)) / 12

    def cue_cost(cut: int) -> float:
        lonely = not (units[cut - 1].end > units[0].start and units[-1].end > units[cut].start)
        brief = max(0, 16 - min(left(cut), right(cut))) / 3
        count = _cues_needed(left(cut)) + _cues_needed(right(cut))
        lopsided = abs(left(cut) - right(cut)) / edges[-1]
        return break_cost(cut) + 2 * (count + lopsided) + brief + 99 * lonely

    cuts = range(1, len(units))
    if not cuts or units[-1].end - units[0].start <= _LONGEST_SECONDS:
        if left(len(units)) <= LINE_WIDTH:
            yield [units]
            return
        if fitting := [cut for cut in cuts if max(left(cut), right(cut)) <= LINE_WIDTH]:
            best = min(fitting, key=line_cost)
            yield [units[:best], units[best:]]
            return
    best = min(cuts, key=cue_cost)
    yield from _cues(units[:best], language)
    yield from _cues(units[best:], language)


def _cues_needed(width: int) -> int:
    return 1 + width // (2 * LINE_WIDTH - 4)  # Lines are seldom filled to the last column.


def _break_cost(before: Unit, after: Unit, language: Language) -> float:
    """How much a break between two units hinders reading."""
    ending = before.text.rstrip(_CLOSERS)[-1:]
    last, following = before.text.lower().lstrip(_OPENERS), after.text.lower()
    if not after.spoken:
        return 8
    if ending in set(";:!?—–…") or last.endswith("--"):
        return 0
    if ending == ",":
        return 1
    if (cost := language.line_break_cost(last, following)) is not None:
        return cost
    if following[0] in _OPENERS:
        return 2.5
    return 6 if before.text[0].isupper() and after.text[0].isupper() else 5
