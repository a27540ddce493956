"""A look-ahead limiter of true peaks: those of the waveform between the samples, too.

The gain is worked out once a frame, from a short stretch of input on either side and nothing else,
so the result does not depend on how the stream is cut. Audio far from any peak is left as it is.
"""

import math
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from declaim.audio.blocks import channels_of, join, multiply, silence, split
from declaim.audio.filters import Cascade, biquad
from declaim.core.speech import Floats

_FRAME = 32
_REACH = 16
"""Samples on each side from which a point between two of them is interpolated."""
_OVERSAMPLING = 8
_NEAR_CEILING = 0.5
"""Between samples under this share of the ceiling, only a contrived signal could pass it."""
_RAMP_SECONDS = 0.008
_HOLD_SECONDS = 0.007
"""Bridges the pulses of a deep voice, so that the gain does not flutter at its pitch."""
_DISPERSED_HERTZ = (300, 450, 650, 900, 1300, 2000)


def limit(blocks: Iterable[Floats], sample_rate: int, ceiling_db: float) -> Iterator[Floats]:
    """Keep true peaks under `ceiling_db`, with no change of length or timing.

    Each block comes out as soon as it goes in, but for the 20 ms or so of look-ahead.
    """
    limiter = _Limiter(sample_rate, ceiling_db)
    margin = limiter.margin * _FRAME
    held = silence(margin)
    for block in split(blocks):
        held = join([held, block])
        ready = len(held) // _FRAME * _FRAME - 2 * margin
        if ready > 0:
            yield limiter.apply(held[: ready + 2 * margin])
            held = held[ready:]
    if rest := len(held) - margin:
        yield limiter.apply(join([held, silence(margin + -rest % _FRAME)]))[:rest]


def limit_clip(samples: Floats, sample_rate: int, ceiling_db: float) -> Floats:
    return join(list(limit([samples], sample_rate, ceiling_db)))


def disperse(blocks: Iterable[Floats], sample_rate: int) -> Iterator[Floats]:
    """Lower the peaks of a pulse-like voice, and leave its spectrum and its loudness as they are.

    Where every period peaks alike, a limiter can only turn the whole vowel down. All-pass filters
    spread each pulse over a few milliseconds instead.
    """
    sections = [biquad(hertz, 1.5, sample_rate, (1, -1, 1)) for hertz in _DISPERSED_HERTZ]
    return Cascade(sections).stream(blocks)


class PeakMeter:
    """The highest true peak of a stream, in dB; `floor_db` if none is higher."""

    def __init__(self, floor_db: float) -> None:
        self._peak = 10 ** (floor_db / 20)
        self._held = silence(2 * _FRAME)

    def add(self, block: Floats) -> None:
        for piece in split([block]):
            held = join([self._held, piece])
            whole = len(held) // _FRAME * _FRAME
            self._peak = max(self._peak, float(_frame_peaks(held[:whole], self._peak).max()))
            self._held = held[whole - 2 * _FRAME :]

    @property
    def db(self) -> float:
        tail = join([self._held, silence(2 * _FRAME + -len(self._held) % _FRAME)])
        return 20 * math.log10(max(self._peak, _frame_peaks(tail, self._peak).max()))


class _Limiter:
    def __init__(self, sample_rate: int, ceiling_db: float) -> None:
        self._ceiling = 10 ** (ceiling_db / 20)
        self._half_ramp = math.ceil(_RAMP_SECONDS / 2 * sample_rate / _FRAME)
        self._hold = math.ceil(_HOLD_SECONDS * sample_rate / _FRAME)
        ramp = np.hanning(2 * self._half_ramp + 3)[1:-1]
        self._ramp = ramp / ramp.sum()
        self.margin = 2 * self._half_ramp + self._hold + 3
        """Frames of context that `apply` needs on each side."""

    def apply(self, samples: Floats) -> Floats:
        """Limit a whole number of frames, all channels alike, and leave out the margins."""
        inner = slice(self.margin, -self.margin)
        kept = samples[self.margin * _FRAME : -self.margin * _FRAME]
        peaks = _frame_peaks(samples, self._ceiling)
        if peaks.max() <= self._ceiling:
            return kept.copy()
        cuts: Floats = np.asarray(1 - self._ceiling / np.maximum(peaks, self._ceiling), np.float32)
        # Widened before it is smoothed, a cut is at its full depth on both edges of its frame.
        cuts = _widen(cuts, self._half_ramp, self._half_ramp + 1 + self._hold)
        gains = (1 - np.convolve(cuts, self._ramp, "same")).astype(np.float32)
        starts, slopes = gains[inner], np.diff(gains, append=gains[-1])[inner]
        lines = np.stack([np.ones(_FRAME), np.arange(_FRAME) / _FRAME]).astype(np.float32)
        return (kept.T * multiply(np.stack([starts, slopes], axis=1), lines).ravel()).T


def _widen(values: Floats, before: int, after: int) -> Floats:
    """Spread each value over the places before and after it; the largest wins."""
    wide = np.concatenate([np.zeros(after, np.float32), values, np.zeros(before, np.float32)])
    covered = 1
    while step := min(covered, before + after + 1 - covered):
        wide = np.maximum(wide[step:], wide[:-step])
        covered += step
    return wide


def _frame_peaks(samples: Floats, ceiling: float) -> Floats:
    """Shape (frames,): the true peak of each inner frame that comes near the ceiling, else 0."""
    if samples.ndim > 1:
        return np.asarray(np.max([_frame_peaks(x, ceiling) for x in channels_of(samples)], axis=0))
    loud = (np.abs(samples) > _NEAR_CEILING * ceiling).view(np.uint64)
    loud[:-1] |= loud[1:] & np.uint64(0xFF)  # A peak may lie just before the next frame's sample.
    near: NDArray[np.uint64] = loud[0::4] | loud[1::4] | loud[2::4] | loud[3::4]
    chosen = np.flatnonzero(near[1:-1]) + 1
    windows = sliding_window_view(samples, _FRAME + 2 * _REACH)[chosen * _FRAME - _REACH]
    points = multiply(windows, _interpolation())
    peaks = np.zeros(len(near), np.float32)
    peaks[chosen] = np.abs(points, out=points).max(axis=1)
    return peaks


@cache
def _interpolation() -> Floats:
    """Shape (frame and its reach, oversampled frame): a Kaiser-windowed sinc."""
    times = np.arange(_FRAME * _OVERSAMPLING) / _OVERSAMPLING
    distance = np.arange(-_REACH, _FRAME + _REACH)[:, None] - times
    inside = np.maximum(1 - (distance / _REACH) ** 2, 0)
    window = np.i0(7 * np.sqrt(inside)) / np.i0(7) * (inside > 0)
    return np.asarray(np.sinc(distance) * window, dtype=np.float32)
