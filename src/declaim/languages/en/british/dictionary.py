"""The British dictionary. It holds only the words that the rules of `accent` would get wrong.

A line is a word and its sounds. A word with several pronunciations has a line for each that
needs one, such as "record/ɹˈɛkɚd", which names the American pronunciation that it replaces.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path

from declaim.core.arpabet import from_arpabet
from declaim.core.phonemes import Phonemes
from declaim.languages.en.british.accent import as_phonemes, as_string, converted
from declaim.languages.en.pronunciation.dictionary import look_up
from declaim.languages.en.pronunciation.words import pronounce_word

DICTIONARY_FILE = Path(__file__).with_name("data") / "dictionary.txt"

_SUFFIXES = "'s s' s es d ed ing ings r rs er ers st est ly ness ment ments ful less able".split()
_SHORTEST_STEM = 3


@lru_cache(maxsize=1 << 15)
def british_phonemes(word: str, american: Phonemes) -> Phonemes:
    return as_phonemes(british_sounds(word, as_string(american), _entries())) or american


def british_sounds(word: str, american: str, entries: Mapping[str, str]) -> str:
    """The word's own entry, or its stem's sounds with an ending, or else the rules' answer."""
    if sounds := entries.get(f"{word}/{american}"):
        return sounds
    # An entry for "expose" says nothing of "exposé".
    if word in entries and american == as_string(from_arpabet(pronounce_word(word).phones)):
        return entries[word]
    for stem in _stems(word):
        start = as_string(from_arpabet(look_up(stem) or ()))
        if start and american.startswith(start):
            link = "ɹ" * start.endswith(("ɹ", "ɚ", "ɝ"))
            sounds = british_sounds(stem, start, entries) + link + american.removeprefix(start)
            return converted(sounds, word[-3:])
    return converted(american, word)


def _stems(word: str) -> Iterator[str]:
    for suffix in _SUFFIXES:
        base = word.removesuffix(suffix)
        if base != word and len(base) >= _SHORTEST_STEM:
            yield from (base, base + "e", re.sub("i$", "y", base), re.sub(r"(.)\1$", r"\1", base))


@cache
def _entries() -> dict[str, str]:
    return dict(map(str.split, DICTIONARY_FILE.read_text(encoding="utf-8").splitlines()))
