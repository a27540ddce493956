"""Written to spoken English, one module a kind. To add a rule, write it in its kind's module.

Where several rules match, the longest match that does not decline wins; ties go to the earlier.
"""

from collections.abc import Callable
from functools import lru_cache
from re import Pattern

from declaim.languages.en.rules import (
    abbreviations,
    dates,
    identifiers,
    maths,
    money,
    numerals,
    roman,
    spelling,
    symbols,
    times,
    units,
    web,
)
from declaim.languages.en.rules.rule import Found, Rule, Said

_KINDS = (
    *(web, money, times, dates, roman, abbreviations),
    *(units, identifiers, numerals, maths, spelling, symbols),
)
_RULES = [value for kind in _KINDS for value in vars(kind).values() if isinstance(value, Rule)]
TRIGGERS = frozenset(word for each in _RULES for word in each.triggers)
"""Ordinary-looking words that some rule wants to see."""

# No rule sees further than this, which keeps the time linear in any text.
_LONGEST_MATCH = 400


def read_at(
    text: str, start: int, end: int, word: str, in_heading: bool, is_british: bool
) -> tuple[Found, Said] | None:
    """The best reading of what begins at `start`. `word` is the letters there, in lower case."""
    end = min(end, start + _LONGEST_MATCH)
    candidates = _rules_for(text[start], word if word in TRIGGERS else "")
    matches = [(m, read) for pattern, read in candidates if (m := pattern.match(text, start, end))]
    matches.sort(key=lambda pair: -pair[0].end())
    for match, read in matches:
        found = Found(match, in_heading, is_british)
        if (said := read(found)) is not None:
            return found, said
    return None


@lru_cache(maxsize=2048)
def _rules_for(character: str, trigger: str) -> list[tuple[Pattern[str], Callable[[Found], Said]]]:
    fitting = (each for each in _RULES if character in each.starts or trigger in each.triggers)
    return [(each.pattern, each.read) for each in fitting]
