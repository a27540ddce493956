"""Tells a question that ends low (who, what, why...) from one that ends high (yes or no)."""

from collections.abc import Sequence
from itertools import dropwhile

from declaim.core.script import Mark
from declaim.languages.en.vocabulary import AUXILIARIES, DETERMINERS, PREPOSITIONS, words
from declaim.languages.items import Item

_WH_WORDS = words("who whom whose what when where which why how whence whither")
_LEAD_INS = PREPOSITIONS | words("and but or so then now well oh pray yet just exactly")
_SUBJECTS = DETERMINERS | words("i you he she it we they")


def mark_questions(items: Sequence[Item]) -> None:
    """Turn QUESTION into WH_QUESTION where the main clause starts with a wh-word."""
    if Mark.QUESTION not in [item.mark for item in items]:
        return
    clauses: list[list[str]] = [[]]
    for item in items:
        if item.opens_quote and not clauses[-1]:
            clauses = [[]]
        clauses[-1].append(item.word)
        if item.mark is Mark.QUESTION and _asks_wh(clauses):
            item.mark = Mark.WH_QUESTION
        if item.mark in (Mark.COMMA, Mark.DASH, Mark.ELLIPSIS):
            clauses.append([])
        elif item.mark not in (Mark.NONE, Mark.BREATH):
            clauses = [[]]


def _asks_wh(clauses: Sequence[Sequence[str]]) -> bool:
    for index, clause in enumerate(clauses):
        first, second, *_ = *dropwhile(_LEAD_INS.__contains__, clause), "", ""
        if first in AUXILIARIES:
            return False
        if first.partition("'")[0] in _WH_WORDS:
            # In "When you left, was it raining?" the first clause asks nothing.
            is_subordinate = second in _SUBJECTS and "'" not in first
            is_relative = index > 0 and first in ("which", "who", "whom", "whose")
            if index == len(clauses) - 1 or not (is_subordinate or is_relative):
                return True
    return False
