"""The bundled dictionary: sorted lines of a word and its phones, searched without being parsed."""

from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path

from declaim.languages.en.pronunciation.phones import Phones, spelled, without_stress

DATA = Path(__file__).with_name("data")
DICTIONARY_FILE = DATA / "dictionary.txt"


@lru_cache(maxsize=1 << 15)
def look_up(word: str) -> Phones | None:
    """The dictionary's own entry for a lower-case word."""
    text = _text()

    def line_at(offset: int) -> str:
        return text[text.rfind("\n", 0, offset) + 1 : text.find("\n", offset)]

    headword = word + " "
    line = line_at(bisect_left(range(len(text) - 1), headword, key=line_at))
    return tuple(line.split()[1:]) if line.startswith(headword) else None


def is_initialism(word: str) -> bool:
    """Whether the dictionary says this word letter by letter, as it does "fbi"."""
    word = word.lower()
    phones = look_up(word)
    if phones is None or len(word.strip("'")) < 2 or "'" in word.removesuffix("'s"):
        return False
    return without_stress(phones) == without_stress(spelled(word))


@cache
def _text() -> str:
    return DICTIONARY_FILE.read_text(encoding="ascii")
