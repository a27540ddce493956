"""Creaky voice: slow, uneven glottal pulses, in which a pitch tracker finds no period.

Many speakers end their sentences so. A vocoder that took it for noise would whisper those words.
"""

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from declaim.audio.excitation import LOWEST_HZ
from declaim.core.speech import Floats

_RATE = 8000
_SHORTEST_GAP = 36
_LONGEST_GAP = 230
"""Between two pulses, in samples at `_RATE`."""
_RINGING = 80
_RINGING_SHARE = 0.15
"""A peak this near another, and with less than this share of its power, is only its ringing."""
_RISE = 7.0
"""How many times a pulse's power is that of the quiet before it."""
_QUIETEST = 0.002
"""Of the recording's mean power."""
_FEWEST_PULSES = 3

Times = NDArray[np.float64]


def find_creak(
    samples: Floats, sample_rate: int, voiced: NDArray[np.bool_], hop: int
) -> list[Times]:
    """Each run of pulses outside the `voiced` frames, as positions in `samples`."""
    narrow = soxr.resample(samples, sample_rate, _RATE)
    window = np.hanning(17)
    power = np.convolve(np.diff(narrow, prepend=0) ** 2, window, "same")
    peaks = np.flatnonzero(np.diff(np.sign(np.diff(power))) < 0) + 1
    near, wide = (
        sliding_window_view(np.pad(power, reach), 2 * reach + 1)[peaks]
        for reach in (_SHORTEST_GAP, _RINGING)
    )
    heights = power[peaks]
    peaks = peaks[
        (heights == near.max(axis=1))
        & (heights > _RISE * near[:, :_SHORTEST_GAP].min(axis=1))
        & (heights > _RINGING_SHARE * wide.max(axis=1))
        & (heights > _QUIETEST * power.mean())
    ]
    positions = peaks * (sample_rate / _RATE)
    frames = np.minimum(positions // hop, len(voiced) - 1).astype(np.int64)
    keep = ~voiced[frames] & _is_vowel_like(samples, sample_rate, hop)[frames]
    breaks = np.flatnonzero(np.diff(peaks[keep]) > _LONGEST_GAP) + 1
    return [run for run in np.split(positions[keep], breaks) if len(run) >= _FEWEST_PULSES]


def with_creak(
    hz: Floats, voiced: NDArray[np.bool_], runs: list[Times], sample_rate: int, hop: int
) -> tuple[Floats, NDArray[np.bool_]]:
    """Pitch and voicing, each (frames,), in which creak counts as voice at its pulses' rate."""
    centres = (np.arange(len(hz)) + 0.5) * hop
    octaves, sounding = np.log2(hz), voiced.copy()
    for run in runs:
        inside = ~voiced & (centres > run[0] - hop / 2) & (centres < run[-1] + hop / 2)
        rates = np.maximum(sample_rate / np.diff(run), LOWEST_HZ)
        octaves[inside] = np.interp(centres[inside], (run[1:] + run[:-1]) / 2, np.log2(rates))
        sounding |= inside
    if sounding.any():
        octaves[:] = np.interp(centres, centres[sounding], octaves[sounding])
    return np.exp2(octaves), sounding


def _is_vowel_like(samples: Floats, sample_rate: int, hop: int) -> NDArray[np.bool_]:
    """(frames,): whether most of the power lies among the first formants, unlike a hiss's."""
    frames = samples[: len(samples) // hop * hop].reshape(-1, hop)
    power = np.abs(np.fft.rfft(frames * np.hanning(hop))) ** 2
    split = round(2200 * hop / sample_rate)
    return np.asarray(power[:, :split].sum(axis=1) > 1.5 * power[:, split:].sum(axis=1))
