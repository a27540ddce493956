"""The sources that the source-filter vocoder shapes, and the transform that it shapes them in."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from declaim.audio.blocks import multiply
from declaim.audio.stft import Spectra, hann, overlap_add, stft
from declaim.core.speech import Floats

LOWEST_HZ, HIGHEST_HZ = 50.0, 600.0
"""The range of a voice's pitch."""
FILTERS_PER_FRAME = 2
OVERLAP = 4
"""Filter frames are this many of their hops long."""
OVERLAP_GAIN = 1.5
"""What squared Hann windows add up to at that overlap."""
_NOISE_TABLE = 1 << 18


def filter_size(hop: int) -> int:
    """The FFT size of the filter frames, for a mel hop."""
    return hop // FILTERS_PER_FRAME * OVERLAP


def running_cycles(hz: Floats, hop: int, sample_rate: int) -> Floats:
    """(frames,) of pitch to (frames * hop,) of phase, gliding between the frames' centres.

    Whole turns are dropped at each centre, since in float32 their sum would jitter within seconds.
    """
    steps = np.concatenate([hz[:1], hz, hz[-1:]]).astype(np.float64) / sample_rate
    starts, slopes = steps[:-1], np.diff(steps) / hop
    within = np.stack([np.ones(hop), np.arange(1, hop + 1), np.arange(hop).cumsum()])
    turns = starts * within[1, -1] + slopes * within[2, -1]
    before = turns.cumsum() - turns - starts[0] * (hop - hop // 2)
    rows = np.stack([before % 1, starts, slopes], axis=1).astype(np.float32)
    return multiply(rows, within.astype(np.float32)).ravel()[hop - hop // 2 :][: len(hz) * hop]


def harmonics(cycles: NDArray[np.floating], periods: Floats) -> Floats:
    """Every harmonic below Nyquist, at constant power, for a phase of (frames * hop,).

    `periods` is (frames,), in samples.
    """
    count = np.maximum(np.floor(0.5 * periods - 0.5), 1)[:, None]
    half_phase = np.asarray(cycles - np.rint(cycles), np.float32).reshape(len(periods), -1)
    half_phase *= np.float32(np.pi)
    half_phase[half_phase == 0] = 1e-7
    # The Dirichlet kernel is the sum of cos(k * phase) in closed form.
    total = np.sin((2 * count + 1) * half_phase) / np.sin(half_phase) - 1
    return np.asarray(total * (0.5 / np.sqrt(count)), np.float32).ravel()


def analyse_source(source: Floats, hop: int) -> Spectra:
    """(frames * hop,) to (frames * FILTERS_PER_FRAME, bins)."""
    size = filter_size(hop)
    return stft(np.pad(source, (size - size // OVERLAP) // 2), hann(size), size // OVERLAP)


def noise_spectra(rng: np.random.Generator, count: int, hop: int) -> Spectra:
    """(count, bins) of white noise: spectra, to save a transform, cut from one table at random."""
    stretches = _noise_stretches(filter_size(hop))
    return np.asarray(stretches[rng.integers(len(stretches), size=count)])


@cache
def _noise_stretches(size: int) -> Spectra:
    parts = np.random.default_rng(0).standard_normal(_NOISE_TABLE, np.float32)
    table = (parts * np.float32(np.sqrt(size / 2))).view(np.complex64)
    return sliding_window_view(table, size // 2 + 1)


def synthesise(spectra: Spectra, hop: int) -> Floats:
    """The inverse of `analyse_source`."""
    size = filter_size(hop)
    frames = np.asarray(np.fft.irfft(spectra), np.float32)
    frames *= hann(size) / np.float32(OVERLAP_GAIN)
    margin = (size - size // OVERLAP) // 2
    return overlap_add(frames, size // OVERLAP)[margin:-margin]
