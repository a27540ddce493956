"""Linear prediction: speech as an all-pole filter, and the residual that drives it."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from declaim.audio.mel import MelSpec, analysis_window, bands_to_bins, filter_bank, natural_logs
from declaim.core.speech import Floats

QUIETEST_GAIN = 5e-5
"""The level of the faintest residual: about one step of a 16-bit sample."""
_SMOOTHING_HZ = 70.0
_FFT_SIZE = 512


class Predictor(NamedTuple):
    """Within a block, x[t] = gain * residual[t] + sum of weights[k] * x[t - 1 - k]."""

    weights: NDArray[np.float64]
    """The prediction coefficients of each block, with shape (blocks, order)."""
    gains: NDArray[np.float64]
    """The level of each block's residual, with shape (blocks,)."""

    def analyse(self, samples: Floats) -> tuple[Floats, Floats]:
        """Each sample's prediction from those before it, and its gain; all (samples,)."""
        blocks, order = self.weights.shape
        past = sliding_window_view(np.pad(samples, (order, 0))[:-1], order)
        predictions = past.reshape(blocks, -1, order) @ self.weights[:, ::-1, None]
        gains = np.repeat(self.gains, len(samples) // blocks)
        return predictions.ravel().astype(np.float32), gains.astype(np.float32)

    def synthesise(self, residual: Floats) -> Floats:
        """The inverse of `analyse`. All blocks are filtered at once, and then chained."""
        blocks, order = self.weights.shape
        drive = residual.reshape(blocks, -1) * self.gains[:, None]
        size = drive.shape[1]
        # Row 0 answers the drive from rest; each other row, one sample before the block.
        responses = np.zeros((blocks, order + 1, order + size))
        responses[:, 1:, :order], responses[:, 0, order:] = np.eye(order), drive
        weights = self.weights[:, ::-1, None].copy()
        for at in range(size):
            responses[..., order + at] += (responses[..., at : at + order] @ weights)[..., 0]
        samples, before = np.empty_like(drive), np.zeros(order)
        for block, response in enumerate(responses):
            whole = response[0] + before @ response[1:]
            samples[block], before = whole[order:], whole[-order:]
        return samples.ravel().astype(np.float32)


def fixed_predictor(frames: int, emphasis: float, gain: float) -> Predictor:
    """The predictor whose residual is gain * (x[t] - emphasis * x[t - 1])."""
    return Predictor(np.full((frames, 1), emphasis), np.full(frames, 1 / gain))


def predictor_from_mel(mel: Floats, spec: MelSpec, order: int) -> Predictor:
    """The predictor that leaves speech of this mel, (frames, bands), white and of unit power."""
    per_frame = next(count for count in (4, 3, 2, 1) if spec.hop % count == 0)
    places = np.clip((np.arange(len(mel) * per_frame) + 0.5) / per_frame - 0.5, 0, len(mel) - 1)
    logs = natural_logs(mel, spec).clip(-20, 10) - np.log(filter_bank(spec).sum(axis=0))
    before, after = logs[np.floor(places).astype(int)], logs[np.ceil(places).astype(int)]
    spectra = (before + (after - before) * (places % 1)[:, None]) @ bands_to_bins(spec, _FFT_SIZE)
    power = np.exp(2 * spectra) / np.square(analysis_window(spec)).sum()
    lags = np.arange(order + 1) / spec.sample_rate
    correlation = np.fft.irfft(power)[:, : order + 1]
    correlation *= np.exp(-0.5 * (2 * np.pi * _SMOOTHING_HZ * lags) ** 2)
    correlation[:, 0] = correlation[:, 0] * (1 + 1e-5) + QUIETEST_GAIN**2
    return _levinson(correlation)


def _levinson(correlation: NDArray[np.float64]) -> Predictor:
    weights, error = np.zeros_like(correlation[:, 1:]), correlation[:, 0].copy()
    for size in range(weights.shape[1]):
        explained = (weights[:, :size] * correlation[:, size:0:-1]).sum(axis=1)
        reflection = (correlation[:, size + 1] - explained) / error
        weights[:, :size] -= reflection[:, None] * weights[:, :size][:, ::-1]
        weights[:, size] = reflection
        error *= 1 - reflection**2
    return Predictor(weights, np.sqrt(error))
