"""Teaches Tacotron 2 with duration attention: first teacher-forced, then against mel critics."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.models.discriminators import FrameCritic, PatchCritic
from declaim.models.layers import select_steps
from declaim.models.spectra import Envelope
from declaim.models.tacotron2.model import Tacotron2
from declaim.speech import Floats
from declaim.training.alignment import Example
from declaim.training.batches import Batch, collate, group_by_length
from declaim.training.hardware import mixed_precision
from declaim.training.loop import Losses
from declaim.training.objectives.adversary import contest, ramp
from declaim.voices.sizes import MEL_UNIT

_BATCH_FRAMES = 4000
_CROPS = 14
_CROP_FRAMES = 96
"""The post-net sees only a few frames around it, so crops teach it at a fraction of the cost."""
_PRENET_DROPOUT = 0.5
_QUIETEST = -10.5
_FINISHING_FROM = 0.4
"""The share of a run after which the decoder runs free and the critics join in."""


class _Pass(NamedTuple):
    """One decoding with true durations and prosody; all standardised."""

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


class Tacotron2Objective:
    rate = 2e-3

    def __init__(self, model: Tacotron2, examples: Sequence[Example]) -> None:
        self.model = model
        self.critic = nn.ModuleList([PatchCritic(), FrameCritic(model.spec.bands)])
        self._envelope = Envelope(model.spec)
        self._examples = examples
        self._epoch: tuple[int, list[list[Example]]] = (-1, [])
        self._epoch_steps = max(1, sum(example.frames for example in examples) // _BATCH_FRAMES)

    def centre_on_speaker(self) -> None:
        """Move the model to the examples' mean spectrum and pitch: most of a change of speaker."""
        sample = collate(self._examples[:: 1 + len(self._examples) // 200], 1)
        frames = torch.cat([self._envelope(sample.mel), sample.hz.log()[..., None]], dim=-1)
        self.model.centre.copy_(frames[sample.frame_mask[..., 0]].mean(0))

    def losses(self, step: int, rng: np.random.Generator, progress: float) -> Losses:
        batch, finishing = self._batch(step), progress >= _FINISHING_FROM
        decoded = self._decode(self.model, batch, free=finishing)
        errors = (decoded.frames - decoded.wanted).abs()
        real, made, mask = self._render_crops(batch, decoded, rng)
        # Poisson deviance: its best guess is the mean, so phrases come out at the right length.
        counts, rates = batch.durations.float(), decoded.log_durations
        deviance = rates.exp() - counts + torch.xlogy(counts, counts) - counts * rates
        tone_errors = functional.smooth_l1_loss(decoded.tone, decoded.wanted_tone, reduction="none")
        terms = {
            "envelope": 0.7 * _mean(errors[..., :-1], batch.frame_mask),
            "mel": _mean((made - real).abs(), mask) / MEL_UNIT,
            "pitch": 0.2
            * _mean(errors[..., -1:], batch.frame_mask * (0.2 + batch.voiced[..., None])),
            "duration": 0.1 * _mean(deviance, batch.timed),
            "tone": 0.3 * _mean(tone_errors, (batch.durations > 0)[..., None]),
        }
        if not finishing:
            return Losses(terms)
        real, made = ((mel - self.model.centre[:-1]) * mask / MEL_UNIT for mel in (real, made))
        deception, critic = contest(self.critic, real, made)
        terms["adversarial"] = 0.1 * ramp(progress, _FINISHING_FROM) * deception
        return Losses(terms, critic)

    @torch.no_grad()
    def calibrate(self, model: Tacotron2, examples: Sequence[Example]) -> None:
        """Give the predicted pitch the spread that the speaker's has in `examples`."""
        batch = collate(examples, model.sizes.frames_per_step)
        decoded = self._decode(model, batch, free=False)
        wanted, predicted = (
            tone[..., 0][batch.durations > 0] for tone in (decoded.wanted_tone, decoded.tone)
        )
        model.liveliness.copy_((wanted.std() / predicted.std()).nan_to_num(1).clamp(1, 1.3))

    @torch.no_grad()
    def predicted_mels(self) -> Iterator[tuple[Example, Floats]]:
        """The mel, (frames, bands), that the model makes of each example's timing and pitch."""
        model = self.model
        for group in group_by_length(self._examples, 3 * _BATCH_FRAMES, np.random.default_rng(0)):
            batch = collate(group, model.sizes.frames_per_step)
            decoded = self._decode(model, batch, free=True)
            noise = torch.randn(*decoded.frames.shape[:2], model.sizes.noise)
            with mixed_precision():
                mels = model.render(
                    decoded.with_true_pitch(), decoded.detail, noise, batch.frame_mask
                )
            for example, mel in zip(group, mels, strict=True):
                yield example, mel[: example.frames].numpy()

    def _batch(self, step: int) -> Batch:
        epoch, place = divmod(step, self._epoch_steps)
        if epoch != self._epoch[0]:
            groups = group_by_length(self._examples, _BATCH_FRAMES, np.random.default_rng(epoch))
            self._epoch = (epoch, groups)
        groups = self._epoch[1]
        return collate(groups[place % len(groups)], self.model.sizes.frames_per_step)

    def _decode(self, model: Tacotron2, batch: Batch, free: bool) -> _Pass:
        """With `free`, the decoder is fed its own frames, so it meets what speaking will bring."""
        wanted = model.standardise(self._envelope(batch.mel.clamp(min=_QUIETEST)), batch.hz)
        wanted_tone = _token_means(
            batch, torch.stack([wanted[..., -1], wanted[..., :-1].mean(-1)], -1)
        )
        with mixed_precision():
            encodings, log_durations, tone = model.encode(batch.tokens, batch.token_mask)
            hints, contexts = model.attention(encodings, wanted_tone, batch.owners, batch.timing)
            if free:
                with torch.no_grad():
                    previous = model.decoder.run_free(contexts)
        with mixed_precision():  # A new block, or the weights cast without gradients are reused.
            if not free:
                stride = model.sizes.frames_per_step
                previous = functional.pad(wanted[:, stride - 1 : -1 : stride], (0, 0, 1, 0))
            frames, detail = model.decoder(contexts, previous, 0 if free else _PRENET_DROPOUT)
        return _Pass(wanted, frames, detail + hints, log_durations, wanted_tone, tone)

    def _render_crops(
        self, batch: Batch, decoded: _Pass, rng: np.random.Generator
    ) -> tuple[Tensor, Tensor, Tensor]:
        """True and made mels, (crops, frames, bands), and their mask."""
        lengths = batch.durations.sum(1)
        rows = torch.from_numpy(np.resize(rng.permutation(len(lengths)), _CROPS))
        spare = (lengths[rows] - _CROP_FRAMES).clamp(min=0)
        # Overshooting and clamping gives the ends of phrases their share of the crops.
        starts = (torch.rand(_CROPS) * (spare + 48) - 24).long().clamp(min=0).minimum(spare)
        places = starts[:, None] + torch.arange(_CROP_FRAMES)
        mask = (places < lengths[rows, None])[..., None]
        total = batch.mel.shape[1]
        picks = (rows[:, None] * total + places.clamp(max=total - 1)).reshape(1, -1)
        mel, frames, detail = (
            select_steps(x.flatten(0, 1)[None], picks).view(_CROPS, _CROP_FRAMES, -1)
            for x in (batch.mel, decoded.with_true_pitch(), decoded.detail)
        )
        noise = torch.randn(_CROPS, _CROP_FRAMES, self.model.sizes.noise)
        with mixed_precision():
            return mel.clamp(min=_QUIETEST), self.model.render(frames, detail, noise, mask), mask


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.expand_as(values).sum()


def _token_means(batch: Batch, values: Tensor) -> Tensor:
    """(batch, frames, channels) to (batch, tokens, channels)."""
    sums = values.new_zeros(*batch.tokens.shape, values.shape[-1])
    sums.scatter_add_(1, batch.owners[..., None].expand_as(values), values * batch.frame_mask)
    return sums / batch.durations.clamp(min=1)[..., None]
