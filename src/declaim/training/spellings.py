"""What letters stand for, to help a voice that reads characters.

Hours of speech hold too few words to teach English spelling. The dictionary holds plenty, and an
encoder can learn from it at a fraction of the cost, by being asked for each letter's phones.
"""

from collections.abc import Sequence

import numpy as np

from declaim.core.arpabet import PHONES, from_arpabet
from declaim.core.script import Word
from declaim.core.speech import Ints
from declaim.languages.en.pronunciation.dictionary import DICTIONARY_FILE
from declaim.languages.en.pronunciation.guessing import LETTERS
from declaim.languages.en.pronunciation.phones import Phones
from declaim.text.alphabet import letters_of
from declaim.training.letter_alignment import align

SOUNDS = ("", *PHONES)
"""A letter is labelled with two of these."""
_SOUND_IDS = {sound: index for index, sound in enumerate(SOUNDS)}
_ENDINGS = {"s": 1, "es": 1, "ed": 2, "d": 1, "ing": 3, "ly": 3, "est": 2, "ness": 2}


class Spellings:
    def __init__(self, spoken: Sequence[Word]) -> None:
        """`spoken` is the running text of a dataset."""
        lines = map(str.split, DICTIONARY_FILE.read_text(encoding="ascii").splitlines())
        dictionary = {word: tuple(phones) for word, *phones in lines}
        weights = _ordinariness(dictionary)
        entries = {word: dictionary[word] for word in weights}
        entries |= {letters_of(word): word.phones for word in spoken}
        self._aligned = align({w: entries[w] for w in entries if set(w) <= set(LETTERS)})
        self._spoken = [word for word in spoken if self._by_letter(word)]
        listed = (Word(word, from_arpabet(dictionary[word]), (0, 0)) for word in weights)
        self._listed = [word for word in listed if self._by_letter(word)]
        self._shares = np.cumsum([weights[word.word] for word in self._listed])

    def letter_of_each_phone(self, word: Word) -> list[float]:
        if sounds := self._by_letter(word):
            return [at for at, phones in enumerate(sounds) for _ in phones]
        step = len(letters_of(word)) / len(word.phones)
        return [(index + 0.5) * step - 0.5 for index in range(len(word.phones))]

    def draw(self, count: int, rng: np.random.Generator) -> tuple[list[Word], Ints]:
        """A line of unrelated words, and their letters' labels, (letters, 2)."""
        picks = np.searchsorted(self._shares, rng.uniform(0, self._shares[-1], count))
        words = [
            self._spoken[rng.integers(len(self._spoken))]
            if self._spoken and rng.random() < 0.35
            else self._listed[pick]
            for pick in picks
        ]
        sounds = [(*phones, "", "")[:2] for word in words for phones in self._by_letter(word)]
        return words, np.array([[_SOUND_IDS[sound] for sound in pair] for pair in sounds])

    def _by_letter(self, word: Word) -> list[Phones]:
        """Empty if the word is said in another way than the one that was aligned."""
        sounds = self._aligned.get(letters_of(word), [])
        return sounds if sum(sounds, ()) == word.phones else []


def _ordinariness(dictionary: dict[str, Phones]) -> dict[str, float]:
    """Most entries are names. Words that take endings are not, and short ones are common."""
    weights: dict[str, float] = {}
    for word in (word for word in dictionary if len(word) > 2):
        stems = dict.fromkeys([word, word.removesuffix("e"), word + word[-1]])
        forms = {stem + end: _ENDINGS[end] for stem in stems for end in _ENDINGS}
        found = {form: worth for form, worth in forms.items() if form in dictionary}
        for form in (word, *found) if found else ():
            weight = sum(found.values()) * (1 if form == word else 0.4) / len(form)
            weights[form] = max(weight, weights.get(form, 0))
    return weights
