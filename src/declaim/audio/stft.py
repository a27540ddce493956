"""Short-time Fourier transforms on NumPy."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from declaim.speech import Floats

Spectra = NDArray[np.complex64]


@cache
def hann(length: int) -> Floats:
    """The periodic Hann window."""
    return np.hanning(length + 1)[:-1].astype(np.float32)


def stft(samples: Floats, window: Floats, hop: int) -> Spectra:
    """(samples,) to (frames, bins), with no padding."""
    frames = sliding_window_view(samples, len(window))[::hop]
    return np.fft.rfft(frames * window).astype(np.complex64, copy=False)


def overlap_add(frames: Floats, hop: int) -> Floats:
    """(frames, size) to (samples,). The frame size must be a multiple of `hop`."""
    count, size = frames.shape
    overlap = size // hop
    blocks = np.zeros((count + overlap - 1, hop), np.float32)
    for part in range(overlap):
        blocks[part : part + count] += frames[:, part * hop : (part + 1) * hop]
    return blocks.reshape(-1)
