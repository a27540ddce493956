"""Teaches the source-filter vocoder from recordings, with its source locked to their phase."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from declaim.audio.excitation import analyse_source, harmonics, noise_spectra
from declaim.core.speech import Floats
from declaim.models.source_filter import BEND_UNIT, Filters, SourceFilter
from declaim.training.analysis.pitch import PHASE_HOP
from declaim.training.batches import stacked
from declaim.training.crops import CachedClip, Crop
from declaim.training.hardware import mixed_precision
from declaim.training.objectives.base import VocoderObjective
from declaim.training.objectives.stft import Analysis, StftResolution

_USEFUL_EPOCHS = 18
_EDGE = 2
"""Frames at each end of a crop that are left out of the loss, for want of context."""
_BANDS_BY_FFT_SIZE = {128: 20, 512: 80, 1024: 160, 2048: 240}
_PHASE_BINS = 96
_LARGEST_BEND = 0.15


class _Crops(NamedTuple):
    mel: Tensor
    """(batch, frames, bands)"""
    hz: Tensor
    """(batch, frames), like the next three."""
    turning_hz: Tensor
    """How fast the locked phase really turns."""
    voiced: Tensor
    sounding: Tensor
    samples: Tensor
    """(batch, frames * hop)"""
    harmonics: Tensor
    """(batch, filter frames, bins), like `noise`."""
    noise: Tensor


class SourceFilterObjective(VocoderObjective[SourceFilter]):
    rate = 2e-3
    crops, frames = 16, 48

    def __init__(
        self, model: SourceFilter, recordings: Sequence[CachedClip], held_out: Sequence[CachedClip]
    ) -> None:
        super().__init__(model, recordings, held_out)
        self._resolutions = [
            StftResolution(model.spec.sample_rate, *each) for each in _BANDS_BY_FFT_SIZE.items()
        ]
        total = sum(each.frames for each in recordings)
        self.useful_batches = _USEFUL_EPOCHS * total / (self.crops * self.frames)

    def terms(
        self, model: SourceFilter, drawn: Sequence[Crop], rng: np.random.Generator
    ) -> dict[str, Tensor]:
        crops = _Crops(*stacked(self._row(crop, rng) for crop in drawn))
        with mixed_precision():
            logits, bend, filters = model(crops.mel)
        periodic = model.voiced_part(filters, crops.harmonics)
        real = self._analyse(crops.samples)
        made, remade = (
            self._analyse(periodic + model.noise_part(filters, noise))
            for noise in (crops.noise, crops.noise.roll(1, 0))
        )
        distances = [functional.l1_loss(a.mel, b.mel) for a, b in zip(real, made, strict=True)]
        cross_entropy = model.pitch.cross_entropy(logits, crops.hz)
        return {
            "spectrum": torch.stack(distances).mean(),
            "variety": -0.45 * _variety(made, remade),
            "phase": 2 * functional.l1_loss(_compressed(real[1]), _compressed(made[1])),
            "pitch": 0.2 * (cross_entropy * (0.2 + 0.8 * crops.sounding)).mean(),
            "bend": 0.3 * _bend_error(bend, model.pitch.estimate(logits.detach()), crops),
            "buzz": 0.2 * _buzz(filters, crops),
        }

    def resynthesize(self, model: SourceFilter, crop: Crop) -> Floats:
        crops = _Crops(*stacked([self._row(crop, np.random.default_rng(0))]))
        _, _, filters = model(crops.mel)
        made = model.voiced_part(filters, crops.harmonics) + model.noise_part(filters, crops.noise)
        return made[0].cpu().numpy()

    def _analyse(self, samples: Tensor) -> list[Analysis]:
        margin = _EDGE * self.model.spec.hop
        return [stft(samples[:, margin:-margin]) for stft in self._resolutions]

    def _row(self, crop: Crop, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        spec, features, frames = self.model.spec, crop.features, crop.frames
        turns = np.diff(features.phase[:: spec.hop // PHASE_HOP])[frames]
        periods = np.float32(spec.sample_rate) / features.source_hz[frames]
        source = analyse_source(harmonics(crop.cycles, periods), spec.hop)
        return (
            crop.mel,
            features.source_hz[frames],
            np.maximum(turns * spec.sample_rate / spec.hop, 1).astype(np.float32),
            features.voiced[frames],
            features.sounding[frames],
            crop.samples,
            source,
            noise_spectra(rng, len(source), spec.hop),
        )


def _variety(made: list[Analysis], remade: list[Analysis]) -> Tensor:
    """How much the upper bands differ between two draws of the noise.

    A distance alone favours steady harmonics over breath. Rewarding this as well makes it an
    energy distance (Gritsenko et al., 2020). In the lower bands that only makes a voice hoarse.
    """
    differences = []
    for one, other in zip(made, remade, strict=True):
        weights = ((torch.linspace(0, 1, one.mel.shape[-1]) - 0.4) / 0.3).clamp(0, 1)
        differences.append(((one.mel - other.mel).abs() * weights).mean())
    return torch.stack(differences).mean()


def _bend_error(bend: Tensor, hz: Tensor, crops: _Crops) -> Tensor:
    wanted = (crops.turning_hz / hz).log().clamp(-_LARGEST_BEND, _LARGEST_BEND) * crops.voiced
    errors = functional.smooth_l1_loss(bend / BEND_UNIT, wanted / BEND_UNIT, reduction="none")
    return (errors * crops.sounding).mean()


def _buzz(filters: Filters, crops: _Crops) -> Tensor:
    """The harmonics' share of the power in hissing frames, which would make "s" buzz."""
    harmonic = filters.real.square() + filters.imaginary.square()
    share = (harmonic / (harmonic + filters.noise.square() + 1e-12)).mean(-1)
    low, high = (half.amax(-1) for half in crops.mel.chunk(2, dim=-1))
    hissing = ~crops.sounding & (high > low - 0.5)
    return (share.view(*hissing.shape, -1).mean(-1) * hissing).mean()


def _compressed(analysis: Analysis) -> Tensor:
    """The low bins, where phase is heard, with the square root of their magnitude."""
    scale = (analysis.power[:, :, :_PHASE_BINS] + 1e-6).sqrt().rsqrt()
    low = torch.view_as_complex(analysis.spectra[:, :, :_PHASE_BINS].contiguous())
    return torch.view_as_real(low * scale)
