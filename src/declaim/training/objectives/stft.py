"""Spectrograms of a waveform that gradients can pass through cheaply."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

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
        spectra, power = _Transform.apply(samples, self._window)  # type: ignore[no-untyped-call]
        return Analysis(spectra, power, 0.5 * (power @ self._bank + _POWER_FLOOR).log())


class _Transform(torch.autograd.Function):
    """The STFT and its power. PyTorch's own gradient takes a complex FFT of twice the size."""

    @staticmethod
    def forward(context: Any, samples: Tensor, window: Tensor) -> tuple[Tensor, Tensor]:
        frames = samples.unfold(1, len(window), len(window) // _OVERLAP)
        spectra = torch.view_as_real(torch.fft.rfft(frames * window))
        context.save_for_backward(spectra, window)
        context.set_materialize_grads(False)
        real, imaginary = spectra.square().unbind(-1)
        return spectra, (real + imaginary).add_(_POWER_FLOOR)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        spectra, window = context.saved_tensors
        of_spectra, of_power = gradients
        total = torch.view_as_complex(spectra) * (2 * of_power)
        if of_spectra is not None:
            total += torch.view_as_complex(of_spectra.contiguous())
        total[..., :: len(window) // 2] *= 2  # The inverse counts every other bin twice.
        parts = (torch.fft.irfft(total) * (window * len(window) / 2)).chunk(_OVERLAP, dim=-1)
        summed = functional.pad(parts[0], (0, 0, 0, _OVERLAP - 1))
        for shift, part in enumerate(parts[1:], 1):
            summed[:, shift : shift + part.shape[1]] += part
        return summed.flatten(1), None
