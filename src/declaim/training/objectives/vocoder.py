"""Teaches the source-filter vocoder from recordings, with its source locked to their phase."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.audio.excitation import analyse_source, harmonics, noise_spectra
from declaim.audio.pitch import PHASE_HOP
from declaim.errors import TrainingError
from declaim.models.source_filter import BEND_UNIT, Filters, SourceFilter
from declaim.training.features import load_features
from declaim.training.hardware import mixed_precision
from declaim.training.loop import Losses
from declaim.training.objectives.views import Analysis, View

_CROPS = 16
_FRAMES = 48
_EDGE = 2
"""Frames at each end of a crop that are left out of the loss, for want of context."""
_BANDS_BY_FFT_SIZE = {128: 20, 512: 80, 1024: 160, 2048: 240}
_PHASE_BINS = 96
_LARGEST_BEND = 0.15


class Recording(NamedTuple):
    features: Path
    frames: int
    predicted_mel: Path | None = None
    """An acoustic model's teacher-forced mel, to learn from in place of the true one."""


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


class VocoderObjective:
    rate = 2e-3

    def __init__(self, model: SourceFilter, recordings: Sequence[Recording]) -> None:
        self.model = model
        self.critic = nn.ModuleList()
        self._views = [View(model.spec.sample_rate, *each) for each in _BANDS_BY_FFT_SIZE.items()]
        self._recordings = [each for each in recordings if each.frames >= _FRAMES]
        if not self._recordings:
            raise TrainingError("every clip is too short for a vocoder; record whole sentences")
        self._ends = np.cumsum([each.frames for each in self._recordings])

    def losses(self, step: int, rng: np.random.Generator, progress: float) -> Losses:
        crops = self._draw(rng)
        with mixed_precision():
            logits, bend, filters = self.model(crops.mel)
        periodic = self.model.voiced_part(filters, crops.harmonics)
        real = self._look(crops.samples)
        made, remade = (
            self._look(periodic + self.model.noise_part(filters, noise))
            for noise in (crops.noise, crops.noise.roll(1, 0))
        )
        distances = [functional.l1_loss(a.mel, b.mel) for a, b in zip(real, made, strict=True)]
        surprise = -(self.model.pitch.soft_labels(crops.hz) * logits.log_softmax(-1)).sum(-1)
        terms = {
            "spectrum": torch.stack(distances).mean(),
            "variety": -0.45 * _variety(made, remade),
            "phase": 2 * functional.l1_loss(_compressed(real[1]), _compressed(made[1])),
            "pitch": 0.2 * (surprise * (0.2 + 0.8 * crops.sounding)).mean(),
            "bend": 0.3 * _bend_error(bend, self.model.pitch.estimate(logits.detach()), crops),
            "buzz": 0.2 * _buzz(filters, crops),
        }
        return Losses(terms)

    def _look(self, samples: Tensor) -> list[Analysis]:
        margin = _EDGE * self.model.spec.hop
        return [view(samples[:, margin:-margin]) for view in self._views]

    def _draw(self, rng: np.random.Generator) -> _Crops:
        picks = np.searchsorted(self._ends, rng.integers(self._ends[-1], size=_CROPS), "right")
        rows = [self._crop(self._recordings[pick], rng) for pick in picks]
        return _Crops(*(torch.from_numpy(np.stack(column)) for column in zip(*rows, strict=True)))

    def _crop(self, recording: Recording, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        spec = self.model.spec
        features = load_features(recording.features)
        mel = np.load(recording.predicted_mel) if recording.predicted_mel else features.mel
        start = int(rng.integers(recording.frames - _FRAMES + 1))
        frames = slice(start, start + _FRAMES)
        positions = np.arange(frames.start * spec.hop, frames.stop * spec.hop)
        cycles = np.interp(positions / PHASE_HOP, np.arange(len(features.phase)), features.phase)
        turns = np.diff(features.phase[:: spec.hop // PHASE_HOP])[frames]
        periods = np.repeat(np.float32(spec.sample_rate) / features.source_hz[frames], spec.hop)
        source = analyse_source(harmonics(cycles, periods), spec.hop)
        return (
            mel[frames],
            features.source_hz[frames],
            np.maximum(turns * spec.sample_rate / spec.hop, 1).astype(np.float32),
            features.voiced[frames],
            features.sounding[frames],
            features.samples(frames.start * spec.hop, frames.stop * spec.hop),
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
