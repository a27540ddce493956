"""Chooses among the sounds of a word such as "record" or "bass" from the words around it.

A linear classifier scores each sense. Its features are the neighbouring words and their classes,
and the evidence that `data/heteronyms.toml` names. `recipes/heteronyms.py` trains its weights.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import starmap
from typing import Any, NamedTuple

from declaim.languages.en.pronunciation.dictionary import DATA
from declaim.languages.en.pronunciation.grammar import (
    Context,
    VerbForm,
    habit_score,
    modifier_score,
    past_score,
    verb_score,
)
from declaim.languages.en.pronunciation.phones import Phones, with_s
from declaim.languages.en.pronunciation.word_classes import kind_of
from declaim.languages.generic.table import read_toml
from declaim.languages.items import Item

_SENSES_FILE = DATA / "heteronyms.toml"
WEIGHTS_FILE = DATA / "heteronym_weights.txt"

Features = dict[str, float]

_BESIDE_SCORE = 5
_NEAR_SCORE = 2.5
_MOST_NEAR_WORDS = 2
_PERSONAL = frozenset("i me my you your we us our".split())
_ROLES: dict[str, Callable[[Context], float]] = {
    "verb": partial(verb_score, form=VerbForm.BASE),
    "verb+s": partial(verb_score, form=VerbForm.THIRD_PERSON),
    "past": partial(verb_score, form=VerbForm.PAST),
    "tense": past_score,
    "habit": habit_score,
    "modifier": modifier_score,
}


class _Sense(NamedTuple):
    """One reading of a word. The fields are explained in `data/heteronyms.toml`."""

    headword: str
    """The word without the -s of a plural, which shares its weights."""
    phones: Phones
    role: str = ""
    lean: float = 0
    before: frozenset[str] = frozenset()
    after: frozenset[str] = frozenset()
    near: frozenset[str] = frozenset()
    name: float = 0

    def evidence(self, context: Context) -> float:
        nearby = {*context.earlier, *context.later}
        near = sum(word in self.near or word.removesuffix("s") in self.near for word in nearby)
        return (
            self.lean
            + (_ROLES[self.role](context) if self.role else 0)
            + _BESIDE_SCORE * _is_beside(self.before, context.before[:2][::-1], side=-1)
            + _BESIDE_SCORE * _is_beside(self.after, context.after[:2], side=0)
            + _NEAR_SCORE * min(near, _MOST_NEAR_WORDS)
            + self.name * context.is_name
        )


def choose_sense(words: Sequence[Item], index: int) -> Phones | None:
    """The phones that fit the sentence, or None if the word is no heteronym."""
    word = words[index].word
    if word not in _possible_heteronyms() or word not in heteronyms():
        return None
    senses = sense_features(words, index)
    return max(senses, key=lambda phones: sum(starmap(_score, senses[phones].items())))


def sense_features(words: Sequence[Item], index: int) -> dict[Phones, dict[str, Features]]:
    """For each sense of a heteronym, its features under the name of each table that weighs them.

    One table serves all senses, some serve all that have a role, and one is the sense's own.
    """
    context = Context.around(words, index)
    neighbours = _neighbour_features(words, index, context)
    topic = {f"near:{word}": 0.5 for word in (*context.earlier, *context.later) if len(word) > 3}
    senses: dict[Phones, dict[str, Features]] = {}
    rows = heteronyms()[words[index].word]
    for number, phones in enumerate(dict.fromkeys(row.phones for row in rows)):
        own = [row for row in rows if row.phones == phones]
        tables = {"*": {"evidence": max(row.evidence(context) for row in own) / 4}}
        if role := own[0].role:
            tables[f"*{role}"] = neighbours
        if role in ("verb", "verb+s", "past"):
            tables["*verbs"] = neighbours
        if number:  # Only differences count, so the first sense needs no table.
            has_topic = any(row.near for row in rows)
            tables[f"{own[0].headword}.{number}"] = neighbours | topic if has_topic else neighbours
        senses[phones] = tables
    return senses


def _neighbour_features(words: Sequence[Item], index: int, context: Context) -> Features:
    """Places are counted from the heteronym: "-1" is the word before it."""
    left, far_left, *_ = (*context.before, "", "")
    right, far_right, *_ = (*context.after, "", "")
    kinds = [kind_of(word).name for word in (far_left, left, right, far_right)]
    capitals = (
        bool(left) and index > 1 and words[index - 1].written.istitle(),
        context.is_name,
        bool(right) and words[index + 1].written.istitle(),
    )
    # An encyclopedia's commoner sense says little about speech, so each style has its own bias.
    nearby = (*context.earlier, *context.later)
    names = [f"formal:{len(nearby) > 9 and _PERSONAL.isdisjoint(nearby)}"]
    names += [f"-2:{far_left}", f"-1:{left}", f"+1:{right}", f"+2:{far_right}"]
    names += [f"-2-1:{far_left},{left}", f"-1:~{left[-3:]}", f"+1:~{right[-3:]}"]
    names += [f"-1:{kinds[1]}", f"+1:{kinds[2]}", f"-1+1:{kinds[1]},{kinds[2]}"]
    names += [f"-2-1:{kinds[0]},{kinds[1]}", f"+1+2:{kinds[2]},{kinds[3]}"]
    if any(capitals):
        names.append("capitals:" + "".join("A" if capital else "a" for capital in capitals))
    if words[index].written[:1].isupper():
        names.append("capital")
    return dict.fromkeys(names, 1.0)


def _score(table: str, features: Features) -> float:
    weights = _weights(table)
    return sum(weights.get(name, 0) * value for name, value in features.items())


@cache
def _weights(table: str) -> dict[str, int]:
    cells = _weight_lines().get(table, "").split()
    return dict(zip(cells[::2], map(int, cells[1::2]), strict=True))


@cache
def _weight_lines() -> dict[str, str]:
    """Each line is a table's name, then features and their weights. It is parsed when needed."""
    lines = WEIGHTS_FILE.read_text(encoding="ascii").splitlines()
    return dict(line.partition(" ")[::2] for line in lines if not line.startswith("#"))


def _is_beside(cues: frozenset[str], neighbours: Sequence[str], side: int) -> bool:
    """Whether the nearest word, which is `neighbours[side]`, or the two together are a cue."""
    return (neighbours[side] if neighbours else ".") in cues or "_".join(neighbours) in cues


@cache
def _possible_heteronyms() -> set[str]:
    """All of them and a few more words, found in a tenth of the time that parsing takes."""
    keys = re.findall(r"\n(?:\[\[senses\.)?([a-z]+)", _SENSES_FILE.read_text(encoding="utf-8"))
    return {key + ending for key in keys for ending in ("", "s", "es")}


@cache
def heteronyms() -> dict[str, list[_Sense]]:
    table = read_toml(_SENSES_FILE)
    senses = {word: list(_pair(word, row)) for word, row in table["pairs"].items()}
    senses |= {word: [_sense(word, row) for row in rows] for word, rows in table["senses"].items()}
    plurals = {
        word + ("es" if re.search("(?:[sx]|[cs]h)$", word) else "s"): list(map(_plural, readings))
        for word, readings in senses.items()
        if word in table["pairs"] or word in table["plurals"]
    }
    return plurals | senses


def _pair(word: str, row: str) -> Iterator[_Sense]:
    noun, verb, lean, after_verb, after_noun, *_ = map(str.split, f"{row}|||".split("|"))
    yield _Sense(word, tuple(noun), after=frozenset(after_noun), name=2)
    yield _Sense(word, tuple(verb), "verb", sum(map(float, lean)), after=frozenset(after_verb))


def _sense(word: str, row: dict[str, Any]) -> _Sense:
    fields: dict[str, Any] = row | {"phones": tuple(row["phones"].split())}
    for cue in ("before", "after", "near"):
        fields[cue] = frozenset(row.get(cue, "").split())
    return _Sense(word, **fields)


def _plural(sense: _Sense) -> _Sense:
    return sense._replace(phones=with_s(sense.phones), role=sense.role and "verb+s")
