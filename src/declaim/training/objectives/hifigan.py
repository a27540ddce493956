"""Teaches HiFi-GAN with its published losses: adversarial, feature matching, and the mel's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from declaim.audio.mel import analysis_window, filter_bank
from declaim.core.speech import Floats
from declaim.models.hifigan.discriminators import discriminators
from declaim.models.hifigan.generator import HifiGan
from declaim.training.batches import stacked
from declaim.training.crops import Crop
from declaim.training.hardware import mixed_precision
from declaim.training.objectives.adversarial import feature_distance, least_squares, ramp
from declaim.training.objectives.base import Losses, VocoderObjective

_MEL_WEIGHT = 45
_FEATURE_WEIGHT = 2
_FULL_DISCRIMINATORS_FROM_CHANNELS = 512
_NARROWING = 8
"""For the small generators, which are the ones that a CPU can train."""


class HifiGanObjective(VocoderObjective[HifiGan]):
    rate = discriminator_rate = 2e-4
    settled_from = 0.7
    crops, frames = 4, 32

    def __post_init__(self) -> None:
        super().__post_init__()
        is_full = self.model.sizes.channels >= _FULL_DISCRIMINATORS_FROM_CHANNELS
        self.discriminator = discriminators(1 if is_full else _NARROWING)
        full_band = replace(self.model.spec, high_hz=self.model.spec.sample_rate / 2)
        self._bank = torch.as_tensor(filter_bank(full_band))
        self._window = torch.as_tensor(analysis_window(full_band))

    def losses(self, draw: int, rng: np.random.Generator, progress: float) -> Losses:
        real, made = self._generate(self.model, self.cropper.draw(self.batch_size, rng))
        with mixed_precision():
            outputs = [
                discriminator(torch.cat([real, made])) for discriminator in self.discriminator
            ]
        # Untrained discriminators would only mislead a generator that is trained already.
        weight = ramp(progress, 0.05)
        adversarial, discriminator = least_squares([each[-1] for each in outputs])
        terms = {
            "mel": self._mel_error(real, made),
            "features": weight * _FEATURE_WEIGHT * feature_distance(outputs, len(real)),
            "adversarial": weight * adversarial,
        }
        return Losses(terms, discriminator)

    def terms(
        self, model: HifiGan, drawn: Sequence[Crop[np.ndarray]], rng: np.random.Generator
    ) -> dict[str, Tensor]:
        return {"mel": self._mel_error(*self._generate(model, drawn))}

    def resynthesize(self, model: HifiGan, crop: Crop[np.ndarray]) -> Floats:
        return self._generate(model, [crop])[1][0].cpu().numpy()

    def _generate(self, model: HifiGan, drawn: Sequence[Crop[np.ndarray]]) -> tuple[Tensor, Tensor]:
        """Real and generated samples. In 16 bits the generator's own rounding would be audible."""
        mel, samples = stacked((crop.mel, crop.samples.clip(-1, 1)) for crop in drawn)
        return samples, model(mel)

    def _mel_error(self, real: Tensor, made: Tensor) -> Tensor:
        size, hop = len(self._window), self.model.spec.hop
        spectra = torch.stft(
            torch.cat([real, made]), size, hop, size, self._window, return_complex=True
        )
        magnitudes = (torch.view_as_real(spectra).square().sum(-1) + 1e-9).sqrt()
        wanted, found = (magnitudes.transpose(1, 2) @ self._bank).clamp(min=1e-5).log().chunk(2)
        return _MEL_WEIGHT * functional.l1_loss(found, wanted)
