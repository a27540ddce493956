"""What was said: samples, and the time of each word in them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from declaim.core.script import Remark, Span
from declaim.errors import UsageError

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

SLOWEST, FASTEST = 0.25, 4


def possible_speed(speed: float) -> float:
    """Speeds that multiply, such as a script's and the user's, are held to the range of one."""
    return min(max(speed, SLOWEST), FASTEST)


@dataclass(frozen=True, slots=True)
class Delivery:
    """How to say it: `speed` as a factor, `pitch` in semitones, and the seed of any randomness."""

    speed: float = 1.0
    pitch: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        if not SLOWEST <= self.speed <= FASTEST:
            raise UsageError(f"speed {self.speed:g} is out of range; choose 0.25 to 4")
        if not -12 <= self.pitch <= 12:
            raise UsageError(f"pitch {self.pitch:g} is out of range; choose -12 to 12 semitones")


@dataclass(frozen=True, slots=True)
class TimedWord:
    """A spoken word, with its start and end in seconds."""

    word: str
    start: float
    end: float
    span: Span
    speaker: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Take:
    """One phrase as a voice said it, with no pause around it and faded ends.

    It holds nothing of the phrase's place in a document, so equal phrases can share it.
    """

    samples: Floats
    """Shape (samples,)."""
    word_times: Floats
    """Shape (words, 2): start and end in seconds."""
    faults: tuple[str, ...] = ()
    """Why some word may not have been spoken; empty for a sound take."""
    retried: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Speech:
    """Mono audio and its words. Times count from the first of these samples."""

    samples: Floats
    sample_rate: int
    words: tuple[TimedWord, ...] = ()
    omitted: tuple[Remark, ...] = ()
    problems: tuple[Remark, ...] = ()

    @classmethod
    def joined(cls, pieces: Sequence["Speech"]) -> "Speech":
        starts = np.cumsum([0.0, *(piece.seconds for piece in pieces)]).tolist()
        return cls(
            np.concatenate([piece.samples for piece in pieces]),
            pieces[0].sample_rate,
            tuple(
                replace(word, start=start + word.start, end=start + word.end)
                for piece, start in zip(pieces, starts, strict=False)
                for word in piece.words
            ),
            tuple(remark for piece in pieces for remark in piece.omitted),
            tuple(remark for piece in pieces for remark in piece.problems),
        )

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.sample_rate

    def save(self, path: str | PathLike[str]) -> None:
        """Write an audio file, whole or not at all. The extension picks the format."""
        from declaim.output.encoding import write_audio

        write_audio(Path(path), [self.samples], self.sample_rate)
