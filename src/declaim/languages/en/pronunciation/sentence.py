"""A sentence's words to phonemes, each in the form that its neighbours call for."""

from collections.abc import Sequence

from declaim.core.arpabet import from_arpabet, to_arpabet
from declaim.core.phonemes import is_vowel
from declaim.core.script import Mark
from declaim.languages.en.pronunciation.accents import accented
from declaim.languages.en.pronunciation.derivation import is_plain_form
from declaim.languages.en.pronunciation.heteronyms import choose_sense
from declaim.languages.en.pronunciation.phones import phone_table, spelled
from declaim.languages.en.pronunciation.words import Pronunciation, pronounce_word
from declaim.languages.items import Item

# The dictionary holds the weak forms of these words.
_BEFORE_VOWEL = phone_table("the DH IY0, to T UW0")
_BEFORE_PAUSE = phone_table(
    "a EY1, an AE1 N, and AE1 N D, in IH1 N, of AH1 V, the DH IY1, to T UW1, was W AH1 Z"
)


def pronounce(words: Sequence[Item]) -> None:
    """Give phonemes to the words that lack them, and the nearest American ones to the others."""
    for index in reversed(range(len(words))):  # A word may depend on the sound of the next.
        item = words[index]
        if item.phonemes:
            phones = to_arpabet(item.phonemes, "en")
        else:
            phones, item.guessed = _pronounce_at(words, index)
        item.phonemes = from_arpabet(phones)


def _pronounce_at(words: Sequence[Item], index: int) -> Pronunciation:
    item = words[index]
    if item.word in _BEFORE_PAUSE:
        if index + 1 == len(words) or item.mark not in (Mark.NONE, Mark.BREATH):
            return Pronunciation(_BEFORE_PAUSE[item.word])
        if item.word in _BEFORE_VOWEL and is_vowel(words[index + 1].phonemes[0]):
            return Pronunciation(_BEFORE_VOWEL[item.word])
    if item.is_letter:
        return Pronunciation(spelled(item.word))
    if phones := accented(item.word, item.written) or choose_sense(words, index):
        return Pronunciation(phones)
    result = pronounce_word(item.word)
    # A name may only seem to be made of words, so the user is to be told of it.
    if index > 0 and item.written.istitle() and not is_plain_form(item.word):
        return Pronunciation(result.phones, guessed=True)
    return result
