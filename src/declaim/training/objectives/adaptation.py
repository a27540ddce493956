"""Adapts the shared model and its vocoder to one speaker, from a minute to an hour of speech.

A distance alone makes a model average over what it cannot predict, which flattens the formants
and muffles the voice. Discriminators mend that in a long run, but new ones learn too slowly for
a short one. So the spread of the cepstrum is matched instead (global variance; Toda and Tokuda,
2007), the formants of the targets are sharpened a little, and small batches with AdamW make
many cheap steps.
"""

import sys

import numpy as np
from torch import Tensor, nn

from declaim.models.non_attentive.model import NonAttentiveTacotron
from declaim.models.spectra import cepstral_basis, formant_lifter
from declaim.training.batches import Batch, Schedule
from declaim.training.features import BASE_MEL
from declaim.training.objectives.base import Losses
from declaim.training.objectives.duration import DurationObjective
from declaim.training.objectives.source_filter import SourceFilterObjective
from declaim.voices.sizes import MEL_UNIT

# These four are for one minute of speech, and grow with more.
_ACOUSTIC_STEPS, _VOCODER_STEPS = 200, 220
_BATCH_FRAMES, _CROPS = 1000, 6
_VECTOR_ONLY_UNTIL, _FREE_FROM = 0.05, 0.4
_CEPSTRA = 24
_SHARPENING = 0.13
"""For one minute, and less with more. It trades a little likeness for much clarity."""
_SAMPLE_EXAMPLES = 40


class VoiceAdaptation(DurationObjective):
    rate = 1.2e-3
    smallest_matrix = sys.maxsize
    settled_from = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        examples, card, batch_scale = self.examples, self.card, self.batch_scale
        self.discriminator = nn.ModuleList()
        minutes = _minutes(sum(example.frames for example in examples))
        self._growth = minutes**0.25
        self._schedule = Schedule(examples, round(_BATCH_FRAMES * self._growth * batch_scale))
        self._crops = round(_CROPS * self._growth * batch_scale)
        self.useful_batches = round(_ACOUSTIC_STEPS * minutes**0.47)
        self._cosines = cepstral_basis(card.mel.bands, 1, _CEPSTRA + 1)
        self._filter = formant_lifter(card.mel.bands, _SHARPENING / minutes ** (1 / 3))
        sample = self._collate(examples[:: 1 + len(examples) // _SAMPLE_EXAMPLES])
        mel = sample.mel[sample.frame_mask[..., 0]]
        # This keeps each band's mean magnitude as it was.
        self._offset = mel.logsumexp(0) - (mel @ self._filter).logsumexp(0)

    def rate_scales(self, progress: float) -> dict[str, float]:
        """The speaker's vector moves first. What knows the language moves as the speech allows."""
        sound = float(progress >= _VECTOR_ONLY_UNTIL)
        language = sound * 0.25 * self._growth
        return {
            "speakers": 60,
            "conditioning": 2.5 * sound,
            "attention": sound,
            "decoder": sound,
            "postnet": 0.5 * sound,
            "encoder": language,
            "prosody": 1.5 * language,
        }

    def losses(self, draw: int, rng: np.random.Generator, progress: float) -> Losses:
        batch = Batch(*self._batches.take(draw))
        terms, real, made = self._terms(self.model, batch, rng, free=progress >= _FREE_FROM)
        terms["contrast"] = 0.4 * (self._spread(made) / self._spread(real)).log().abs().mean()
        # Who speaks is heard in the loud bands, which count no more than the rest in a log mel.
        mean = self.model.known_centres()[0, :-1]
        wanted, found = ((0.5 * (MEL_UNIT * mel + mean)).exp() for mel in (real, made))
        terms["peaks"] = (found - wanted).abs().mean() / wanted.mean()
        return Losses(terms)

    def _terms(
        self, model: NonAttentiveTacotron, batch: Batch, rng: np.random.Generator, free: bool
    ) -> tuple[dict[str, Tensor], Tensor, Tensor]:
        sharpened = batch._replace(mel=batch.mel @ self._filter + self._offset)
        return super()._terms(model, sharpened, rng, free)

    def _spread(self, mel: Tensor) -> Tensor:
        """(crops, frames, bands) to each cepstral coefficient's standard deviation."""
        return (mel @ self._cosines).std((0, 1))


class VocoderAdaptation(SourceFilterObjective):
    rate = 6e-4
    smallest_matrix = sys.maxsize
    settled_from = 1.0
    crops = 8

    def __post_init__(self) -> None:
        super().__post_init__()
        minutes = _minutes(sum(each.frames for each in self.recordings))
        self.useful_batches = round(_VOCODER_STEPS * minutes ** (1 / 3))


def _minutes(frames: int) -> float:
    return frames * BASE_MEL.frame_seconds / 60
