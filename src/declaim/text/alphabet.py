"""A voice's own symbols, and how spoken words are written in them."""

from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np
from anyascii import anyascii

from declaim.core.arpabet import PHONES
from declaim.core.script import Mark, Word
from declaim.core.speech import Ints
from declaim.languages.registry import load_language
from declaim.text.tokens import IPA_SYMBOLS, NO_WORD, SYMBOLS, Tokens, tokenize

READINGS = ("phonemes", "characters", "arpabet", "unstressed-arpabet")
"""The first is `tokenize`'s layout. The others are plain text, of letters or of phones."""
CHARACTERS = tuple("_-!'(),.:;? " + ascii_lowercase)

_MARKS = {Mark.COLON: ";", Mark.STOP: ".", Mark.EXCLAMATION: "!"} | dict.fromkeys(
    (Mark.QUESTION, Mark.WH_QUESTION), "?"
)


def letters_of(word: Word) -> str:
    """What a voice that reads characters is given: letters from a to z."""
    letters = anyascii(load_language(word.language).in_letters(word)).lower()
    if any(char in ascii_lowercase for char in letters):
        return letters
    return "".join(phone.rstrip("012") for phone in word.phones).lower()


class Alphabet:
    """A voice that lacks one of a word's phonemes is given the nearest that it has."""

    def __init__(self, symbols: Sequence[str], reads: str) -> None:
        self.reads = reads
        self._ids = {symbol: index for index, symbol in enumerate(symbols)}
        self._reads_ipa = "ə" in self._ids
        self._gap = self._known(" ", "<space>")
        self._end = self._known("<sos/eos>", "~")

    def missing(self) -> list[str]:
        """The symbols that this way of reading needs and the voice lacks."""
        if self.reads == "phonemes":
            needed = IPA_SYMBOLS if self._reads_ipa else SYMBOLS
            return [symbol for symbol in needed if symbol not in self._ids]
        units = ascii_lowercase if self.reads == "characters" else PHONES
        return [unit for unit in (*units, ".") if not self._spell(unit)]

    def tokens(self, words: Sequence[Word], resumes: bool = False) -> Tokens:
        if self.reads == "phonemes":
            return tokenize(words, resumes, ipa=self._reads_ipa)
        tokens: list[tuple[str, int]] = []
        for index, word in enumerate(words):
            units = letters_of(word) if self.reads == "characters" else word.phones
            tokens += [(symbol, index) for unit in units for symbol in self._spell(unit)]
            is_last = index == len(words) - 1
            after = self._punctuation(word.mark, is_last) + (self._end if is_last else self._gap)
            tokens += [(symbol, NO_WORD) for symbol in after]
        symbols, word_indices = zip(*tokens, strict=True)
        return Tokens(symbols, word_indices)

    def ids(self, tokens: Tokens) -> Ints:
        """The index of each token's symbol, with shape (tokens,)."""
        return np.array([self._ids[symbol] for symbol in tokens.symbols], np.int64)

    def _punctuation(self, mark: Mark, is_last: bool) -> list[str]:
        """A phrase always ends with a mark, without which these models seldom stop."""
        if mark is Mark.NONE:
            return ["."] * is_last
        return self._known(_MARKS.get(mark, ","), "." if is_last else ",")

    def _spell(self, unit: str) -> list[str]:
        if self.reads == "characters":
            return self._gap if unit == " " else self._known(unit, unit.upper())
        bare = unit.rstrip("012")
        # A table made from a corpus may lack a rare stress of a vowel.
        forms = [unit, bare + "1", bare + "0"] if self.reads == "arpabet" else [bare]
        return self._known(*(prefix + form for form in forms for prefix in ("@", "")))

    def _known(self, *choices: str) -> list[str]:
        """The first of `choices` that is a symbol, or nothing."""
        return [choice for choice in choices if choice in self._ids][:1]
