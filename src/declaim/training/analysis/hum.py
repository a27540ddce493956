"""Mains hum: finding its steady tones in a recording, and taking them out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from declaim.audio.resampling import resample
from declaim.core.speech import Floats

MAINS_HZ = (50, 60)
HARMONICS = 20
_DRIFTS = 1 + np.linspace(-0.005, 0.005, 41)
"""How far the mains, or a recorder's clock, may be from its nominal rate."""
_RATE = 3000
_FFT_SECONDS = 32
_BESIDE_HZ = np.r_[-9:-1.4:0.25, 1.5:9:0.25]
_NOTCH_SECONDS = 1.0


class Tones(NamedTuple):
    """The harmonics of the frequency, near a mains frequency, at which they stand out most."""

    hz: float
    power: NDArray[np.float64]
    """(HARMONICS,), relative to the whole recording's."""
    prominence: NDArray[np.float64]
    """(HARMONICS,): each one's power over the power just beside it."""


def find_tones(samples: Floats, sample_rate: int, mains: int) -> Tones:
    """Each moment is weighted by how quiet it is. Speech then all but cancels, and hum stays."""
    low, size = resample(samples[: _FFT_SECONDS * sample_rate], sample_rate, _RATE), _RATE // 50
    blocks = np.pad(low, (0, -len(low) % size + 8 * size * (len(low) < 8 * size))).reshape(-1, size)
    power = np.convolve(np.square(blocks, dtype=np.float64).mean(axis=1), np.hanning(7) / 3, "same")
    weights = np.repeat(_quietness(power), size) * np.hanning(blocks.size) ** 0.25
    spectrum = np.abs(np.fft.rfft(blocks.ravel() * weights, _FFT_SECONDS * _RATE)) ** 2
    spectrum *= 2 / (weights.sum() ** 2 * power.mean() + 1e-30)

    def at(hz: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(spectrum[np.rint(hz * _FFT_SECONDS).astype(int)])

    candidates = np.outer(mains * _DRIFTS, np.arange(1, HARMONICS + 1))
    prominence = at(candidates) / (at(candidates[..., None] + _BESIDE_HZ).mean(axis=-1) + 1e-30)
    best = int(np.log1p(prominence / 4).sum(axis=1).argmax())
    return Tones(float(candidates[best, 0]), at(candidates[best]), prominence[best])


def without_hum(samples: Floats, sample_rate: int, tones: Sequence[float]) -> Floats:
    """Subtract from (samples,) what is steady at each of `tones`, in Hz.

    Each tone's level and phase are followed through the recording, mostly by its quiet moments.
    Unlike a filter, that does not ring at the ends, nor take much from a voice at the same pitch.
    """
    size = sample_rate // 200
    count = len(samples) // size
    if not tones or count < 2:
        return samples
    times, centres = np.arange(len(samples)), (np.arange(count) + 0.5) * size
    window = np.hanning(round(2 * _NOTCH_SECONDS * 200) + 1)

    def by_block(values: NDArray[np.inexact]) -> NDArray[np.inexact]:
        return np.asarray(values[: count * size].reshape(count, size).mean(axis=1))

    def smoothed(values: NDArray[np.inexact], kernel: NDArray[np.float64]) -> NDArray[np.inexact]:
        return np.convolve(values, kernel)[len(kernel) // 2 :][:count]

    rest = samples.astype(np.float64)
    for _ in range(2):  # With most of the hum gone, the quiet moments stand out better.
        weights = _quietness(np.abs(smoothed(by_block(rest**2), np.hanning(25))))
        for hz in tones:
            carrier = np.exp(2j * np.pi * hz / sample_rate * times)
            found = smoothed(weights * by_block(rest * carrier.conj()), window)
            rest -= (
                2 * (np.interp(times, centres, found / smoothed(weights, window)) * carrier).real
            )
    return rest.astype(np.float32)


def _quietness(power: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(1 / (1 + power / (np.percentile(power, 20) + 1e-3 * power.mean() + 1e-30)))
