"""Teaches Tacotron 2 or Transformer TTS, teacher-forced, with the aligner guiding attention."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from declaim.core.speech import Floats
from declaim.engine.attention.audit import diagonal_score
from declaim.models.autoregressive import Autoregressive, Prediction
from declaim.models.transformer.model import Transformer
from declaim.text.timing import is_phone, round_up
from declaim.text.tokens import Tokens
from declaim.training.attention_path import token_path
from declaim.training.batches import (
    STEP_MULTIPLE,
    TOKEN_MULTIPLE,
    Schedule,
    group_by_length,
    stacked,
)
from declaim.training.examples import Example
from declaim.training.features import load_features
from declaim.training.hardware import mixed_precision
from declaim.training.objectives.base import (
    AcousticObjective,
    Losses,
    Preview,
    mean_terms,
    weighted_mean,
)
from declaim.training.spellings import SOUNDS, Spellings
from declaim.voices.sizes import WINDOW_AHEAD, WINDOW_BEHIND

_BATCH_FRAMES = 5400
_GUIDE_TOKENS = 0.9
"""How far from the aligner's path attention may stray at little cost."""
_STOP_WEIGHT = 5.0
_WINDOWED_SHARE = 0.25
"""Of a Transformer's examples. It has no sense of where it was, so it learns with the guard's."""
_DRILL_LINES, _DRILL_WORDS = 14, 12
_UNLABELLED = -100


class _Batch(NamedTuple):
    tokens: Tensor
    """(batch, tokens), like `real`."""
    real: Tensor
    mel: Tensor
    """(batch, frames, bands)"""
    path: Tensor
    """(batch, frames)"""
    lengths: Tensor
    """(batch,): frames, in whole steps."""

    @property
    def frame_mask(self) -> Tensor:
        return (torch.arange(self.mel.shape[1]) < self.lengths[:, None])[..., None]


class AttentionObjective(AcousticObjective[Autoregressive]):
    rate = 2e-3

    def __post_init__(self) -> None:
        super().__post_init__()
        self._schedule = Schedule(self.examples, _BATCH_FRAMES * self.batch_scale)
        self._alphabet, self._stride = self.card.alphabet(), self.model.sizes.frames_per_step
        words = [word for example in self.examples for word in example.words]
        self._spellings = Spellings(words) if self.card.reads == "characters" else None

    def prepare(self, is_new: bool) -> None:
        if is_new:
            sample = self._collate(self.examples[:: 1 + len(self.examples) // 100])
            self.model.centre_on(sample.mel[sample.frame_mask[..., 0]])

    def losses(self, draw: int, rng: np.random.Generator, progress: float) -> Losses:
        terms = self._terms(self.model, self._collate(self._schedule[draw]))
        if self._spellings:
            terms["spelling"] = 0.5 * self._spelling_error(self._spellings, rng)
        return Losses(terms)

    def validate(self, model: Autoregressive) -> dict[str, float]:
        groups = group_by_length(self.held_out, _BATCH_FRAMES, np.random.default_rng(0))
        return mean_terms(self._terms(model, self._collate(group)) for group in groups)

    def preview(self, model: Autoregressive) -> Preview:
        _, _, mel, heads = next(self._predictions(model, self.held_out[:1]))
        return Preview(mel, alignment=max(heads, key=diagonal_score))

    def calibrate(self, model: Autoregressive) -> None:
        if isinstance(model, Transformer):
            found = self._predictions(model, self.held_out[:16])
            scores = np.mean([list(map(diagonal_score, heads)) for *_, heads in found], axis=0)
            model.diagonality.copy_(torch.tensor(scores.tolist()))

    def predicted_mels(self) -> Iterator[tuple[Example, Floats]]:
        for example, _, mel, _ in self._predictions(self.model, self.examples):
            yield example, mel

    def alignments(self) -> Iterator[tuple[Example, Tokens, Floats]]:
        """Each example's tokens and attention, (steps, tokens), by the most diagonal head."""
        model = self.model
        leader = int(model.diagonality.argmax()) if isinstance(model, Transformer) else 0
        for example, tokens, _, heads in self._predictions(model, self.examples):
            yield example, tokens, heads[leader]

    @torch.no_grad()
    def _predictions(
        self, model: Autoregressive, examples: Sequence[Example]
    ) -> Iterator[tuple[Example, Tokens, Floats, Floats]]:
        """With each example, its tokens, its mel and every head, (heads, steps, tokens)."""
        for group in group_by_length(examples, 2 * _BATCH_FRAMES, np.random.default_rng(0)):
            made = self._predict(model, self._collate(group))
            for example, mel, heads in zip(group, made.after.cpu(), made.heads.cpu(), strict=True):
                tokens, _ = token_path(example, self._alphabet, self._spellings)
                steps = -(-example.frames // self._stride)
                own = heads[:, :steps, : len(tokens.symbols)]
                yield example, tokens, mel[: example.frames].numpy(), own.numpy()

    def _predict(self, model: Autoregressive, batch: _Batch) -> Prediction:
        mask, keep = batch.real[..., None], model.prenet.draw_dropout(batch.mel[:, :: self._stride])
        window = [self._window(batch)] if model.training and isinstance(model, Transformer) else []
        with mixed_precision():
            encodings = model.encode(batch.tokens, mask)
            made: Prediction = model(encodings, mask, batch.mel, batch.frame_mask, keep, *window)
        return made

    def _terms(self, model: Autoregressive, batch: _Batch) -> dict[str, Tensor]:
        made, frames = self._predict(model, batch), batch.frame_mask
        steps = frames[:, :: self._stride]
        is_last = (steps & ~functional.pad(steps[:, 1:], (0, 0, 0, 1))).expand_as(made.stop)
        stop = functional.binary_cross_entropy_with_logits(
            made.stop, is_last.float(), pos_weight=torch.tensor(_STOP_WEIGHT), reduction="none"
        )
        distances = (self._offsets(self._step_path(batch), batch) / _GUIDE_TOKENS).clamp(-5, 5)
        astray = -(made.heads * (-0.5 * distances.square()).exp()).sum(-1).log()
        astray = astray[:, model.follows] if isinstance(model, Transformer) else astray
        return {
            "before": weighted_mean((made.before - batch.mel).square(), frames),
            "after": weighted_mean((made.after - batch.mel).square(), frames),
            "stop": 2 * weighted_mean(stop, steps),
            "attention": 0.5 * weighted_mean(astray, steps.transpose(1, 2)),
        }

    def _step_path(self, batch: _Batch) -> Tensor:
        return torch.unflatten(batch.path, 1, (-1, self._stride)).mean(-1)

    def _offsets(self, path: Tensor, batch: _Batch) -> Tensor:
        """(batch, 1, steps, tokens): how far each token is ahead of (batch, steps) places."""
        return (torch.arange(batch.tokens.shape[1]) - path[..., None])[:, None]

    def _window(self, batch: _Batch) -> Tensor:
        """What the guard would let each step see, had the step before been about right."""
        last = functional.pad(self._step_path(batch)[:, :-1], (1, 0))
        offsets = self._offsets((last + 0.4 * torch.randn_like(last)).round(), batch)
        is_raw = torch.rand(len(last), 1, 1, 1) > _WINDOWED_SHARE
        return (offsets >= -WINDOW_BEHIND) & (offsets <= WINDOW_AHEAD) | is_raw

    def _spelling_error(self, spellings: Spellings, rng: np.random.Generator) -> Tensor:
        """How badly a fixed random readout of each letter's encoding names its phones."""
        lines = [spellings.draw(_DRILL_WORDS, rng) for _ in range(_DRILL_LINES)]
        texts = [self._alphabet.tokens(words) for words, _ in lines]
        width = round_up(max(len(text.symbols) for text in texts), TOKEN_MULTIPLE)
        labels = np.full((len(lines), width, 2), _UNLABELLED)
        for row, text, (_, sounds) in zip(labels, texts, lines, strict=True):
            letters = np.flatnonzero(is_phone(text))
            if len(letters) == len(sounds):  # An imported table may lack the apostrophe.
                row[letters] = sounds
        tokens, real = stacked(self._padded(text, width) for text in texts)
        with mixed_precision():
            encodings = self.model.encode(tokens, real[..., None])
        shape = (encodings.shape[-1], 2 * len(SOUNDS))
        readout = np.random.default_rng(0).standard_normal(shape, np.float32) * 8 / shape[0] ** 0.5
        logits = (encodings @ torch.as_tensor(readout)).reshape(-1, len(SOUNDS))
        return 2 * functional.cross_entropy(logits, torch.as_tensor(labels).flatten())

    def _collate(self, examples: Sequence[Example]) -> _Batch:
        paths = [token_path(example, self._alphabet, self._spellings) for example in examples]
        width = round_up(max(len(tokens.symbols) for tokens, _ in paths), TOKEN_MULTIPLE)
        frames = round_up(max(each.frames for each in examples), STEP_MULTIPLE * self._stride)
        rows = []
        for example, (tokens, path) in zip(examples, paths, strict=True):
            taken = np.minimum(np.arange(frames), example.frames - 1)
            mel = load_features(example.features).mel[example.start + taken]
            length = round_up(example.frames, self._stride)
            rows.append((*self._padded(tokens, width), mel, path[taken], length))
        return _Batch(*stacked(rows))

    def _padded(self, tokens: Tokens, width: int) -> tuple[np.ndarray, np.ndarray]:
        ids = self._alphabet.ids(tokens)
        return np.pad(ids, (0, width - len(ids))), np.arange(width) < len(ids)
