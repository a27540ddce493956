"""Encodes a stream on several threads, as stretches that meet in its pauses.

In silence a codec has nothing to remember, so the frames of separate encoders join without a seam.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from declaim.audio.blocks import BLOCK_SIZE, regroup
from declaim.core.speech import Floats

_SHORTEST_SECONDS = 30
_SILENT_FRAMES = 4
"""On each side of a cut: more than a codec's delay and its window."""
_SILENCE = 1e-5
"""Less than half a step of 16 bits. Resampled silence is not exactly zero."""


class Stretch(NamedTuple):
    file: BinaryIO
    samples: int
    frames: int | None
    """The number of frames before the encoder's padding; None for the last, which is kept whole."""


def encoded_stretches(
    path: Path,
    blocks: Iterable[Floats],
    sample_rate: int,
    frame: int,
    encoder: Callable[[Path], AbstractContextManager[Callable[[Floats], None]]],
    threads: int,
) -> closing[Generator[Stretch, None, None]]:
    """In order, each a scratch file beside `path`. `frame` is the codec's, in samples.

    `encoder` opens a file, and yields a function that queues a block for another thread.
    """

    def stretches() -> Generator[Stretch, None, None]:
        under_way: deque[tuple[ExitStack, Path, int]] = deque()
        with ExitStack() as encoders:
            for number, pieces in cut_at_pauses(blocks, sample_rate, frame):
                if len(under_way) > threads:  # One more is at hand when a core comes free.
                    yield from finished(*under_way.popleft(), is_last=False)
                scratch, size = path.with_name(f"stretch-{number}"), 0
                held = encoders.enter_context(ExitStack())
                write = held.enter_context(encoder(scratch))
                for piece in pieces:
                    write(piece)
                    size += len(piece)
                under_way.append((held, scratch, size))
            while under_way:
                yield from finished(*under_way.popleft(), is_last=not under_way)

    def finished(held: ExitStack, scratch: Path, size: int, is_last: bool) -> Iterator[Stretch]:
        held.close()
        with scratch.open("rb") as file:
            yield Stretch(file, size, None if is_last else size // frame)
        scratch.unlink()

    return closing(stretches())


def cut_at_pauses(
    blocks: Iterable[Floats], sample_rate: int, frame: int
) -> Iterator[tuple[int, Iterator[Floats]]]:
    """Each stretch's number and samples. All but the last are a whole number of frames."""
    for number, pieces in groupby(_numbered(blocks, sample_rate, frame), itemgetter(0)):
        yield number, map(itemgetter(1), pieces)


def _numbered(
    blocks: Iterable[Floats], sample_rate: int, frame: int
) -> Iterator[tuple[int, Floats]]:
    """Pieces of the stream, each with the number of its stretch."""
    number = length = 0
    for block in regroup(blocks, BLOCK_SIZE // frame * frame):
        if length >= _SHORTEST_SECONDS * sample_rate and (cut := _pause_in(block, frame)):
            yield number, block[:cut]
            number, length, block = number + 1, 0, block[cut:]
        yield number, block
        length += len(block)


def _pause_in(block: Floats, frame: int) -> int:
    """Where a frame starts with enough silence on both sides; 0 if none does."""
    whole = np.abs(block[: len(block) // frame * frame])
    peaks = whole.reshape(-1, frame * block.size // len(block)).max(axis=1)
    start = (peaks < _SILENCE).tobytes().find(b"\1" * 2 * _SILENT_FRAMES)
    return (start + _SILENT_FRAMES) * frame if start >= 0 else 0
