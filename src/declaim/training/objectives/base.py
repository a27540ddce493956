"""What the training loop asks of every model."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
from torch import Tensor, nn

from declaim.core.speech import Floats
from declaim.training.crops import CachedClip, Crop, Cropper, crop_of
from declaim.training.examples import Example
from declaim.voices import Card

Model = TypeVar("Model", bound=nn.Module)

_VALIDATION_BATCHES = 4
_PREVIEW_FRAMES = 300


class Losses(NamedTuple):
    model: dict[str, Tensor]
    """Weighted terms, which are added up."""
    discriminator: Tensor | None = None


class Preview(NamedTuple):
    """What a model makes of one held-out clip."""

    mel: Floats
    """(frames, bands)"""
    samples: Floats | None = None
    alignment: Floats | None = None
    """(steps, tokens)"""


@dataclass(eq=False)
class Objective(ABC, Generic[Model]):
    model: Model

    rate: ClassVar[float]
    discriminator_rate = 7e-4
    smallest_matrix = 64
    settled_from = 0.0
    """The progress from which scores can be compared: a discriminator worsens them as it helps."""

    def __post_init__(self) -> None:
        self.discriminator = nn.ModuleList()
        self.useful_batches = math.inf
        """Past these, a model that started from another only learns its few clips by heart."""

    def prepare(self, is_new: bool) -> None:
        """Set what the data says directly, before the first step."""

    def rate_scales(self, progress: float) -> dict[str, float]:
        """For every part of the model or for none: its learning rate, as a multiple of `rate`."""
        return {}

    @abstractmethod
    def losses(self, draw: int, rng: np.random.Generator, progress: float) -> Losses:
        """Score the batch of that number; `progress` runs from 0 to 1 over the run."""

    @abstractmethod
    def validate(self, model: Model) -> dict[str, float]:
        """The terms of the loss on held-out clips."""

    @abstractmethod
    def preview(self, model: Model) -> Preview: ...

    def calibrate(self, model: Model) -> None:
        """Set what the trained model is found to need."""


@dataclass(eq=False)
class AcousticObjective(Objective[Model]):
    examples: Sequence[Example]
    held_out: Sequence[Example]
    card: Card
    batch_scale: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        self.held_out = self.held_out or self.examples[:8]

    @abstractmethod
    def predicted_mels(self) -> Iterator[tuple[Example, Floats]]:
        """The mel, (frames, bands), that the model makes of each example, in step with it."""


@dataclass(eq=False)
class VocoderObjective(Objective[Model]):
    recordings: Sequence[CachedClip]
    held_out: Sequence[CachedClip]
    batch_scale: int = 1

    crops: ClassVar[int]
    frames: ClassVar[int]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.batch_size = self.crops * self.batch_scale
        self.cropper = Cropper(self.recordings, self.frames)
        usable = [each for each in self.held_out if each.frames >= self.frames]
        self._held_out = Cropper(usable or self.recordings, self.frames)

    @abstractmethod
    def terms(
        self, model: Model, drawn: Sequence[Crop[np.ndarray]], rng: np.random.Generator
    ) -> dict[str, Tensor]: ...

    @abstractmethod
    def resynthesize(self, model: Model, crop: Crop[np.ndarray]) -> Floats: ...

    def losses(self, draw: int, rng: np.random.Generator, progress: float) -> Losses:
        return Losses(self.terms(self.model, self.cropper.draw(self.batch_size, rng), rng))

    def validate(self, model: Model) -> dict[str, float]:
        rng = np.random.default_rng(0)
        return mean_terms(
            self.terms(model, self._held_out.draw(self.batch_size, rng), rng)
            for _ in range(_VALIDATION_BATCHES)
        )

    def preview(self, model: Model) -> Preview:
        recording = self._held_out.recordings[0]
        crop = crop_of(recording, 0, min(recording.frames, _PREVIEW_FRAMES))
        return Preview(crop.mel, self.resynthesize(model, crop))


def weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.expand_as(values).sum()


def mean_terms(batches: Iterable[dict[str, Tensor]]) -> dict[str, float]:
    rows = list(batches)
    return {name: float(np.mean([row[name].item() for row in rows])) for name in rows[0]}
