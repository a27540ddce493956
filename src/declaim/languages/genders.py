"""The gender that a name, a title or a word for a person shows, where it is plain."""

import re
from functools import cache
from pathlib import Path

from declaim.languages.document_words import words

GENDERS = ("female", "male")
NAMES_FILES = {each: Path(__file__).parent / "en" / "names" / f"{each}.txt" for each in GENDERS}
TITLES = words("female_titles") | words("male_titles") | words("other_titles")


def gender_of_word(word: str) -> str | None:
    """Of a title, a pronoun or a noun, such as "Mrs", "he" or "waitress"."""
    return _words().get(word.casefold().rstrip("."))


def gender_of_name(name: str) -> str | None:
    """Of a label such as "Mrs. Hall", "Old Man" or "Dr. Maya Lane", but not of "Dr. Lane"."""
    parts = re.findall(r"[^\W\d_]+", re.sub(r"\b\w++['’]s\b", "", name.casefold()))
    by_word = list(map(gender_of_word, parts))
    given = parts[:1] if parts[:1] and parts[0] not in TITLES else parts[1:-1]
    return next(filter(None, [*by_word[:1], *map(_names().get, given), *by_word]), None)


@cache
def _words() -> dict[str, str]:
    kinds = ("titles", "references", "people", "roles")
    return {word: each for each in GENDERS for kind in kinds for word in words(f"{each}_{kind}")}


@cache
def _names() -> dict[str, str]:
    lists = {gender: path.read_text("utf-8").split() for gender, path in NAMES_FILES.items()}
    return {name: gender for gender, names in lists.items() for name in names}
