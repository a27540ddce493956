"""Where a voice breathes, and where a sentence that is too long for one phrase is cut."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from math import ceil
from operator import eq

from declaim.core.script import Mark, Word
from declaim.languages.items import Item, clauses
from declaim.languages.language import UNNATURAL_BREAK
from declaim.languages.registry import load_language

WORDS_IN_A_BREATH = 16
_FEWEST_WORDS_IN_A_BREATH = 4
_MOST_WORDS_HELD = 400
_FEWEST_COUNTED_REPEATS = 4
_MARK_COSTS = {Mark.COLON: 0.3, Mark.DASH: 0.8, Mark.ELLIPSIS: 0.8, Mark.COMMA: 1.8, Mark.BREATH: 4}


def sentences(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Group items into sentences. A pause also ends a group, and so does a length of 400 items."""
    held: list[Item] = []
    for item in items:
        held.append(item)
        if item.ends_sentence or item.pause is not None:
            yield held
            held = []
        elif len(held) >= _MOST_WORDS_HELD:
            middle = range(_MOST_WORDS_HELD // 2, _MOST_WORDS_HELD * 3 // 4)
            cut = min(middle, key=lambda index: _break_cost(held, index))
            yield held[:cut]
            held = held[cut:]


def part_repeats(spoken: Sequence[Item]) -> None:
    """Give each of a run of one word a phrase of its own: in one breath they blur into a hum."""
    words = [item.word for item in spoken]
    if not any(map(eq, words, words[_FEWEST_COUNTED_REPEATS - 1 :])):
        return
    for _, same in groupby(spoken, lambda item: item.word):
        bare = [item for item in list(same)[:-1] if item.is_verbatim and item.mark is Mark.NONE]
        if len(bare) + 1 >= _FEWEST_COUNTED_REPEATS:
            for item in bare:
                item.mark, item.ends_phrase = Mark.COMMA, True


def cut_to_fit(spoken: Sequence[Item], max_phones: int) -> list[int]:
    """The indices at which pieces start, so that each has at most `max_phones` phones."""
    offsets = [0, *accumulate(len(item.phonemes) for item in spoken)]
    # Voices hurry over an ellipsis inside a phrase, so it ends one and gets a real pause.
    forced = [
        index
        for index, item in enumerate(spoken[:-1], 1)
        if item.ends_phrase or item.mark is Mark.ELLIPSIS
    ]
    starts, pending = [], list(pairwise([0, *forced, len(spoken)]))[::-1]
    while pending:
        start, end = pending.pop()
        if offsets[end] - offsets[start] <= max_phones or end - start == 1:
            starts.append(start)
        else:
            cut = _best_cut(spoken, offsets, start, end, max_phones)
            pending += [(cut, end), (start, cut)]
    return starts


def add_breaths(spoken: Sequence[Item]) -> None:
    """Put BREATH marks into long stretches without punctuation, where the grammar allows."""
    for clause in clauses(spoken):
        if (length := len(clause)) <= WORDS_IN_A_BREATH:
            continue
        places = range(_FEWEST_WORDS_IN_A_BREATH, length - _FEWEST_WORDS_IN_A_BREATH + 1)
        costs = {at: _break_cost(clause, at) + 5 * (2 * at / length - 1) ** 2 for at in places}
        cut = min(places, key=costs.__getitem__)
        if _break_cost(clause, cut) < UNNATURAL_BREAK or length > WORDS_IN_A_BREATH * 1.5:
            clause[cut - 1].mark = Mark.BREATH
            add_breaths(clause)


def halves(spoken: tuple[Word, ...]) -> tuple[tuple[Word, ...], tuple[Word, ...]]:
    """Cut two or more words near their middle: at punctuation, and not after "the" or "of"."""

    def cost(at: int) -> float:
        before = spoken[at - 1]
        is_proclitic = before.word in load_language(before.language).proclitics
        awkwardness = 0 if before.mark else 0.4 + 0.2 * is_proclitic
        return abs(2 * at / len(spoken) - 1) + awkwardness

    cut = min(range(1, len(spoken)), key=cost)
    last = replace(spoken[cut - 1], mark=spoken[cut - 1].mark or Mark.BREATH)
    return (*spoken[: cut - 1], last), spoken[cut:]


def _best_cut(spoken: Sequence[Item], offsets: list[int], start: int, end: int, limit: int) -> int:
    total = offsets[end] - offsets[start]

    def cost(index: int) -> float:
        left, right = offsets[index] - offsets[start], offsets[end] - offsets[index]
        extra_pieces = ceil(left / limit) + ceil(right / limit) - ceil(total / limit)
        is_fragment = min(left, right) < limit / 8
        imbalance = abs(left - right) / total
        return _break_cost(spoken, index) + 5 * imbalance**2 + extra_pieces + 6 * is_fragment

    return min(range(start + 1, end), key=cost)


def _break_cost(items: Sequence[Item], index: int) -> float:
    """How bad a break before `items[index]` would sound: 0 is a full stop."""
    before, word = items[index - 1], items[index].word
    language = load_language(before.language)
    inside_one_item = 6 * (before.end > items[index].start)
    if before.mark is not Mark.NONE:
        starts_clause = word in language.clause_openers
        is_clause_end = before.mark is Mark.COMMA and (starts_clause or before.closes_quote)
        return _MARK_COSTS.get(before.mark, 0) - 0.8 * is_clause_end + inside_one_item
    if word in language.address_breaks and not items[index].is_verbatim:
        return language.address_breaks[word]
    is_hyphenated = items[index].lead == 0 and before.trail > 0 and not before.closes_quote
    following = items[index + 1].word if index + 1 < len(items) else ""
    cost = language.break_cost(word, following) + inside_one_item + 4 * is_hyphenated
    return cost + 5 * (before.word in language.proclitics)
