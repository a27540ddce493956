"""The words by which a document shows its structure, such as "Chapter" and "Host".

Each language has them in the `[documents]` table of a TOML file. Those of all languages are used
together, because a document's structure is found before its language is.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from declaim.languages.generic.table import load_table, read_toml, tabled_languages
from declaim.languages.patterns import one_of

_ENGLISH = Path(__file__).with_name("en")
GIVEN_NAMES_FILE = _ENGLISH / "names" / "given_names.txt"
COMMON_WORDS_FILE = _ENGLISH / "names" / "common_words.txt"


@cache
def words(key: str) -> frozenset[str]:
    """The entries of one list, such as "chapters", in lower case."""
    return frozenset(entry for entries in _lists(key) for entry in entries)


@cache
def numbers(key: str) -> dict[str, int]:
    """The value of each word of a list that counts from 1. A slash parts forms of one number."""
    return {
        form: number
        for entries in _lists(key)
        for number, entry in enumerate(entries, 1)
        for form in entry.split("/")
    }


def any_of(*keys: str) -> str:
    """A regular expression for the entries of these lists."""
    return alternatives(entry for key in keys for entry in words(key))


def alternatives(entries: Iterable[str]) -> str:
    """A regular expression that tries the longest entry first, and takes either apostrophe."""
    return one_of(entries).replace("'", "['’]")


def is_given_name(word: str) -> bool:
    """Whether a word is a person's first name, and seldom anything else."""
    return word.casefold() in _word_list(GIVEN_NAMES_FILE)


def is_common_word(word: str) -> bool:
    """Whether a word is an everyday one or a place, and seldom a person's name."""
    return word.casefold() in _word_list(COMMON_WORDS_FILE)


def _lists(key: str) -> list[list[str]]:
    values = (table[key] for table in _tables() if key in table)
    return [[entry.strip() for entry in value.split(",")] for value in values]


@cache
def _tables() -> list[Mapping[str, str]]:
    english = (read_toml(path)["documents"] for path in sorted(_ENGLISH.glob("*.toml")))
    return [*english, *(load_table(code).documents for code in tabled_languages())]


@cache
def _word_list(path: Path) -> frozenset[str]:
    return frozenset(path.read_text("utf-8").split())
