"""A sentence's words to phones, each in the form that its neighbours call for."""

from collections.abc import Sequence

from declaim.script import Mark
from declaim.text.pronunciation.phones import is_vowel, spelled
from declaim.text.pronunciation.spoken import Pronunciation, Spoken
from declaim.text.pronunciation.words import pronounce_word


def _forms(**phones: str) -> dict[str, Pronunciation]:
    return {word: Pronunciation(tuple(text.split()), False) for word, text in phones.items()}


# The dictionary holds the weak forms of these words.
_BEFORE_VOWEL = _forms(the="DH IY0", to="T UW0")
_BEFORE_PAUSE = _forms(
    a="EY1", an="AE1 N", of="AH1 V", to="T UW1", was="W AH1 Z", **{"and": "AE1 N D", "in": "IH1 N"}
)


def pronounce(words: Sequence[Spoken]) -> list[Pronunciation]:
    """One pronunciation for each word of a sentence. None is empty."""
    results = [
        Pronunciation(spelled(spoken.word), False)
        if spoken.is_letter
        else pronounce_word(spoken.word)
        for spoken in words
    ]
    for index, spoken in enumerate(words):
        if index + 1 == len(words) or spoken.mark not in (Mark.NONE, Mark.BREATH):
            results[index] = _BEFORE_PAUSE.get(spoken.word, results[index])
        elif spoken.word in _BEFORE_VOWEL and is_vowel(results[index + 1].phones[0]):
            results[index] = _BEFORE_VOWEL[spoken.word]
    return results
