"""Teaches WaveNet the likelihood of each 16-bit sample, given those before it and the mel."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from declaim.audio.prediction import (
    QUIETEST_GAIN,
    Predictor,
    fixed_predictor,
    predictor_from_mel,
)
from declaim.core.speech import Floats
from declaim.models.wavenet.mixture import Mixture
from declaim.models.wavenet.model import WaveNet
from declaim.models.wavenet.upsampling import Pitched
from declaim.training.batches import stacked
from declaim.training.crops import Crop
from declaim.training.hardware import mixed_precision
from declaim.training.objectives.base import VocoderObjective

_MARGIN = 4
"""Frames at each end of a crop that only give the others their context."""
_WARMING_SAMPLES = 128


class _WaveNetCrops(NamedTuple):
    mel: Tensor
    """(batch, frames, bands)"""
    hz: Tensor
    """(batch, frames), like the next two."""
    voiced: Tensor
    sounding: Tensor
    samples: Tensor
    """(batch, frames * hop), like the rest."""
    predictions: Tensor
    gains: Tensor
    cycles: Tensor


class WaveNetObjective(VocoderObjective[WaveNet]):
    rate = 3e-3
    smallest_matrix = 32
    crops, frames = 8, 8 + 2 * _MARGIN

    def prepare(self, is_new: bool) -> None:
        if is_new and not isinstance(self.model.upsampling, Pitched):
            drawn = self.cropper.draw(200, np.random.default_rng(0))
            mels = torch.as_tensor(np.concatenate([crop.mel for crop in drawn]))
            # The upsampling's ReLUs pass only what is positive.
            self.model.upsampling.mean.fill_(mels.min())
            self.model.upsampling.deviation.fill_(mels.max() - mels.min() + 1e-3)

    def terms(
        self, model: WaveNet, drawn: Sequence[Crop], rng: np.random.Generator
    ) -> dict[str, Tensor]:
        crops = _WaveNetCrops(*stacked(self._row(crop, rng) for crop in drawn))
        inner = slice(_MARGIN * model.spec.hop, -_MARGIN * model.spec.hop)
        mixture, terms = self._predict(model, crops, _MARGIN)
        mixture = mixture.scaled(crops.predictions[:, inner], crops.gains[:, inner])
        return {
            "likelihood": mixture.cross_entropy(crops.samples[:, inner])[
                :, _WARMING_SAMPLES:
            ].mean()
        } | terms

    def resynthesize(self, model: WaveNet, crop: Crop) -> Floats:
        """Teacher-forced, since sampling in earnest would take longer than the training."""
        crops = _WaveNetCrops(*stacked([self._row(crop, np.random.default_rng(0))]))
        mixture = Mixture(*(part[0] for part in self._predict(model, crops, 0)[0]))
        uniform = torch.rand(len(mixture.logits), model.sizes.components + 1).clamp(1e-5, 1 - 1e-5)
        residual = mixture.sample(-(-uniform[:, 1:].log()).log(), uniform[:, :1].logit())
        return self._predictor(crop).synthesise(residual[:, 0].cpu().numpy())

    def _predict(
        self, model: WaveNet, crops: _WaveNetCrops, margin: int
    ) -> tuple[Mixture, dict[str, Tensor]]:
        """The residual's distribution within the margins, and the terms of the pitch, if any."""
        hop, upsampling, terms = model.spec.hop, model.upsampling, {}
        inner = slice(margin * hop, -margin * hop or None)
        residual = (crops.samples - crops.predictions) / crops.gains
        previous = functional.pad(residual, (1, -1))[:, inner, None]
        if isinstance(upsampling, Pitched):
            with mixed_precision():
                summary, pitch, voicing = upsampling.read(crops.mel)
            spare = max(margin - 1, 0)
            near = slice(spare * hop, -spare * hop or None)
            conditioning = upsampling(summary[:, spare : -spare or None], crops.cycles[:, near])
            conditioning = conditioning[:, hop:-hop] if margin else conditioning
            cross_entropy = upsampling.pitch.cross_entropy(pitch, crops.hz) * (
                0.2 + 0.8 * crops.sounding
            )
            voicing_loss = functional.binary_cross_entropy_with_logits(
                voicing, crops.voiced.float()
            )
            terms = {"pitch": 0.05 * cross_entropy.mean(), "voicing": 0.05 * voicing_loss}
        else:
            conditioning = upsampling(crops.mel)[:, inner]
        with mixed_precision():
            return model(previous, conditioning), terms

    def _row(self, crop: Crop, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        # Without dither, digital silence would be infinitely likely, and take all the learning.
        dither = rng.standard_normal(len(crop.samples), np.float32) * np.float32(QUIETEST_GAIN)
        samples, features = (crop.samples + dither).clip(-1, 1), crop.features
        return (
            crop.mel,
            *(
                each[crop.frames]
                for each in (features.source_hz, features.voiced, features.sounding)
            ),
            samples,
            *self._predictor(crop).analyse(samples),
            (crop.cycles % 1).astype(np.float32),
        )

    def _predictor(self, crop: Crop) -> Predictor:
        sizes = self.model.sizes
        if sizes.prediction_order:
            return predictor_from_mel(crop.mel, self.model.spec, sizes.prediction_order)
        return fixed_predictor(len(crop.mel), sizes.emphasis, sizes.gain)
