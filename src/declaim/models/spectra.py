"""Fixed maps between pitch, mel bands and FFT bins. All work in float32, on natural logs."""

import numpy as np
import torch
from torch import Tensor, nn

from declaim.audio.mel import MelSpec, band_edges, filter_bank

_FORMANT_ORDERS = (2, 18)
"""The range of the cepstrum between the spectrum's tilt and its harmonics."""


def cepstral_basis(bands: int, start: int, stop: int) -> Tensor:
    """(bands, stop - start): the cosines of those cepstral coefficients."""
    return (torch.pi / bands * (torch.arange(bands) + 0.5).outer(torch.arange(start, stop))).cos()


def formant_lifter(bands: int, amount: float) -> Tensor:
    """(bands, bands): deepens a log spectrum's formants by that share."""
    basis = nn.functional.normalize(cepstral_basis(bands, *_FORMANT_ORDERS), dim=0)
    return torch.eye(bands) + amount * basis @ basis.T


class Envelope(nn.Module):
    """Smooths a mel across bands until its harmonics are mostly gone."""

    weights: Tensor

    def __init__(self, spec: MelSpec) -> None:
        super().__init__()
        centres = band_edges(spec)[1:-1]
        weights = np.exp(-0.5 * ((centres[:, None] - centres) / 80) ** 2)
        weights = np.where(weights > 1e-2, weights, 0)
        weights /= weights.sum(axis=0)
        self.register_buffer("weights", torch.tensor(weights).float(), persistent=False)

    def forward(self, mel: Tensor) -> Tensor:
        """(..., bands) to (..., bands)."""
        with torch.autocast(mel.device.type, enabled=False):
            return (mel.float().exp() @ self.weights).log()


class HarmonicComb(nn.Module):
    """The mel of a flat harmonic series: about zero in bands too wide to resolve the pitch."""

    hz: Tensor
    bank: Tensor

    def __init__(self, spec: MelSpec) -> None:
        super().__init__()
        bin_hz = spec.sample_rate / spec.fft_size
        bank = torch.tensor(filter_bank(spec)[: int(spec.high_hz / bin_hz) + 1])
        # The main lobe of a Hann window is close to a Gaussian of this width.
        self.lobe_hz = 0.8 * spec.sample_rate / spec.window_size
        self.register_buffer("hz", torch.arange(len(bank)) * bin_hz, persistent=False)
        self.register_buffer("bank", bank / bank.sum(0), persistent=False)

    def forward(self, log_pitch: Tensor) -> Tensor:
        """(..., 1) to (..., bands)."""
        with torch.autocast(log_pitch.device.type, enabled=False):
            pitch = log_pitch.float().exp()
            nearest = (self.hz / pitch).round().clamp(min=1) * pitch
            distance = ((self.hz - nearest) / self.lobe_hz).clamp(-6, 6)
            lobes = (-0.5 * distance * distance).exp() @ self.bank
            return (lobes * pitch / (2.5 * self.lobe_hz) + 0.02).log()
