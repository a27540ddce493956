"""Spoken words to ARPAbet: the dictionary, words made of its words, guesses, and context."""

from declaim.text.pronunciation.dictionary import is_initialism
from declaim.text.pronunciation.sentence import pronounce
from declaim.text.pronunciation.spoken import Pronunciation, Spoken
from declaim.text.pronunciation.words import is_known

__all__ = ["Pronunciation", "Spoken", "is_initialism", "is_known", "pronounce"]
