"""The settings that an audio format takes, and the description that each gives of itself."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from declaim.core.speech import Floats

ENCODER = "Declaim"
SYNTHETIC = "Synthetic speech, made with Declaim"
ONE_CHAPTER = f"{SYNTHETIC}: one chapter of a document"

Encode = Callable[[Floats, bool], bytes]
"""Takes samples and whether they are the last, and gives the bytes that can be sent so far."""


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
    channels: int = 1
    """Those of the blocks: 1 or 2."""
    title: str | None = None
    author: str | None = None
    comment: str = SYNTHETIC
    cover: bytes | None = None
    """A JPEG or PNG image."""
    chapters: tuple[ChapterMark, ...] = ()
    threads: int = 1
    """How many encoders run side by side. Only AAC's bytes depend on it."""


@dataclass(frozen=True, slots=True)
class Lossy:
    """A lossy codec's bitrates, in kilobits a second at a given sample rate, and its decoder."""

    bitrates: Callable[[int], Sequence[int]]
    read: Callable[[Path, int], Iterator[Floats]]
    """Decodes a file that was written with the given number of channels."""
    overshoot_db: float
    """How far it may raise the true peak of half an hour of speech, at its default bitrate."""
    loss_db: float
    """How far it lowers the loudness."""


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    sample_rates: Sequence[int]
    write: Callable[[Path, Iterable[Floats], int, Encoding], None]
    """Writes blocks that are at the given rate. It may put scratch files beside the path."""
    lossy: Lossy | None = None


def cover_type(image: bytes) -> str | None:
    """The media type of an image that players show as a cover, or None for any other."""
    if image.startswith(b"\xff\xd8\xff"):
        return "image/jpeg"
    return "image/png" if image.startswith(b"\x89PNG\r\n\x1a\n") else None


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


def clock_time(seconds: float) -> str:
    """`01:02:03.450`"""
    whole, thousandths = divmod(milliseconds(seconds), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{thousandths:03}"


def storable(text: str) -> str:
    """Text without what no tag can hold: NUL, and the halves of surrogate pairs."""
    return text.replace("\0", "").encode(errors="replace").decode()
