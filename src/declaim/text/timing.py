"""Durations: how tokens are laid out over frames."""

from typing import NamedTuple

import numpy as np

from declaim.core.speech import Floats, Ints
from declaim.text.tokens import END, MARKS, NO_WORD, RESUME, START, Tokens


class FrameLayout(NamedTuple):
    owners: Ints
    """(frames,): the token that each frame belongs to."""
    timing: Floats
    """(frames, 4): progress through the token, its log length, and nearness to each of its ends."""


def frame_layout(durations: Ints, frames: int) -> FrameLayout:
    """Lay out (tokens,) durations, repeating the last frame up to a length of `frames`."""
    owners = np.repeat(np.arange(len(durations)), durations)
    lengths = durations[owners]
    before = np.arange(len(owners)) - (np.cumsum(durations) - durations)[owners]
    after = lengths - 1 - before
    columns = [(before - after) / lengths, np.log(lengths) - 2, 0.6**before, 0.6**after]
    rows = np.minimum(np.arange(frames), len(owners) - 1)
    return FrameLayout(owners[rows], np.stack(columns, axis=1).astype(np.float32)[rows])


def is_phone(tokens: Tokens) -> np.typing.NDArray[np.bool_]:
    """(tokens,): those that belong to a word."""
    return np.asarray(np.array(tokens.word_indices) != NO_WORD)


def takes_time(tokens: Tokens) -> np.typing.NDArray[np.bool_]:
    """(tokens,): phones, the two ends, and marks that stand between words."""
    phones = is_phone(tokens)
    inside = np.arange(len(phones)) < np.flatnonzero(phones)[-1]
    pauses = np.isin(tokens.symbols, MARKS) & inside
    return np.asarray(phones | pauses | np.isin(tokens.symbols, (START, RESUME, END)))


def whole_frames(wanted: Floats, at_least: Ints) -> Ints:
    """Round (tokens,) frame counts so that errors do not add up, and each keeps its minimum."""
    floor = np.cumsum(at_least)
    spare = np.maximum(np.rint(np.cumsum(wanted, dtype=np.float64)).astype(np.int64) - floor, 0)
    return np.diff(np.maximum.accumulate(spare) + floor, prepend=0)


def round_up(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple
