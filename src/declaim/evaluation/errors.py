"""How a transcript differs from the text that was spoken."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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
        return WordErrors(
            self.words + other.words,
            self.substitutions + other.substitutions,
            self.deletions + other.deletions,
            self.insertions + other.insertions,
        )


@dataclass(frozen=True, slots=True)
class Difference:
    """A stretch between two agreeing words, as slices of the reference and of the transcript."""

    written: slice
    heard: slice


def word_errors(reference: str, heard: str) -> WordErrors:
    """The fewest edits that turn one text into the other, after both are normalised."""
    written_words, heard_words = normalise(reference), normalise(heard)
    total = WordErrors(len(written_words))
    for difference in differences(written_words, heard_words):
        lost, found = len(written_words[difference.written]), len(heard_words[difference.heard])
        swapped = min(lost, found)
        total += WordErrors(0, swapped, lost - swapped, found - swapped)
    return total


def differences(written: Sequence[str], heard: Sequence[str]) -> list[Difference]:
    """Where two word lists differ, by the alignment of fewest edits and then most matches."""
    found = []
    row = column = 0
    for next_row, next_column in [*_matches(written, heard), (len(written), len(heard))]:
        if (next_row, next_column) != (row, column):
            found.append(Difference(slice(row, next_row), slice(column, next_column)))
        row, column = next_row + 1, next_column + 1
    return found


def _matches(written: Sequence[str], heard: Sequence[str]) -> list[tuple[int, int]]:
    # A substitution costs a trifle more than a gap, which breaks ties in favour of matches.
    gap = len(written) + 1
    heard_array = np.array(heard, dtype=str)
    ramp = gap * np.arange(len(heard) + 1)
    costs = [ramp]
    for word in written:
        best = costs[-1] + gap
        best[1:] = np.minimum(best[1:], costs[-1][:-1] + (gap + 1) * (heard_array != word))
        costs.append(np.minimum.accumulate(best - ramp) + ramp)

    matches = []
    row, column = len(written), len(heard)
    while row and column:
        if costs[row][column] == costs[row][column - 1] + gap:
            column -= 1
        elif costs[row][column] == costs[row - 1][column] + gap:
            row -= 1
        else:
            row, column = row - 1, column - 1
            if written[row] == heard[column]:
                matches.append((row, column))
    return matches[::-1]
