"""The symbols that phoneme voices read. Trained weights depend on their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

from declaim.core.script import Mark, Word

VOWELS = tuple("AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split())
CONSONANTS = tuple("B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH".split())
PHONES = (*(vowel + stress for vowel in VOWELS for stress in "012"), *CONSONANTS)

PAD = "_"
START = "^"
RESUME = "~"
END = "$"
BOUNDARY = " "
OPEN_QUOTE = "“"
CLOSE_QUOTE = "”"
MARKS = tuple(mark.value for mark in Mark if mark is not Mark.NONE)
SYMBOLS = (PAD, START, RESUME, END, BOUNDARY, OPEN_QUOTE, CLOSE_QUOTE, *MARKS, *PHONES)

NO_WORD = -1


@dataclass(frozen=True, slots=True)
class Tokens:
    """A phrase's symbols, and for each the index of its word, or NO_WORD if it is no phone."""

    symbols: tuple[str, ...]
    word_indices: tuple[int, ...]


def tokenize(words: Sequence[Word], resumes: bool = False) -> Tokens:
    """Lay words out as `^ “ phones , ” <boundary> phones . $`.

    Phones last at least one frame. The first and last symbol and the marks between words hold
    the silences; boundaries, quotes and the final mark only inform their neighbours.
    """
    tokens = [(RESUME if resumes else START, NO_WORD)]
    for index, word in enumerate(words):
        before = [BOUNDARY] * (index > 0) + [OPEN_QUOTE] * word.opens_quote
        after = [word.mark.value] * (word.mark is not Mark.NONE) + [CLOSE_QUOTE] * word.closes_quote
        tokens += [(symbol, NO_WORD) for symbol in before]
        tokens += [(phone, index) for phone in word.phones]
        tokens += [(symbol, NO_WORD) for symbol in after]
    tokens.append((END, NO_WORD))
    symbols, word_indices = zip(*tokens, strict=True)
    return Tokens(symbols, word_indices)
