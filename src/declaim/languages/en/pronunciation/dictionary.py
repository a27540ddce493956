"""The bundled dictionary: sorted lines of a word and its phones, searched without being parsed."""

from bisect import bisect_right
from functools import cache, lru_cache
from mmap import ACCESS_READ, mmap
from pathlib import Path

from declaim.languages.en.pronunciation.phones import Phones, is_vowel, spelled, without_stress

DATA = Path(__file__).with_name("data")
DICTIONARY_FILE = DATA / "dictionary.txt"
_PAGE_BYTES = 8192
_LONGER_THAN_ANY_WORD = 64


@lru_cache(maxsize=1 << 15)
def look_up(word: str) -> Phones | None:
    """The dictionary's own entry for a lower-case word."""
    (text, edges, openings), headword = _pages(), f"{word} ".encode(errors="replace")
    page = bisect_right(openings, headword + b"\xff")
    _, found, rest = (b"\n" + text[edges[page] : edges[page + 1]]).partition(b"\n" + headword)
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
def _pages() -> tuple[mmap, list[int], list[bytes]]:
    """The file, the edges of its pages of whole lines, and how each page after the first opens."""
    with DICTIONARY_FILE.open("rb") as file:
        text = mmap(file.fileno(), 0, access=ACCESS_READ)
    inner = [text.rfind(b"\n", 0, at) + 1 for at in range(_PAGE_BYTES, len(text), _PAGE_BYTES)]
    return text, [0, *inner, len(text)], [text[at : at + _LONGER_THAN_ANY_WORD] for at in inner]
