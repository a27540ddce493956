"""The bundled dictionary: sorted lines of a word and its phones, searched without being parsed."""

from bisect import bisect_right
from functools import cache, lru_cache
from pathlib import Path

from declaim.languages.en.pronunciation.phones import Phones, is_vowel, spelled, without_stress

DATA = Path(__file__).with_name("data")
DICTIONARY_FILE = DATA / "dictionary.txt"
_PAGE_BYTES = 8192


@lru_cache(maxsize=1 << 15)
def look_up(word: str) -> Phones | None:
    """The dictionary's own entry for a lower-case word."""
    pages, start = _pages(), f"\n{word} ".encode(errors="replace")
    _, found, rest = pages[bisect_right(pages, start + b"\xff") - 1].partition(start)
    return tuple(rest.partition(b"\n")[0].decode().split()) if found else None


def is_initialism(word: str) -> bool:
    """Whether the dictionary says this word letter by letter, as it does "fbi"."""
    word = word.lower()
    phones, letters = look_up(word), word.removesuffix("'s")
    if phones is None or len(word) < 2 or not letters.isalpha():
        return False
    has_a_syllable_a_letter = sum(map(is_vowel, phones)) >= len(letters)  # A quick first test.
    return has_a_syllable_a_letter and without_stress(phones) == without_stress(spelled(word))


@cache
def _pages() -> list[bytes]:
    """The file in runs of whole lines, each of which has a line break before it."""
    with DICTIONARY_FILE.open("rb") as file:
        pages = iter(lambda: file.read(_PAGE_BYTES) + file.readline(), b"")
        return [b"\n" + page for page in pages]
