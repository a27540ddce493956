"""Trains the duration model: first teacher-forced, then against mel discriminators."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.core.speech import Floats
from declaim.models.discriminators import FrameDiscriminator, PatchDiscriminator
from declaim.models.layers import select_steps
from declaim.models.non_attentive.model import NonAttentiveTacotron
from declaim.models.spectra import Envelope
from declaim.training.batches import Batch, Schedule, collate, group_by_length
from declaim.training.examples import Example
from declaim.training.hardware import mixed_precision
from declaim.training.objectives.adversarial import least_squares, ramp
from declaim.training.objectives.base import (
    AcousticObjective,
    Losses,
    Preview,
    mean_terms,
    weighted_mean,
)
from declaim.training.prefetch import Prefetcher
from declaim.voices.sizes import MEL_UNIT

_BATCH_FRAMES = 4000
_PREDICTION_FRAMES = 12000
_USEFUL_EPOCHS = 35
_CROPS = 14
_CROP_FRAMES = 96
"""The post-net sees only a few frames around it, so crops teach it at a fraction of the cost."""
_CENTRE_EXAMPLES = 200
_QUIETEST = -10.5
_ADVERSARIAL_WEIGHT = 0.05
_FINISHING_FROM = 0.4
"""The share of a run after which the decoder runs free and the discriminators join in."""


class _Decoding(NamedTuple):
    """One decoding with true durations and prosody; all standardised."""

    speaker: Tensor
    wanted: Tensor
    """(batch, frames, bands + 1), like `frames`."""
    frames: Tensor
    detail: Tensor
    log_durations: Tensor
    wanted_tone: Tensor
    """(batch, tokens, 2), like `tone`."""
    tone: Tensor

    def with_true_pitch(self) -> Tensor:
        return torch.cat([self.frames[..., :-1], self.wanted[..., -1:]], dim=-1)


class DurationObjective(AcousticObjective[NonAttentiveTacotron]):
    rate = 2e-3
    settled_from = 0.7

    def __post_init__(self) -> None:
        super().__post_init__()
        spec = self.model.spec
        self.discriminator = nn.ModuleList([PatchDiscriminator(), FrameDiscriminator(spec.bands)])
        self._envelope = Envelope(spec)
        self._schedule = Schedule(self.examples, _BATCH_FRAMES * self.batch_scale)
        self._crops = _CROPS * self.batch_scale
        self._batches = Prefetcher(self._arrays)
        self.useful_batches = _USEFUL_EPOCHS * self._schedule.draws_an_epoch

    def prepare(self, is_new: bool) -> None:
        """Measure each speaker's mean spectrum and pitch, which is most of a change of speaker."""
        for index, centre in enumerate(self.model.known_centres()):
            own = [
                example
                for example in self.examples
                if not example.speakers or example.speakers == {self.card.speakers[index].name: 1}
            ]
            sample = self._collate(own[:: 1 + len(own) // _CENTRE_EXAMPLES])
            frames = torch.cat([self._envelope(sample.mel), sample.hz.log()[..., None]], dim=-1)
            centre.copy_(frames[sample.frame_mask[..., 0]].mean(0))

    def losses(self, draw: int, rng: np.random.Generator, progress: float) -> Losses:
        batch = Batch(*self._batches.take(draw))
        finishing = progress >= _FINISHING_FROM
        terms, real, made = self._terms(self.model, batch, rng, free=finishing)
        if not finishing:
            return Losses(terms)
        with mixed_precision():
            scores = [each(torch.cat([real, made])) for each in self.discriminator]
        adversarial, discriminator = least_squares(scores)
        terms["adversarial"] = _ADVERSARIAL_WEIGHT * ramp(progress, _FINISHING_FROM) * adversarial
        return Losses(terms, discriminator)

    def validate(self, model: NonAttentiveTacotron) -> dict[str, float]:
        rng = np.random.default_rng(0)
        return mean_terms(
            self._terms(model, self._collate(group), rng, free=True)[0]
            for group in group_by_length(self.held_out, _BATCH_FRAMES, rng)
        )

    def preview(self, model: NonAttentiveTacotron) -> Preview:
        example = self.held_out[0]
        alignment = np.repeat(np.eye(len(example.durations), dtype="f4"), example.durations, axis=0)
        return Preview(next(self._predict(model, [example]))[1], alignment=alignment)

    @torch.no_grad()
    def calibrate(self, model: NonAttentiveTacotron) -> None:
        """Give the predicted pitch the spread that the speaker's has."""
        batch = self._collate(self.held_out)
        decoded = self._decode(model, batch, free=False)
        wanted, predicted = (
            tone[..., 0][batch.durations > 0] for tone in (decoded.wanted_tone, decoded.tone)
        )
        model.liveliness.copy_((wanted.std() / predicted.std()).nan_to_num(1).clamp(1, 1.3))

    def predicted_mels(self) -> Iterator[tuple[Example, Floats]]:
        for group in group_by_length(self.examples, _PREDICTION_FRAMES, np.random.default_rng(0)):
            yield from self._predict(self.model, group)

    @torch.no_grad()
    def _predict(
        self, model: NonAttentiveTacotron, group: Sequence[Example]
    ) -> Iterator[tuple[Example, Floats]]:
        batch = self._collate(group)
        decoded = self._decode(model, batch, free=True)
        noise = torch.randn(*decoded.frames.shape[:2], model.sizes.noise)
        with mixed_precision():
            mels = model.render(
                decoded.with_true_pitch(), decoded.detail, noise, decoded.speaker, batch.frame_mask
            )
        for example, mel in zip(group, mels.cpu().numpy(), strict=True):
            yield example, mel[: example.frames]

    def _terms(
        self, model: NonAttentiveTacotron, batch: Batch, rng: np.random.Generator, free: bool
    ) -> tuple[dict[str, Tensor], Tensor, Tensor]:
        """The losses, and standardised crops of the real and the generated mel to discriminate."""
        decoded = self._decode(model, batch, free)
        errors = (decoded.frames - decoded.wanted).abs()
        real, made, mask = self._render_crops(model, batch, decoded, rng)
        # Poisson deviance: its best guess is the mean, so phrases come out at the right length.
        counts, rates = batch.durations.float(), decoded.log_durations
        deviance = rates.exp() - counts + torch.xlogy(counts, counts) - counts * rates
        tone_errors = functional.smooth_l1_loss(decoded.tone, decoded.wanted_tone, reduction="none")
        terms = {
            "envelope": 0.7 * weighted_mean(errors[..., :-1], batch.frame_mask),
            "mel": weighted_mean((made - real).abs(), mask) / MEL_UNIT,
            "pitch": 0.2
            * weighted_mean(errors[..., -1:], batch.frame_mask * (0.2 + batch.voiced[..., None])),
            "duration": 0.1 * weighted_mean(deviance, batch.timed),
            "tone": 0.3 * weighted_mean(tone_errors, (batch.durations > 0)[..., None]),
        }
        return terms, real * mask / MEL_UNIT, made * mask / MEL_UNIT

    def _decode(self, model: NonAttentiveTacotron, batch: Batch, free: bool) -> _Decoding:
        """With `free`, the decoder is fed its own frames, so it meets what speaking will bring."""
        speaker = batch.speakers @ model.speaker_vectors()
        # The centres are measured and not learned, though they share a vector with the embedding.
        envelope = self._envelope(batch.mel.clamp(min=_QUIETEST))
        wanted = model.standardise(envelope, batch.hz, speaker.detach())
        wanted_tone = _token_means(
            batch, torch.stack([wanted[..., -1], wanted[..., :-1].mean(-1)], -1)
        )
        with mixed_precision():
            encodings, log_durations, tone = model.encode(
                batch.tokens, speaker, batch.language, batch.token_mask
            )
            hints, contexts = model.attention(encodings, wanted_tone, batch.owners, batch.timing)
        if free:
            with torch.no_grad():
                previous = model.decoder.run_free(contexts)
        else:
            stride = model.sizes.frames_per_step
            previous = functional.pad(wanted[:, stride - 1 : -1 : stride], (0, 0, 1, 0))
        with mixed_precision():
            frames, detail = model.decoder(contexts, previous, dropout=not free)
        return _Decoding(
            speaker.detach(), wanted, frames, detail + hints, log_durations, wanted_tone, tone
        )

    def _render_crops(
        self,
        model: NonAttentiveTacotron,
        batch: Batch,
        decoded: _Decoding,
        rng: np.random.Generator,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Real and generated mels less the speaker's mean, (crops, frames, bands), and a mask."""
        lengths, crops = batch.durations.sum(1), self._crops
        textured = np.flatnonzero((batch.has_samples == batch.has_samples.max()).cpu())
        rows = torch.as_tensor(np.resize(rng.permutation(textured), crops))
        spare = (lengths[rows] - _CROP_FRAMES).clamp(min=0)
        # Overshooting and clamping gives the ends of phrases their share of the crops.
        starts = (torch.rand(crops) * (spare + 48) - 24).long().clamp(min=0).minimum(spare)
        places = starts[:, None] + torch.arange(_CROP_FRAMES)
        mask = (places < lengths[rows, None])[..., None]
        total = batch.mel.shape[1]
        picks = (rows[:, None] * total + places.clamp(max=total - 1)).reshape(1, -1)
        mel, frames, detail = (
            select_steps(x.flatten(0, 1)[None], picks).view(crops, _CROP_FRAMES, -1)
            for x in (batch.mel, decoded.with_true_pitch(), decoded.detail)
        )
        noise = torch.randn(crops, _CROP_FRAMES, model.sizes.noise)
        speaker = decoded.speaker[rows]
        with mixed_precision():
            made = model.render(frames, detail, noise, speaker, mask)
        mean = model.centre_of(speaker)[..., :-1]
        return mel.clamp(min=_QUIETEST) - mean, made - mean, mask

    def _arrays(self, draw: int) -> list[np.ndarray]:
        return collate(self._schedule[draw], self.card, self.model.sizes.frames_per_step)

    def _collate(self, examples: Sequence[Example]) -> Batch:
        arrays = collate(examples, self.card, self.model.sizes.frames_per_step)
        return Batch(*map(torch.as_tensor, arrays))


def _token_means(batch: Batch, values: Tensor) -> Tensor:
    """(batch, frames, channels) to (batch, tokens, channels)."""
    sums = values.new_zeros(*batch.tokens.shape, values.shape[-1])
    sums.scatter_add_(1, batch.owners[..., None].expand_as(values), values * batch.frame_mask)
    return sums / batch.durations.clamp(min=1)[..., None]
