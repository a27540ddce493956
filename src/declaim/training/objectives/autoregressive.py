"""Teaches WaveNet or WaveRNN the likelihood of each sample, given those before it and the mel."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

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
from declaim.models.wavenet.model import WaveNet
from declaim.models.wavenet.upsampling import Pitched, Transposed
from declaim.models.wavernn.model import WaveRNN
from declaim.training.batches import stacked
from declaim.training.crops import Crop
from declaim.training.hardware import mixed_precision
from declaim.training.objectives.base import VocoderObjective

_MARGIN = 4
"""Frames at each end of a crop that only give the others their context."""

Model = TypeVar("Model", bound=WaveNet | WaveRNN)


class Signals(NamedTuple):
    """What a network is given and asked for, at the sample rate."""

    conditioning: Tensor
    """(batch, samples, channels)"""
    previous: Tensor
    """(batch, samples, 1): the residual, one sample late."""
    residual: Tensor
    samples: Tensor
    """(batch, samples), like the rest: they are predictions + gains * residual."""
    predictions: Tensor
    gains: Tensor


class AutoregressiveObjective(VocoderObjective[Model]):
    rate = 3e-3
    smallest_matrix = 32
    crops, frames = 8, 8 + 2 * _MARGIN

    def prepare(self, is_new: bool) -> None:
        if is_new and isinstance(self.model.upsampling, Transposed):
            drawn = self.cropper.draw(200, np.random.default_rng(0))
            mels = torch.as_tensor(np.concatenate([crop.mel for crop in drawn]))
            # The upsampling's ReLUs pass only what is positive.
            self.model.upsampling.mean.fill_(mels.min())
            self.model.upsampling.deviation.fill_(mels.max() - mels.min() + 1e-3)

    def terms(
        self, model: Model, drawn: Sequence[Crop[np.ndarray]], rng: np.random.Generator
    ) -> dict[str, Tensor]:
        signals, terms = self._signals(model, drawn, rng, _MARGIN)
        return {"likelihood": self._cross_entropy(model, signals).mean()} | terms

    def resynthesize(self, model: Model, crop: Crop[np.ndarray]) -> Floats:
        """Teacher-forced, since sampling in earnest would take longer than the training."""
        signals, _ = self._signals(model, [crop], np.random.default_rng(0), margin=0)
        uniform = torch.rand(len(crop.samples), model.sizes.draws + 1).clamp(1e-5, 1 - 1e-5)
        residual = self._sample(model, signals, uniform)
        return self._predictor(crop).synthesise(residual[:, 0].cpu().numpy())

    @abstractmethod
    def _cross_entropy(self, model: Model, signals: Signals) -> Tensor:
        """The negative log likelihood of each sample, in nats."""

    @abstractmethod
    def _sample(self, model: Model, signals: Signals, uniform: Tensor) -> Tensor:
        """One crop's residual, (samples, 1), from noise of (samples, 1 + draws)."""

    def _signals(
        self, model: Model, drawn: Sequence[Crop[np.ndarray]], rng: np.random.Generator, margin: int
    ) -> tuple[Signals, dict[str, Tensor]]:
        """What lies within the margins, and the terms of the pitch, if any."""
        crops = Crop(*stacked(drawn))
        samples, predictions, gains = stacked(self._analysed(crop, rng) for crop in drawn)
        hop, upsampling, terms = model.spec.hop, model.upsampling, {}
        inner = slice(margin * hop, -margin * hop or None)
        residual = ((samples - predictions) / gains)[..., None]
        previous = functional.pad(residual, (0, 0, 1, -1))
        if isinstance(upsampling, Pitched):
            with mixed_precision():
                summary, pitch, voicing = upsampling.read(crops.mel)
            spare = max(margin - 1, 0)
            near = slice(spare * hop, -spare * hop or None)
            conditioning = upsampling(summary[:, spare : -spare or None], crops.cycles[:, near])
            conditioning = conditioning[:, hop:-hop] if margin else conditioning
            pitch_loss = upsampling.pitch.loss(pitch, crops.hz, crops.sounding)
            voicing_loss = functional.binary_cross_entropy_with_logits(
                voicing, crops.voiced.float()
            )
            terms = {"pitch": 0.05 * pitch_loss, "voicing": 0.05 * voicing_loss}
        else:
            conditioning = upsampling(crops.mel)[:, inner]
        whole = previous, residual, samples, predictions, gains
        return Signals(conditioning, *(each[:, inner] for each in whole)), terms

    def _analysed(self, crop: Crop[np.ndarray], rng: np.random.Generator) -> tuple[Floats, ...]:
        """Its samples, and their predictions and gains."""
        # Without dither, digital silence would be infinitely likely, and take all the learning.
        dither = rng.standard_normal(len(crop.samples), np.float32) * np.float32(QUIETEST_GAIN)
        samples = (crop.samples + dither).clip(-1, 1)
        return samples, *self._predictor(crop).analyse(samples)

    def _predictor(self, crop: Crop[np.ndarray]) -> Predictor:
        sizes = self.model.sizes
        if sizes.prediction_order:
            return predictor_from_mel(crop.mel, self.model.spec, sizes.prediction_order)
        return fixed_predictor(len(crop.mel), sizes.emphasis, sizes.gain)
