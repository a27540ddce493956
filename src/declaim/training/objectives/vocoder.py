"""Teaches the source-filter vocoder from recordings, with its source locked to their phase."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.audio.excitation import analyse_source, harmonics, noise_spectra
from declaim.audio.mel import MelSpec, filter_bank
from declaim.audio.pitch import PHASE_HOP
from declaim.errors import TrainingError
from declaim.models.discriminators import PatchCritic
from declaim.models.source_filter import SourceFilter
from declaim.training.features import load_features
from declaim.training.hardware import mixed_precision
from declaim.training.loop import Losses
from declaim.training.objectives.adversary import contest, ramp

_CROPS = 16
_FRAMES = 48
_EDGE = 2
"""Frames at each end of a crop that are left out of the loss, for want of context."""
_BANDS_BY_FFT_SIZE = {128: 20, 512: 80, 1024: 160, 2048: 240}
_POWER_FLOOR = 1e-9
_PHASE_BINS = 96


class Recording(NamedTuple):
    features: Path
    frames: int
    predicted_mel: Path | None = None
    """An acoustic model's teacher-forced mel, to learn from in place of the true one."""


class VocoderObjective:
    rate = 2e-3
    repulsion = 0.0
    phase_weight = 2.0
    adversarial_from = 2.0
    adversarial_weight = 0.15

    def __init__(self, model: SourceFilter, recordings: Sequence[Recording]) -> None:
        self.model = model
        self.critic = nn.ModuleList([PatchCritic(), PatchCritic()])
        self._views = [_View(model.spec.sample_rate, *each) for each in _BANDS_BY_FFT_SIZE.items()]
        self._recordings = [each for each in recordings if each.frames >= _FRAMES]
        if not self._recordings:
            raise TrainingError("every clip is too short for a vocoder; record whole sentences")
        self._ends = np.cumsum([each.frames for each in self._recordings])

    def losses(self, step: int, rng: np.random.Generator, progress: float) -> Losses:
        picks = np.searchsorted(self._ends, rng.integers(self._ends[-1], size=_CROPS), "right")
        crops = [self._crop(self._recordings[pick], rng) for pick in picks]
        mel, hz, voiced, samples, source, noise = (
            torch.from_numpy(np.stack(part)) for part in zip(*crops, strict=True)
        )
        with mixed_precision():
            logits, filters = self.model(mel)
        inner = slice(_EDGE * self.model.spec.hop, -_EDGE * self.model.spec.hop)
        periodic = self.model.voiced_part(filters, source)
        made = (periodic + self.model.noise_part(filters, noise))[:, inner]
        real = samples[:, inner]
        views = [(view(real), view(made)) for view in self._views]
        surprise = -(self.model.pitch.soft_labels(hz) * logits.log_softmax(-1)).sum(-1)
        narrow = [_compressed(view.spectra) for view in views[1]]
        terms = {
            "spectrum": torch.stack([functional.l1_loss(a.mel, b.mel) for a, b in views]).mean(),
            "phase": self.phase_weight * functional.l1_loss(*narrow),
            "pitch": 0.2 * (surprise * (0.2 + 0.8 * voiced)).mean(),
        }
        if self.repulsion:
            other = (periodic + self.model.noise_part(filters, noise.roll(1, 0)))[:, inner]
            terms["repulsion"] = (
                -self.repulsion
                * torch.stack(
                    [
                        functional.l1_loss(v(other).mel, b.mel)
                        for v, (_, b) in zip(self._views, views)
                    ]
                ).mean()
            )
        if progress < self.adversarial_from:
            return Losses(terms)
        fine = tuple(_picture(view.power[: _CROPS // 2]) for view in views[2])
        quick = tuple(_picture(view.power[: _CROPS // 2]) for view in views[0])
        deception, critic = contest(self.critic, [fine, quick])
        terms["adversarial"] = (
            self.adversarial_weight * ramp(progress, self.adversarial_from) * deception
        )
        return Losses(terms, critic)

    def _crop(self, recording: Recording, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        spec = self.model.spec
        features = load_features(recording.features)
        mel = np.load(recording.predicted_mel) if recording.predicted_mel else features.mel
        start = int(rng.integers(recording.frames - _FRAMES + 1))
        frames = slice(start, start + _FRAMES)
        positions = np.arange(frames.start * spec.hop, frames.stop * spec.hop)
        cycles = np.interp(positions / PHASE_HOP, np.arange(len(features.phase)), features.phase)
        periods = np.repeat(spec.sample_rate / features.hz[frames], spec.hop)
        source = analyse_source(harmonics(cycles, periods), spec.hop)
        return (
            mel[frames],
            features.hz[frames],
            features.voiced[frames],
            features.samples(frames.start * spec.hop, frames.stop * spec.hop),
            source,
            noise_spectra(rng, len(source), spec.hop),
        )


class _Analysis(NamedTuple):
    spectra: Tensor
    """(batch, frames, bins, 2)"""
    power: Tensor
    mel: Tensor


class _View:
    """Looks at samples through one window length, over the full band."""

    def __init__(self, sample_rate: int, size: int, bands: int) -> None:
        window = torch.hann_window(size)
        self._window = window / window.norm()
        spec = MelSpec(sample_rate, size, bands=bands, high_hz=sample_rate / 2)
        bank = torch.tensor(filter_bank(spec))
        self._bank = bank / bank.sum(0).clamp(min=1e-9)

    def __call__(self, samples: Tensor) -> _Analysis:
        size = len(self._window)
        spectra = torch.view_as_real(
            torch.fft.rfft(samples.unfold(1, size, size // 4) * self._window)
        )
        real, imaginary = spectra.unbind(-1)
        power = real * real + imaginary * imaginary + _POWER_FLOOR
        return _Analysis(spectra, power, 0.5 * (power @ self._bank + _POWER_FLOOR).log())


def _compressed(spectra: Tensor) -> Tensor:
    """The low bins, where phase is heard, with the square root of their magnitude."""
    low = torch.view_as_complex(spectra[:, :, :_PHASE_BINS].contiguous())
    scale = (low.real.square() + low.imag.square() + 1e-6).sqrt().rsqrt()
    return torch.view_as_real(low * scale)


def _picture(power: Tensor) -> Tensor:
    return (0.2 * power.log() + 2)[..., None]
