"""Short-time Fourier transforms on NumPy."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from declaim.core.speech import Floats

Spectra = NDArray[np.complex64]


@cache
def hann(length: int) -> Floats:
    """The periodic Hann window."""
    return np.hanning(length + 1)[:-1].astype(np.float32)


def stft(samples: Floats, window: Floats, hop: int) -> Spectra:
    """(samples,) to (frames, bins), with no padding."""
    frames = sliding_window_view(samples, len(window))[::hop]
    # NumPy keeps to single precision only when it has to scale the result.
    scaled = frames * (window * np.float32(len(window)))
    return np.fft.rfft(scaled, norm="forward").astype(np.complex64, copy=False)


def overlap_add(frames: Floats, hop: int) -> Floats:
    """(frames, size) to (samples,), a whole number of hops."""
    count, size = frames.shape
    overlap = -(-size // hop)
    blocks = np.zeros((count + overlap - 1, hop), np.float32)
    for part in range(overlap):
        piece = frames[:, part * hop : (part + 1) * hop]
        blocks[part : part + count, : piece.shape[1]] += piece
    return blocks.reshape(-1)


def istft(spectra: Spectra, window: Floats, hop: int) -> Floats:
    """The samples whose `stft` is nearest to (frames, bins)."""
    frames = np.asarray(np.fft.irfft(spectra, len(window)) * window, np.float32)
    weight = overlap_add(np.broadcast_to(window * window, frames.shape), hop)
    return np.asarray(overlap_add(frames, hop) / np.maximum(weight, 1e-2 * weight.max()))
