"""The symbols that phoneme voices read. Trained weights depend on their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

from declaim.core.arpabet import PHONES
from declaim.core.phonemes import PHONEMES
from declaim.core.script import Mark, Word

PAD = "_"
START = "^"
RESUME = "~"
END = "$"
BOUNDARY = " "
OPEN_QUOTE = "“"
CLOSE_QUOTE = "”"
MARKS = tuple(mark.value for mark in Mark if mark is not Mark.NONE)
LAYOUT = (PAD, START, RESUME, END, BOUNDARY, OPEN_QUOTE, CLOSE_QUOTE, *MARKS)
SYMBOLS = (*LAYOUT, *PHONES)
"""Those of a voice that reads ARPAbet."""
IPA_SYMBOLS = (*LAYOUT, *PHONEMES)
"""Those of a voice that reads the shared inventory."""

NO_WORD = -1


@dataclass(frozen=True, slots=True)
class Tokens:
    """A phrase's symbols, and for each the index of its word, or NO_WORD if it is no phone."""

    symbols: tuple[str, ...]
    word_indices: tuple[int, ...]


def tokenize(words: Sequence[Word], resumes: bool = False, *, ipa: bool = False) -> Tokens:
    """Lay words out as `^ “ phones , ” <boundary> phones . $`, in ARPAbet or else in `ipa`.

    Phones last at least one frame. The first and last symbol and the marks between words hold
    the silences; boundaries, quotes and the final mark only inform their neighbours.
    """
    tokens = [(RESUME if resumes else START, NO_WORD)]
    for index, word in enumerate(words):
        before = [BOUNDARY] * (index > 0) + [OPEN_QUOTE] * word.opens_quote
        after = [word.mark.value] * (word.mark is not Mark.NONE) + [CLOSE_QUOTE] * word.closes_quote
        tokens += [(symbol, NO_WORD) for symbol in before]
        tokens += [(phone, index) for phone in (word.phonemes if ipa else word.phones)]
        tokens += [(symbol, NO_WORD) for symbol in after]
    tokens.append((END, NO_WORD))
    symbols, word_indices = zip(*tokens, strict=True)
    return Tokens(symbols, word_indices)
