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
from declaim.training.objectives.views import View

_CROPS = 16
_FRAMES = 48
_EDGE = 2
"""Frames at each end of a crop that are left out of the loss, for want of context."""
_BANDS_BY_FFT_SIZE = {128: 20, 512: 80, 1024: 160, 2048: 240}
_PHASE_BINS = 96


class Recording(NamedTuple):
    features: Path
    frames: int
    predicted_mel: Path | None = None
    """An acoustic model's teacher-forced mel, to learn from in place of the true one."""


class VocoderObjective:
    rate = 2e-3
    buzz = 0.2
    phase_weight = 2.0

    def __init__(self, model: SourceFilter, recordings: Sequence[Recording]) -> None:
        self.model = model
        self.critic = nn.ModuleList()
        self._views = [View(model.spec.sample_rate, *each) for each in _BANDS_BY_FFT_SIZE.items()]
        self._recordings = [each for each in recordings if each.frames >= _FRAMES]
        if not self._recordings:
            raise TrainingError("every clip is too short for a vocoder; record whole sentences")
        self._ends = np.cumsum([each.frames for each in self._recordings])

    def losses(self, step: int, rng: np.random.Generator, progress: float) -> Losses:
        picks = np.searchsorted(self._ends, rng.integers(self._ends[-1], size=_CROPS), "right")
        crops = [self._crop(self._recordings[pick], rng) for pick in picks]
        mel, hz, turning_hz, voiced, samples, source, noise = (
            torch.from_numpy(np.stack(part)) for part in zip(*crops, strict=True)
        )
        with mixed_precision():
            logits, bend, filters = self.model(mel)
        inner = slice(_EDGE * self.model.spec.hop, -_EDGE * self.model.spec.hop)
        periodic = self.model.voiced_part(filters, source)
        made = (periodic + self.model.noise_part(filters, noise))[:, inner]
        real = samples[:, inner]
        views = [(view(real), view(made)) for view in self._views]
        surprise = -(self.model.pitch.soft_labels(hz) * logits.log_softmax(-1)).sum(-1)
        narrow = [_compressed(view.spectra) for view in views[1]]
        wanted_bend = (turning_hz / self.model.pitch.estimate(logits.detach())).log()
        bend_errors = functional.smooth_l1_loss(
            bend / BEND_UNIT, wanted_bend.clamp(-0.15, 0.15) / BEND_UNIT, reduction="none"
        )
        terms = {
            "spectrum": torch.stack([functional.l1_loss(a.mel, b.mel) for a, b in views]).mean(),
            "phase": self.phase_weight * functional.l1_loss(*narrow),
            "pitch": 0.2 * (surprise * (0.2 + 0.8 * voiced)).mean(),
            "bend": 0.1 * (bend_errors * voiced).mean(),
            "buzz": self.buzz * _buzz(filters, mel, voiced),
        }
        return Losses(terms)

    def _crop(self, recording: Recording, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        spec = self.model.spec
        features = load_features(recording.features)
        mel = np.load(recording.predicted_mel) if recording.predicted_mel else features.mel
        start = int(rng.integers(recording.frames - _FRAMES + 1))
        frames = slice(start, start + _FRAMES)
        positions = np.arange(frames.start * spec.hop, frames.stop * spec.hop)
        cycles = np.interp(positions / PHASE_HOP, np.arange(len(features.phase)), features.phase)
        turns = np.diff(features.phase[:: spec.hop // PHASE_HOP])[frames]
        periods = np.repeat(spec.sample_rate / features.hz[frames], spec.hop)
        source = analyse_source(harmonics(cycles, periods), spec.hop)
        return (
            mel[frames],
            features.hz[frames],
            np.maximum(turns * spec.sample_rate / spec.hop, 1).astype(np.float32),
            features.voiced[frames],
            features.samples(frames.start * spec.hop, frames.stop * spec.hop),
            source,
            noise_spectra(rng, len(source), spec.hop),
        )


def _buzz(filters: Filters, mel: Tensor, voiced: Tensor) -> Tensor:
    """The harmonics' share of the power in hissing frames.

    A distance between spectra favours steady harmonics over noise, and would make "s" buzz.
    Creaky vowels have no steady pitch either, and their low spectra keep them out of this.
    """
    harmonic = filters.real.square() + filters.imaginary.square()
    share = (harmonic / (harmonic + filters.noise.square() + 1e-12)).mean(-1)
    low, high = (half.amax(-1) for half in mel.chunk(2, dim=-1))
    return (share.view(*voiced.shape, -1).mean(-1) * (~voiced & (high > low - 0.5))).mean()


def _compressed(spectra: Tensor) -> Tensor:
    """The low bins, where phase is heard, with the square root of their magnitude."""
    low = torch.view_as_complex(spectra[:, :, :_PHASE_BINS].contiguous())
    scale = (low.real.square() + low.imag.square() + 1e-6).sqrt().rsqrt()
    return torch.view_as_real(low * scale)
