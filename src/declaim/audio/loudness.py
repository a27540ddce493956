"""Integrated loudness by ITU-R BS.1770-4, for mono or stereo, in constant memory."""

import math
from functools import cache

import numpy as np

from declaim.audio.blocks import BLOCK_SIZE, join, split
from declaim.audio.filters import Cascade, Doubles, biquad
from declaim.core.speech import Floats

_OFFSET = -0.691
_ABSOLUTE_GATE = -70.0
_RELATIVE_GATE = -10.0
_HOPS_A_WINDOW = 4
_BINS_A_DECIBEL = 100
_BINS = 100 * _BINS_A_DECIBEL


def loudness(samples: Floats, sample_rate: int) -> float:
    """The loudness of a clip in LUFS; minus infinity for silence."""
    meter = LoudnessMeter(sample_rate)
    meter.add(samples)
    return meter.lufs


class LoudnessMeter:
    """Measures blocks of any size. Windows of 400 ms are tallied by level, and gated at the end."""

    def __init__(self, sample_rate: int) -> None:
        self._filter = _k_weighting(sample_rate)
        self._hop = sample_rate // 10
        # The filter forgets within a hop, so the last hop of input stands in for its state.
        self._pending = [np.zeros(self._hop, np.float32)]
        self._waiting = 0
        self._last_hops: Doubles = np.zeros(0)
        self._counts = np.zeros(_BINS)
        self._powers = np.zeros(_BINS)

    def add(self, block: Floats) -> None:
        for piece in split([block]):
            self._pending.append(piece.copy())
            self._waiting += len(piece)
            if self._waiting >= BLOCK_SIZE // 2:
                self._tally()

    @property
    def lufs(self) -> float:
        """Minus infinity for silence. Audio shorter than one window is measured ungated."""
        self._tally()
        if not self._counts.any():
            return self._ungated()
        gate = _level(self._powers.sum() / self._counts.sum()) + _RELATIVE_GATE
        first = max(0, round((gate - _ABSOLUTE_GATE) * _BINS_A_DECIBEL))
        return _level(self._powers[first:].sum() / self._counts[first:].sum())

    def _ungated(self) -> float:
        rest = self._filter(join(self._pending))[self._hop :]
        energy = self._last_hops.sum() * self._hop + float(np.square(rest).sum())
        level = _level(energy / max(1, len(self._last_hops) * self._hop + len(rest)))
        return level if level > _ABSOLUTE_GATE else -math.inf

    def _tally(self) -> None:
        count, self._waiting = divmod(self._waiting, self._hop)
        if not count:
            return
        samples = join(self._pending)
        self._pending = [samples[count * self._hop :]]
        hops = self._filter(samples)[self._hop : (count + 1) * self._hop].reshape(count, -1)
        powers = np.append(self._last_hops, np.einsum("ij,ij->i", hops, hops) / self._hop)
        self._last_hops = powers[1 - _HOPS_A_WINDOW :]
        if len(powers) < _HOPS_A_WINDOW:
            return
        windows = np.convolve(powers, np.full(_HOPS_A_WINDOW, 1 / _HOPS_A_WINDOW), "valid")
        windows = windows[windows > 10 ** ((_ABSOLUTE_GATE - _OFFSET) / 10)]
        above_gate = 10 * np.log10(windows) + _OFFSET - _ABSOLUTE_GATE
        bins = np.minimum(above_gate * _BINS_A_DECIBEL, _BINS - 1).astype(int)
        np.add.at(self._counts, bins, 1.0)
        np.add.at(self._powers, bins, windows)


def _level(power: float) -> float:
    return _OFFSET + 10 * math.log10(power) if power > 0 else -math.inf


@cache
def _k_weighting(sample_rate: int) -> Cascade:
    """The standard's shelf and high-pass filters, from the analogue prototypes of its tables."""
    high = 10 ** (3.999843854 / 20)
    shelf = biquad(1681.974451, 0.707175237, sample_rate, (1, high**0.499666774, high))
    zeros, poles = biquad(38.135470876, 0.500327037, sample_rate, (0, 0, 1))
    return Cascade([shelf, (zeros / zeros[0], poles)])
