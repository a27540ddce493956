"""The source-filter vocoder's sources for a whole batch, as `audio/excitation.py` makes them."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from declaim.audio.excitation import OVERLAP, filter_size
from declaim.audio.mel import MelSpec


def free_cycles(hz: Tensor, spec: MelSpec) -> Tensor:
    """(batch, frames) of pitch to (batch, frames * hop) of phase, as it runs in speaking."""
    gliding: Tensor = functional.interpolate(hz[:, None], scale_factor=spec.hop, mode="linear")
    return (gliding[:, 0] / spec.sample_rate).cumsum(1)


def harmonic_spectra(cycles: Tensor, hz: Tensor, spec: MelSpec) -> Tensor:
    """Every harmonic below Nyquist, (batch, filter frames, bins), for a phase and its pitch."""
    count = (0.5 * spec.sample_rate / hz - 0.5).floor().clamp(min=1)[..., None]
    half_phase = math.pi * (cycles - cycles.round()).view(*hz.shape, -1)
    half_phase = torch.where(half_phase == 0, 1e-7, half_phase)
    total = ((2 * count + 1) * half_phase).sin() / half_phase.sin() - 1
    size = filter_size(spec.hop)
    margin = (size - size // OVERLAP) // 2
    source = functional.pad((total * 0.5 * count.rsqrt()).flatten(1), (margin, margin))
    spectra: Tensor = torch.fft.rfft(
        source.unfold(1, size, size // OVERLAP) * torch.hann_window(size)
    )
    return spectra


def noise_like(spectra: Tensor) -> Tensor:
    """White noise, as spectra of the same shape."""
    return torch.view_as_complex(torch.randn(*spectra.shape, 2)) * math.sqrt(spectra.shape[-1] - 1)
