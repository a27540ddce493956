"""How a transcript differs from the text that was spoken."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import groupby
from operator import add

from declaim.evaluation.judging import require
from declaim.evaluation.normaliser import normalise


@dataclass(frozen=True, slots=True)
class WordErrors:
    """Edits against a reference of `words` words. Adding two pools them."""

    words: int = 0
    substitutions: int = 0
    deletions: int = 0
    insertions: int = 0

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def rate(self) -> float:
        return self.errors / max(self.words, 1)

    def __add__(self, other: "WordErrors") -> "WordErrors":
        return WordErrors(*map(add, astuple(self), astuple(other)))


@dataclass(frozen=True, slots=True)
class Mismatch:
    """A stretch between two agreeing words, as slices of the reference and of the transcript."""

    written: slice
    heard: slice


def word_errors(reference: str, heard: str, language: str = "en") -> WordErrors:
    """The fewest edits that turn one text into the other, after both are normalised."""
    written_words, heard_words = normalise(reference, language), normalise(heard, language)
    total = WordErrors(len(written_words))
    for difference in differences(written_words, heard_words):
        lost, found = len(written_words[difference.written]), len(heard_words[difference.heard])
        swapped = min(lost, found)
        total += WordErrors(0, swapped, lost - swapped, found - swapped)
    return total


def differences(written: Sequence[str], heard: Sequence[str]) -> list[Mismatch]:
    """Where two lists of words differ, by an alignment of fewest edits."""
    require("jiwer")
    import jiwer

    (chunks,) = jiwer.process_words(" ".join(written), " ".join(heard)).alignments
    runs = groupby(chunks, lambda chunk: chunk.type == "equal")
    return [
        Mismatch(
            slice(run[0].ref_start_idx, run[-1].ref_end_idx),
            slice(run[0].hyp_start_idx, run[-1].hyp_end_idx),
        )
        for run in (list(run) for is_equal, run in runs if not is_equal)
    ]
