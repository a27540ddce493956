"""Teaches the source-filter vocoder from recordings, with its source locked to their phase."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.audio.mel import MelSpec
from declaim.core.speech import Floats
from declaim.models.discriminators import SpectrumDiscriminator
from declaim.models.hifigan.discriminators import PeriodDiscriminator
from declaim.models.source_filter import BEND_UNIT, Filters, SourceFilter
from declaim.training.batches import columns, stacked
from declaim.training.crops import Crop
from declaim.training.hardware import mixed_precision
from declaim.training.objectives.adversarial import feature_distance, least_squares, ramp
from declaim.training.objectives.base import Losses, VocoderObjective
from declaim.training.objectives.source import free_cycles, harmonic_spectra, noise_like
from declaim.training.objectives.stft import Analysis, StftResolution
from declaim.training.prefetch import Prefetcher

_USEFUL_EPOCHS = 18
_EDGE = 2
"""Frames at each end of a crop that are left out of the loss, for want of context."""
_BANDS_BY_FFT_SIZE = {128: 20, 512: 80, 1024: 160, 2048: 240}
_PHASE_BINS = 96
_LARGEST_BEND = 0.15
_PERIODS = (2, 3, 5, 7, 11)
_DISCRIMINATED_RESOLUTIONS = (0, 1, 3)


class _Pass(NamedTuple):
    terms: dict[str, Tensor]
    samples: Tensor
    """The real rows and then the generated ones, (2 * batch, length)."""
    real: list[Analysis]
    made: list[Analysis]


class SourceFilterObjective(VocoderObjective[SourceFilter]):
    rate = 2e-3
    crops, frames = 16, 48

    def __post_init__(self) -> None:
        super().__post_init__()
        rate = self.model.spec.sample_rate
        self._resolutions = [StftResolution(rate, *each) for each in _BANDS_BY_FFT_SIZE.items()]
        self._batches = Prefetcher(self._arrays)
        total = sum(each.frames for each in self.recordings)
        self.useful_batches = _USEFUL_EPOCHS * total / (self.batch_size * self.frames)

    def losses(self, draw: int, rng: np.random.Generator, progress: float) -> Losses:
        crops = Crop(*self._batches.take(draw))
        return Losses(self._run(self.model, crops, self.batch_size).terms)

    def terms(
        self, model: SourceFilter, drawn: Sequence[Crop[np.ndarray]], rng: np.random.Generator
    ) -> dict[str, Tensor]:
        return self._run(model, Crop(*stacked(drawn)), len(drawn)).terms

    def resynthesize(self, model: SourceFilter, crop: Crop[np.ndarray]) -> Floats:
        crops = Crop(*stacked([crop]))
        _, _, filters = model(crops.mel)
        source = harmonic_spectra(crops.cycles, crops.hz, model.spec)
        made = model.voiced_part(filters, source) + model.noise_part(filters, noise_like(source))
        return made[0].cpu().numpy()

    def _run(self, model: SourceFilter, crops: Crop[Tensor], locked: int) -> _Pass:
        """The first `locked` crops follow the recording's phase. The rest run free."""
        with mixed_precision():
            logits, bend, filters = model(crops.mel)
        hz = model.pitch.estimate(logits.detach())
        free_hz = (hz * bend.detach().exp())[locked:]
        cycles = crops.cycles[:locked]
        if len(free_hz):
            cycles = torch.cat([cycles, free_cycles(free_hz, model.spec)])
        source = harmonic_spectra(cycles, torch.cat([crops.hz[:locked], free_hz]), model.spec)
        periodic, margin = model.voiced_part(filters, source), _EDGE * model.spec.hop
        versions = [periodic + model.noise_part(filters, noise_like(source)) for _ in range(2)]
        samples = [each[:, margin:-margin] for each in (crops.samples, *versions)]
        real, made, remade = ([stft(each) for stft in self._resolutions] for each in samples)
        distances = [functional.l1_loss(a.mel, b.mel) for a, b in zip(real, made, strict=True)]
        real_low, made_low = (_compressed(each[1])[:locked] for each in (real, made))
        terms = {
            "spectrum": torch.stack(distances).mean(),
            "variety": -0.45 * _variety(made, remade),
            "phase": 2 * functional.l1_loss(real_low, made_low),
            "pitch": 0.2 * model.pitch.loss(logits, crops.hz, crops.sounding),
            "bend": 0.3 * _bend_error(bend, hz, crops, model.spec),
            "buzz": 0.2 * _buzz(filters, crops),
        }
        return _Pass(terms, torch.cat(samples[:2]), real, made)

    def _arrays(self, draw: int) -> list[np.ndarray]:
        return columns(self.cropper.draw(self.batch_size, np.random.default_rng(draw)))


class AdversarialSourceFilterObjective(SourceFilterObjective):
    """Adds discriminators of periods and of spectra, which cost several times the vocoder itself.

    Half of the crops run free, so that the discriminators judge what a listener will hear.
    Features are matched only on the other half, whose pulses fall where the recording's do.
    """

    rate = 1.2e-3
    discriminator_rate = 5e-4
    settled_from = 0.95
    adversarial_weight, feature_weight = 0.025, 0.05

    def __post_init__(self) -> None:
        super().__post_init__()
        self._of_periods = [PeriodDiscriminator(period, narrowing=2) for period in _PERIODS]
        self._of_spectra = {index: SpectrumDiscriminator() for index in _DISCRIMINATED_RESOLUTIONS}
        self.discriminator = nn.ModuleList([*self._of_periods, *self._of_spectra.values()])

    def losses(self, draw: int, rng: np.random.Generator, progress: float) -> Losses:
        locked = self.batch_size // 2
        terms, samples, real, made = self._run(self.model, Crop(*self._batches.take(draw)), locked)
        with mixed_precision():
            outputs = [each(samples) for each in self._of_periods]
            for index, each in self._of_spectra.items():
                spectra, power, _ = map(torch.cat, zip(real[index], made[index], strict=True))
                outputs.append(each(spectra, power))
        adversarial, discriminator = least_squares([layers[-1] for layers in outputs])
        weight = ramp(progress, 0.02)
        terms["adversarial"] = weight * self.adversarial_weight * adversarial
        terms["features"] = weight * self.feature_weight * feature_distance(outputs, locked)
        return Losses(terms, discriminator)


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


def _bend_error(bend: Tensor, hz: Tensor, crops: Crop[Tensor], spec: MelSpec) -> Tensor:
    turning_hz = (crops.turns / spec.frame_seconds).clamp(min=1)
    wanted = (turning_hz / hz).log().clamp(-_LARGEST_BEND, _LARGEST_BEND) * crops.voiced
    errors = functional.smooth_l1_loss(bend / BEND_UNIT, wanted / BEND_UNIT, reduction="none")
    return (errors * crops.sounding).mean()


def _buzz(filters: Filters, crops: Crop[Tensor]) -> Tensor:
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
