"""What was said: samples, and the time of each word in them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from declaim.core.script import Phrase, Span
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

    def delayed(self, seconds: float) -> "TimedWord":
        return TimedWord(
            self.word, self.start + seconds, self.end + seconds, self.span, self.speaker
        )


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

    def timed_words(self, phrase: Phrase, start: float = 0.0) -> list[TimedWord]:
        """The phrase's words with their times, if the take begins at `start`."""
        return [
            TimedWord(word.word, start + begin, start + end, word.span, phrase.speaker)
            for word, (begin, end) in zip(phrase.words, self.word_times.tolist(), strict=True)
        ]
