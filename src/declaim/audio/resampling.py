"""Changing the sample rate of audio."""

from collections.abc import Iterable, Iterator

import numpy as np

from declaim.core.speech import Floats


def resample(samples: Floats, from_rate: int, to_rate: int) -> Floats:
    """Resample a whole clip."""
    samples = np.ascontiguousarray(samples, dtype=np.float32)
    if from_rate == to_rate:
        return samples
    import soxr

    return np.asarray(soxr.resample(samples, from_rate, to_rate))


def resample_blocks(
    blocks: Iterable[Floats], from_rate: int, to_rate: int, channels: int = 1
) -> Iterator[Floats]:
    """Resample a stream, with no seams between its blocks."""
    if from_rate == to_rate:
        yield from blocks
        return
    import soxr

    stream = soxr.ResampleStream(from_rate, to_rate, channels)
    for block in blocks:
        yield stream.resample_chunk(np.ascontiguousarray(block, dtype=np.float32))
    yield stream.resample_chunk(
        np.zeros((0, channels) if channels > 1 else 0, np.float32), last=True
    )
