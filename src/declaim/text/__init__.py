"""Written text to phrases of spoken words, each with its phonemes and its place in the source."""

from declaim.text.reader import UNCUT, read_script, read_text, spoken_words

__all__ = ["UNCUT", "read_script", "read_text", "spoken_words"]
