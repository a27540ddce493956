"""What every acoustic model is asked, and what it answers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from declaim.core.script import DEFAULT_LANGUAGE, Word
from declaim.core.speech import Floats, Ints
from declaim.engine.runtime import Graph
from declaim.text.tokens import Tokens

ROW_GROUP = 4
"""A batch has a multiple of this many rows. Leftover rows would take other kernels, whose rounding
would make a phrase depend on its batch."""


class Request(NamedTuple):
    """One phrase to speak. The cache's key covers its tokens, manners and every later field."""

    words: tuple[Word, ...]
    resumes: bool
    speed: float
    rng: np.random.Generator
    pitch: float = 0.0
    """In semitones."""
    speaker: Floats | None = None
    """The speaker vector; None for a model that knows one speaker."""
    language: str = DEFAULT_LANGUAGE
    gain_db: float = 0.0
    take: int = 0
    """Above 0, a model that plans its prosody varies the plan, with numbers from `rng`."""


class Decoded(NamedTuple):
    mel: Floats
    """(frames, bands)"""
    word_frames: Ints
    """(words, 2): where each word starts and ends."""
    faults: tuple[str, ...] = ()
    retried: bool = False
    semitones: Floats | float = 0.0
    """The change in pitch that is left to the vocoder: of each frame, or of all."""
    volume_db: Floats | None = None
    """(frames,): a change in the level of the samples."""
    time_map: Ints | None = None
    """(2, points): frames of the mel, and the frames to which the samples there are then moved.
    `word_frames` and `volume_db` count the latter."""


class Rendering(NamedTuple):
    """One pass of a decoder over some tokens, with its evidence."""

    tokens: Tokens
    alignment: Floats
    """(steps, tokens)"""
    stop: Floats
    """(steps,): the probability that speech has ended."""
    before: Floats
    """(frames, bands): the mel before the post-net."""
    mel: Floats
    heads: Floats | None = None
    """(heads, steps, tokens): every attention over the text, if it was asked for."""


class AcousticModel(Protocol):
    encoder: Graph
    postnet: Graph
    checked_by: str
    largest_batch: int

    def decode(self, requests: Sequence[Request]) -> Iterator[Decoded]: ...

    def inspect(self, request: Request) -> list[Rendering]: ...


def word_frames(tokens: Tokens, durations: Ints) -> Ints:
    """(words, 2), from the frames of each token."""
    edges = np.concatenate([[0], np.cumsum(durations)])
    owners = np.array(tokens.word_indices)
    spoken = np.flatnonzero(owners >= 0)
    words = np.arange(owners.max() + 1)
    first = spoken[np.searchsorted(owners[spoken], words)]
    last = spoken[np.searchsorted(owners[spoken], words, "right") - 1]
    return np.stack([edges[first], edges[last + 1]], axis=1)
