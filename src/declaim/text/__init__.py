"""Written text to phrases of spoken words, each with its phonemes and its place in the source."""

from declaim.text.reader import read_script, read_text, spoken_words

__all__ = ["read_script", "read_text", "spoken_words"]
