"""The sources that the source-filter vocoder shapes, and the transform that it shapes them in."""

import numpy as np
from numpy.typing import NDArray

from declaim.audio.stft import Spectra, hann, overlap_add, stft
from declaim.speech import Floats

FILTERS_PER_FRAME = 2
OVERLAP = 4
"""Filter frames are this many of their hops long."""
OVERLAP_GAIN = 1.5
"""What squared Hann windows add up to at that overlap."""


def filter_size(hop: int) -> int:
    """The FFT size of the filter frames, for a mel hop."""
    return hop // FILTERS_PER_FRAME * OVERLAP


def harmonics(cycles: NDArray[np.float64], periods: Floats) -> Floats:
    """Every harmonic below Nyquist, at constant power. `periods` is in samples; all (samples,)."""
    count = np.maximum(np.floor(0.5 * periods - 0.5), 1)
    half_phase = (cycles - np.rint(cycles)).astype(np.float32) * np.float32(np.pi)
    half_phase[half_phase == 0] = 1e-7
    # The Dirichlet kernel is the sum of cos(k * phase) in closed form.
    total = np.sin((2 * count + 1) * half_phase) / (2 * np.sin(half_phase)) - 0.5
    return np.asarray(total / np.sqrt(count), np.float32)


def analyse_source(source: Floats, hop: int) -> Spectra:
    """(frames * hop,) to (frames * FILTERS_PER_FRAME, bins)."""
    size = filter_size(hop)
    return stft(np.pad(source, (size - size // OVERLAP) // 2), hann(size), size // OVERLAP)


def noise_spectra(rng: np.random.Generator, count: int, hop: int) -> Spectra:
    """(count, bins) of white noise, drawn as spectra to save a transform."""
    size = filter_size(hop)
    parts = rng.standard_normal((count, size + 2), np.float32) * np.float32(np.sqrt(size / 2))
    return parts.view(np.complex64)


def synthesise(spectra: Spectra, hop: int) -> Floats:
    """The inverse of `analyse_source`."""
    size = filter_size(hop)
    frames = np.fft.irfft(spectra) * (hann(size) / np.float32(OVERLAP_GAIN))
    margin = (size - size // OVERLAP) // 2
    return overlap_add(frames, size // OVERLAP)[margin:-margin]
