"""Examples, padded into tensors for an acoustic model."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from declaim.text.timing import frame_layout, round_up, takes_time
from declaim.training.examples import Example
from declaim.training.features import load_features
from declaim.voices import Card

# Few distinct shapes keep the CPU's compiled kernels in their cache.
TOKEN_MULTIPLE = 8
STEP_MULTIPLE = 8


class Batch(NamedTuple):
    tokens: Tensor
    """(batch, tokens), like the next two; zero is padding."""
    durations: Tensor
    timed: Tensor
    owners: Tensor
    """(batch, frames), like the next two."""
    hz: Tensor
    voiced: Tensor
    timing: Tensor
    """(batch, frames, 4)"""
    mel: Tensor
    """(batch, frames, bands)"""
    speakers: Tensor
    """(batch, speakers): each one's share."""
    language: Tensor
    """(batch,)"""
    has_samples: Tensor
    """(batch,): false for a mel that a teacher only sketched, which has no texture to learn."""

    @property
    def token_mask(self) -> Tensor:
        return (self.tokens > 0)[..., None]

    @property
    def frame_mask(self) -> Tensor:
        frames = torch.arange(self.mel.shape[1])
        return (frames < self.durations.sum(1, keepdim=True))[..., None]


class Schedule:
    """Which examples each draw takes: a function of its number, so that a run can resume."""

    def __init__(self, examples: Sequence[Example], frames: int) -> None:
        self._examples, self._frames = examples, frames
        self.draws_an_epoch = max(1, sum(example.frames for example in examples) // frames)
        self._epoch: tuple[int, list[list[Example]]] = (-1, [])

    def __getitem__(self, draw: int) -> list[Example]:
        epoch, place = divmod(draw, self.draws_an_epoch)
        if epoch != self._epoch[0]:
            rng = np.random.default_rng(epoch)
            self._epoch = (epoch, group_by_length(self._examples, self._frames, rng))
        groups = self._epoch[1]
        return groups[place % len(groups)]


def columns(rows: Iterable[Sequence[ArrayLike]]) -> list[np.ndarray]:
    """One array for each column of `rows`."""
    return [np.stack(column) for column in zip(*rows, strict=True)]


def stacked(rows: Iterable[Sequence[ArrayLike]]) -> list[Tensor]:
    """One tensor, on the device in use, for each column of `rows`."""
    return list(map(torch.as_tensor, columns(rows)))


def group_by_length(
    examples: Sequence[Example], frames: int, rng: np.random.Generator
) -> list[list[Example]]:
    """One epoch's batches, of about `frames` frames each, in random order."""
    lengths = np.array([example.frames for example in examples])
    groups: list[list[Example]] = [[]]
    for index in np.argsort(lengths * rng.uniform(0.92, 1.08, len(lengths))):
        if groups[-1] and (len(groups[-1]) + 1) * lengths[index] > frames:
            groups.append([])
        groups[-1].append(examples[index])
    return [groups[index] for index in rng.permutation(len(groups))]


def collate(examples: Sequence[Example], card: Card, frames_per_step: int) -> list[np.ndarray]:
    """The fields of a `Batch` for the model of this card."""
    alphabet, names = card.alphabet(), [speaker.name for speaker in card.speakers]
    tokens = round_up(max(len(example.durations) for example in examples), TOKEN_MULTIPLE)
    frames = round_up(max(example.frames for example in examples), STEP_MULTIPLE * frames_per_step)
    rows = []
    for example in examples:
        features = load_features(example.features)
        padding = (0, tokens - len(example.durations))
        shares = [example.speakers.get(name, 0) for name in names] if example.speakers else [1]
        layout = frame_layout(example.durations, frames)
        taken = example.start + np.minimum(np.arange(frames), example.frames - 1)
        rows.append(
            (
                np.pad(alphabet.ids(alphabet.tokens(example.words, example.resumes)), padding),
                np.pad(example.durations, padding),
                np.pad(takes_time(example.tokens), padding),
                layout.owners,
                features.hz[taken],
                features.voiced[taken],
                layout.timing,
                features.mel[taken],
                np.array(shares, np.float32),
                np.array(card.language_index(example.words[0].language)),
                np.array(len(features.pcm) > 0),
            )
        )
    return columns(rows)
