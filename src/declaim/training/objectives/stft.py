"""The spectrograms that a multi-resolution STFT loss compares."""

from typing import NamedTuple

import torch
from torch import Tensor

from declaim.audio.mel import MelSpec, filter_bank

_POWER_FLOOR = 1e-9
_OVERLAP = 4


class Analysis(NamedTuple):
    spectra: Tensor
    """(batch, frames, bins, 2)"""
    power: Tensor
    """(batch, frames, bins)"""
    mel: Tensor
    """(batch, frames, bands), in natural logs."""


class StftResolution:
    """One window length of a multi-resolution STFT loss, over the full band."""

    def __init__(self, sample_rate: int, size: int, bands: int) -> None:
        window = torch.hann_window(size)
        self._window = window / window.norm()
        spec = MelSpec(sample_rate, size, bands=bands, high_hz=sample_rate / 2)
        bank = torch.tensor(filter_bank(spec))
        self._bank = bank / bank.sum(0).clamp(min=1e-9)

    def __call__(self, samples: Tensor) -> Analysis:
        """`samples` is (batch, length), a whole number of quarter windows."""
        frames = samples.unfold(1, len(self._window), len(self._window) // _OVERLAP)
        spectra = torch.view_as_real(torch.fft.rfft(frames * self._window))
        real, imaginary = spectra.square().unbind(-1)  # Quicker than a sum over so short an axis.
        power = real + imaginary + _POWER_FLOOR
        return Analysis(spectra, power, 0.5 * (power @ self._bank + _POWER_FLOOR).log())
