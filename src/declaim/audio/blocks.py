"""Helpers for audio that arrives in blocks, of shape (samples,) or, in stereo, (samples, 2)."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from declaim.core.speech import Floats

BLOCK_SIZE = 1 << 17
"""Enough samples to hide the cost of a NumPy call, and few enough to stay in the CPU's cache."""

# A larger multiplication wakes BLAS's threads, which then spin on the cores that the voice needs.
_MOST_MULTIPLICATIONS = 1 << 18


def split(blocks: Iterable[Floats]) -> Iterator[Floats]:
    """Cut long blocks down to BLOCK_SIZE and drop empty ones, holding nothing back."""
    for block in blocks:
        for start in range(0, len(block), BLOCK_SIZE):
            yield np.asarray(block[start : start + BLOCK_SIZE], dtype=np.float32)


def regroup(blocks: Iterable[Floats], size: int = BLOCK_SIZE) -> Iterator[Floats]:
    """The same samples in blocks of exactly `size`, but for the last."""
    held: list[Floats] = []
    count = 0
    for block in split(blocks):
        held.append(block)
        count += len(block)
        if count >= size:
            joined = np.concatenate(held) if len(held) > 1 else block
            count %= size
            yield from joined[: len(joined) - count].reshape(-1, size, *block.shape[1:])
            held = [joined[-count:]] if count else []
    if count:
        yield np.concatenate(held)


def channels_of(block: Floats) -> Floats:
    """Shape (channels, samples)."""
    return np.ascontiguousarray(np.atleast_2d(block.T))


def join(blocks: Sequence[Floats]) -> Floats:
    """End to end. Beside a stereo block, a mono one sounds in both channels."""
    if any(block.ndim > 1 for block in blocks):
        blocks = [x if x.ndim > 1 else np.stack([x, x], axis=1) for x in blocks]
    return np.concatenate(blocks) if blocks else np.zeros(0, np.float32)


def silence(count: int) -> Floats:
    return np.zeros(count, np.float32)


def multiply(rows: Floats, matrix: Floats) -> Floats:
    """(n, a) @ (a, b) -> (n, b), on the calling thread alone."""
    step = max(1, _MOST_MULTIPLICATIONS // matrix.size)
    whole = len(rows) - len(rows) % step
    inner, outer = matrix.shape
    product = np.empty((len(rows), outer), np.float32)
    stacks = rows[:whole].reshape(-1, step, inner)
    np.matmul(stacks, matrix, out=product[:whole].reshape(-1, step, outer))
    np.matmul(rows[whole:], matrix, out=product[whole:])
    return product


def to_pcm16(samples: Floats) -> NDArray[np.int16]:
    """Signed 16-bit little-endian samples, clipped at full scale."""
    scaled = np.rint(samples * np.float32(32768))
    return np.asarray(np.clip(scaled, -32768, 32767, out=scaled), dtype="<i2")


@contextmanager
def in_background(depth: int) -> Iterator[Callable[[Callable[[], object]], None]]:
    """Yield a function that queues jobs for one other thread, and waits while `depth` are queued.

    A job's failure is raised here. On any failure, Ctrl-C included, the queued jobs are dropped.
    """
    queued: deque[Future[object]] = deque()
    worker = ThreadPoolExecutor(1)

    def submit(job: Callable[[], object]) -> None:
        while queued and (len(queued) >= depth or queued[0].done()):
            queued.popleft().result()
        queued.append(worker.submit(job))

    try:
        yield submit
        while queued:
            queued.popleft().result()
    finally:
        worker.shutdown(cancel_futures=True)
