"""Spoken words to ARPAbet: the dictionary, words made of its words, guesses, and context."""
