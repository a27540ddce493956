"""What every format is told, and what it tells about itself."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from declaim.speech import Floats

ENCODER = "Declaim"
SYNTHETIC = "Synthetic speech, made with Declaim"


@dataclass(frozen=True, slots=True)
class ChapterMark:
    """A chapter's place in the audio, in seconds."""

    title: str
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Encoding:
    """How to write a file. What is None is left to the format, or out of the tags."""

    sample_rate: int | None = None
    bitrate: int | None = None
    """Kilobits a second."""
    title: str | None = None
    author: str | None = None
    cover: bytes | None = None
    """A JPEG or PNG image."""
    chapters: tuple[ChapterMark, ...] = ()
