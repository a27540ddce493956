"""One word's pronunciation, whatever stands around it."""

from functools import lru_cache

from declaim.text.pronunciation.dictionary import look_up
from declaim.text.pronunciation.phones import spelled, with_s, without_stress
from declaim.text.pronunciation.spoken import Pronunciation


@lru_cache(maxsize=1 << 15)
def pronounce_word(word: str) -> Pronunciation:
    if phones := look_up(word):
        return Pronunciation(phones, guessed=False)
    if phones := look_up(word.removesuffix("s").rstrip("'")):
        return Pronunciation(with_s(phones), guessed=False)
    return Pronunciation(spelled(word), guessed=True)


def is_known(word: str) -> bool:
    """Whether the dictionary has this word or its parts. Initialisms do not count as words."""
    return not pronounce_word(word.lower()).guessed and not is_initialism(word)


def is_initialism(word: str) -> bool:
    """Whether the dictionary says this word letter by letter, as it does "fbi"."""
    word = word.lower()
    phones = look_up(word)
    if phones is None or len(word.strip("'")) < 2 or "'" in word.removesuffix("'s"):
        return False
    return without_stress(phones) == without_stress(spelled(word))
