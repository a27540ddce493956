"""Recursive filters that run fast in NumPy."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from declaim.audio.blocks import channels_of, join, multiply, regroup
from declaim.core.speech import Floats

Doubles = NDArray[np.float64]
Biquad = tuple[Doubles, Doubles]
"""The numerator's and the denominator's three coefficients; the latter start with 1."""

_ROW = 32


def biquad(hertz: float, q: float, sample_rate: int, gains: tuple[float, float, float]) -> Biquad:
    """A second-order section with the given gains far below, at and far above its frequency."""
    k = math.tan(math.pi * hertz / sample_rate)
    bilinear = np.array([[1, 2, 1], [1, 0, -1], [1, -2, 1]]) * np.array([[k * k], [k / q], [1]])
    poles = bilinear.sum(axis=0)
    return np.array(gains) @ bilinear / poles[0], poles / poles[0]


class Cascade:
    """Biquads in series, run on rows of samples as matrix multiplications.

    A row's output is linear in its samples and in the state at its start, and so is the state at
    its end. Those states follow from each other by a scan that doubles its reach at each step.
    """

    def __init__(self, biquads: list[Biquad]) -> None:
        basis = np.eye(_ROW + 2 * len(biquads))
        signal, state = basis[:, :_ROW].copy(), basis[:, _ROW:].copy()
        for index, (b, a) in enumerate(biquads):
            first, second = state[:, 2 * index], state[:, 2 * index + 1]
            for column in signal.T:
                output = b[0] * column + first
                first[:] = b[1] * column - a[1] * output + second
                second[:] = b[2] * column - a[2] * output
                column[:] = output
        self._samples_to_output = signal[:_ROW].astype(np.float32)
        self._state_to_output = signal[_ROW:].astype(np.float32)
        self._samples_to_state = state[:_ROW].astype(np.float32)
        self._leaps: list[Floats] = []
        leap = state[_ROW:]
        while np.abs(leap).max() > 1e-7:
            self._leaps.append(leap.astype(np.float32))
            leap = leap @ leap

    def __call__(self, samples: Floats) -> Floats:
        """Filter each channel, starting from rest."""
        if samples.ndim > 1:
            return np.stack([self(channel) for channel in channels_of(samples)], axis=1)
        rows = np.append(samples, np.zeros(-len(samples) % _ROW, np.float32)).reshape(-1, _ROW)
        states = multiply(rows, self._samples_to_state)
        for step, leap in enumerate(self._leaps):
            states[1 << step :] += multiply(states[: -(1 << step)], leap)
        output = multiply(rows, self._samples_to_output)
        output[1:] += multiply(states[:-1], self._state_to_output)
        return output.ravel()[: len(samples)]

    def stream(self, blocks: Iterable[Floats]) -> Iterator[Floats]:
        """Filter a stream. The input that the filter still remembers stands in for its state."""
        memory = np.zeros(_ROW << len(self._leaps), np.float32)
        for block in regroup(blocks):
            samples = join([memory, block])
            yield self(samples)[len(memory) :]
            memory = samples[len(block) :]
