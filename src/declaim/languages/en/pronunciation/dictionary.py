"""The bundled dictionary: sorted lines of a word and its phones, searched without being parsed."""

from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path

from declaim.languages.en.pronunciation.phones import Phones, is_vowel, spelled, without_stress

DATA = Path(__file__).with_name("data")
DICTIONARY_FILE = DATA / "dictionary.txt"


@lru_cache(maxsize=1 << 15)
def look_up(word: str) -> Phones | None:
    """The dictionary's own entry for a lower-case word."""
    text, headword = _text(), f"{word} ".encode(errors="replace")

    def line_at(offset: int) -> bytes:
        return text[text.rfind(b"\n", 0, offset) + 1 : text.find(b"\n", offset)]

    line = line_at(bisect_left(range(len(text) - 1), headword, key=line_at))
    return tuple(line.decode().split()[1:]) if line.startswith(headword) else None


def is_initialism(word: str) -> bool:
    """Whether the dictionary says this word letter by letter, as it does "fbi"."""
    word = word.lower()
    phones, letters = look_up(word), word.removesuffix("'s")
    if phones is None or len(word) < 2 or not letters.isalpha():
        return False
    has_a_syllable_a_letter = sum(map(is_vowel, phones)) >= len(letters)  # A quick first test.
    return has_a_syllable_a_letter and without_stress(phones) == without_stress(spelled(word))


@cache
def _text() -> bytes:
    return DICTIONARY_FILE.read_bytes()
