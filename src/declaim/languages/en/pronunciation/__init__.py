"""Spoken words to ARPAbet: the dictionary, words made of its words, guesses, and context."""

from declaim.languages.en.pronunciation.dictionary import is_initialism
from declaim.languages.en.pronunciation.sentence import pronounce
from declaim.languages.en.pronunciation.spoken import Pronunciation, Spoken
from declaim.languages.en.pronunciation.words import is_known

__all__ = ["Pronunciation", "Spoken", "is_initialism", "is_known", "pronounce"]
