"""Chooses among the sounds of a word such as "record" or "bass" from the words around it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from declaim.languages.en.pronunciation.dictionary import DATA
from declaim.languages.en.pronunciation.grammar import (
    Context,
    Form,
    habit_score,
    modifier_score,
    past_score,
    verb_score,
)
from declaim.languages.en.pronunciation.phones import Phones, with_s
from declaim.languages.en.pronunciation.spoken import Spoken

_BESIDE_SCORE = 5
_NEAR_SCORE = 2.5
_MOST_NEAR_WORDS = 2
_ROLES: dict[str, Callable[[Context], float]] = {
    "verb": partial(verb_score, form=Form.BASE),
    "verb+s": partial(verb_score, form=Form.THIRD_PERSON),
    "past": partial(verb_score, form=Form.PAST),
    "tense": past_score,
    "habit": habit_score,
    "modifier": modifier_score,
}


@dataclass(frozen=True, slots=True)
class _Sense:
    """One reading of a word. The fields are explained in `data/heteronyms.toml`."""

    phones: Phones
    role: str = ""
    lean: float = 0
    before: frozenset[str] = frozenset()
    after: frozenset[str] = frozenset()
    near: frozenset[str] = frozenset()
    name: float = 0

    def score(self, context: Context, written: str) -> float:
        nearby = {*context.earlier, *context.later}
        near = sum(word in self.near or word.removesuffix("s") in self.near for word in nearby)
        return (
            self.lean
            + (_ROLES[self.role](context) if self.role else 0)
            + _BESIDE_SCORE * _is_beside(self.before, context.before[:2][::-1], side=-1)
            + _BESIDE_SCORE * _is_beside(self.after, context.after[:2], side=0)
            + _NEAR_SCORE * min(near, _MOST_NEAR_WORDS)
            + self.name * (context.is_name or not written.isascii())
        )


def choose_sense(words: Sequence[Spoken], index: int) -> Phones | None:
    """The phones that fit the sentence, or None if the word is no heteronym."""
    senses = heteronyms().get(words[index].word)
    if senses is None:
        return None
    context = Context.around(words, index)
    return max(senses, key=lambda sense: sense.score(context, words[index].written)).phones


def _is_beside(cues: frozenset[str], neighbours: Sequence[str], side: int) -> bool:
    """Whether the nearest word, which is `neighbours[side]`, or the two together are a cue."""
    return (neighbours[side] if neighbours else ".") in cues or "_".join(neighbours) in cues


@cache
def heteronyms() -> dict[str, list[_Sense]]:
    import tomllib

    table = tomllib.loads((DATA / "heteronyms.toml").read_text(encoding="utf-8"))
    senses = {word: list(_pair(row)) for word, row in table["pairs"].items()}
    senses |= {word: list(map(_sense, rows)) for word, rows in table["senses"].items()}
    plurals = {
        word + ("es" if re.search("(?:[sx]|[cs]h)$", word) else "s"): list(map(_plural, readings))
        for word, readings in senses.items()
        if word in table["pairs"] or word in table["plurals"]
    }
    return plurals | senses


def _pair(row: str) -> Iterator[_Sense]:
    noun, verb, lean, *cues = (cell.split() for cell in row.split("|"))
    after_verb, after_noun, *_ = map(frozenset, (*cues, [], []))
    yield _Sense(tuple(noun), after=after_noun, name=2)
    yield _Sense(tuple(verb), "verb", float(lean[0]), after=after_verb)


def _sense(row: dict[str, Any]) -> _Sense:
    fields: dict[str, Any] = row | {"phones": tuple(row["phones"].split())}
    for cue in ("before", "after", "near"):
        fields[cue] = frozenset(row.get(cue, "").split())
    return _Sense(**fields)


def _plural(sense: _Sense) -> _Sense:
    return replace(sense, phones=with_s(sense.phones), role=sense.role and "verb+s")
