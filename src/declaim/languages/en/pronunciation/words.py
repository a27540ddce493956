"""One word's pronunciation, whatever stands around it."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from declaim.languages.en.pronunciation.derivation import contracted, derive
from declaim.languages.en.pronunciation.dictionary import is_initialism, look_up
from declaim.languages.en.pronunciation.expressive import DRAWN_OUT, noise, shortened
from declaim.languages.en.pronunciation.guessing import bundled_guesser
from declaim.languages.en.pronunciation.phones import Phones, demoted, is_vowel, spelled


class Pronunciation(NamedTuple):
    phones: Phones
    guessed: bool = False
    """Whether the dictionary had neither the word nor its parts."""


@lru_cache(maxsize=1 << 15)
def pronounce_word(word: str) -> Pronunciation:
    """`word` is lower-case a to z and apostrophes, with at least one letter."""
    if phones := noise(word) or look_up(word) or _drawn_out(word) or derive(word):
        return Pronunciation(phones)
    return Pronunciation(contracted(word, _guess) or _guess(word) or spelled(word), guessed=True)


def is_known(word: str) -> bool:
    """Whether the dictionary has this word or its parts. Initialisms do not count as words."""
    word = word.lower()
    # A run of three is no sign of a word: it is also in "IEEE" and "XVIII".
    phones = derive(word) or (re.search(r"(.)\1{3}", word) and _drawn_out(word))
    return bool(phones) and not is_initialism(word)


def false_start(letters: str, word: str) -> Phones:
    """The sound of a stammer's `letters` before `word`. A voice needs a vowel in every word."""
    phones = pronounce_word(word).phones
    onset = tuple(takewhile(lambda phone: not is_vowel(phone), phones[: len(letters)]))
    return (*onset, "AH0") if onset else demoted(phones[:1])


def _drawn_out(word: str) -> Phones | None:
    short = shortened(word)
    return derive(short) if short != word and len(set(word)) > 1 else None


def _guess(word: str) -> Phones | None:
    """None if the word has no vowel, and so can only be spelled."""
    if not re.search("[aeiouy]", word):
        return None
    return bundled_guesser().guess(DRAWN_OUT.sub(r"\1\1", word.strip("'")))
