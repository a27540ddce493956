"""A sentence's words to phones, each in the form that its neighbours call for."""

from collections.abc import Sequence

from declaim.core.script import Mark
from declaim.languages.en.pronunciation.accents import accented
from declaim.languages.en.pronunciation.derivation import is_plain_form
from declaim.languages.en.pronunciation.heteronyms import choose_sense
from declaim.languages.en.pronunciation.phones import is_vowel, spelled
from declaim.languages.en.pronunciation.spoken import Pronunciation, Spoken
from declaim.languages.en.pronunciation.words import pronounce_word


def _forms(**phones: str) -> dict[str, Pronunciation]:
    return {word: Pronunciation(tuple(text.split()), False) for word, text in phones.items()}


# The dictionary holds the weak forms of these words.
_BEFORE_VOWEL = _forms(the="DH IY0", to="T UW0")
_BEFORE_PAUSE = _forms(
    a="EY1", an="AE1 N", of="AH1 V", the="DH IY1", to="T UW1", was="W AH1 Z"
) | _forms(**{"and": "AE1 N D", "in": "IH1 N"})


def pronounce(words: Sequence[Spoken]) -> list[Pronunciation]:
    """One pronunciation for each word of a sentence. None is empty."""
    results = [_pronounce_at(words, index) for index in range(len(words))]
    for index, spoken in enumerate(words):
        if index + 1 == len(words) or spoken.mark not in (Mark.NONE, Mark.BREATH):
            results[index] = _BEFORE_PAUSE.get(spoken.word, results[index])
        elif spoken.word in _BEFORE_VOWEL and is_vowel(results[index + 1].phones[0]):
            results[index] = _BEFORE_VOWEL[spoken.word]
    return results


def _pronounce_at(words: Sequence[Spoken], index: int) -> Pronunciation:
    spoken = words[index]
    if spoken.is_letter:
        return Pronunciation(spelled(spoken.word), guessed=False)
    if not spoken.written.isascii() and (phones := accented(spoken.word, spoken.written)):
        return Pronunciation(phones, guessed=False)
    if phones := choose_sense(words, index):
        return Pronunciation(phones, guessed=False)
    result = pronounce_word(spoken.word)
    # A name may only seem to be made of words, so the user is to be told of it.
    if index > 0 and spoken.written.istitle() and not is_plain_form(spoken.word):
        return Pronunciation(result.phones, guessed=True)
    return result
