"""One word's pronunciation, whatever stands around it."""

import re
from functools import lru_cache
from itertools import takewhile

from declaim.languages.en.pronunciation.derivation import contracted, derive
from declaim.languages.en.pronunciation.dictionary import is_initialism, look_up
from declaim.languages.en.pronunciation.expressive import drawn_out, noise, without_runs
from declaim.languages.en.pronunciation.guessing import bundled_guesser
from declaim.languages.en.pronunciation.phones import Phones, demoted, is_vowel, spelled
from declaim.languages.en.pronunciation.spoken import Pronunciation


@lru_cache(maxsize=1 << 15)
def pronounce_word(word: str) -> Pronunciation:
    """`word` is lower-case a to z and apostrophes, with at least one letter."""
    if phones := noise(word) or look_up(word) or drawn_out(word) or derive(word):
        return Pronunciation(phones, guessed=False)
    return Pronunciation(contracted(word, _guess) or _guess(word) or spelled(word), guessed=True)


def is_known(word: str) -> bool:
    """Whether the dictionary has this word or its parts. Initialisms do not count as words."""
    word = word.lower()
    # A run of three is no sign of a word: it is also in "IEEE" and "XVIII".
    phones = derive(word) or (re.search(r"(.)\1{3}", word) and drawn_out(word))
    return bool(phones) and not is_initialism(word)


def false_start(letters: str, word: str) -> Phones:
    """The sound of a stammer's `letters` before `word`. A voice needs a vowel in every word."""
    phones = pronounce_word(word).phones
    onset = tuple(takewhile(lambda phone: not is_vowel(phone), phones[: len(letters)]))
    return (*onset, "AH0") if onset else demoted(phones[:1])


def _guess(word: str) -> Phones | None:
    """None if the word has no vowel, and so can only be spelled."""
    if not re.search("[aeiouy]", word):
        return None
    return bundled_guesser().guess(without_runs(word.strip("'")))
