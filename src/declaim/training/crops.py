"""Stretches of recordings with their mels, drawn at random for a vocoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from declaim.errors import TrainingError
from declaim.training.analysis.pitch import PHASE_HOP
from declaim.training.features import load_features

Array = TypeVar("Array")


class CachedClip(NamedTuple):
    features: Path
    frames: int
    predicted_mel: Path | None = None
    """An acoustic model's teacher-forced mel, to learn from in place of the true one."""


class Crop(NamedTuple, Generic[Array]):
    """A stretch of one recording. In a batch, each field is a tensor with a batch axis in front."""

    mel: Array
    """(frames, bands)"""
    hz: Array
    """(frames,), like the next three: the pitch of a vocoder's source. See `Features`."""
    turns: Array
    """How many cycles the phase really goes through in each frame."""
    voiced: Array
    sounding: Array
    samples: Array
    """(frames * hop,), like `cycles`, which is the phase of their fundamental, from -0.5 to 0.5."""
    cycles: Array


def crop_of(recording: CachedClip, start: int, length: int) -> Crop[np.ndarray]:
    features, frames = load_features(recording.features), slice(start, start + length)
    mel = np.load(recording.predicted_mel) if recording.predicted_mel else features.mel
    hop = len(features.pcm) // len(features.mel)
    first, stop = start * hop, frames.stop * hop
    points = np.arange(first, stop + 1) / PHASE_HOP
    cycles = np.interp(points, np.arange(len(features.phase)), features.phase)
    return Crop(
        mel[frames],
        features.source_hz[frames],
        np.diff(cycles[::hop]).astype(np.float32),
        features.voiced[frames],
        features.sounding[frames],
        features.samples(first, stop),
        (cycles - np.rint(cycles))[:-1].astype(np.float32),
    )


class Cropper:
    """Gives every frame about the same chance."""

    def __init__(self, recordings: Sequence[CachedClip], frames: int) -> None:
        self._frames = frames
        self.recordings = [each for each in recordings if each.frames >= frames]
        if not self.recordings:
            raise TrainingError("every clip is too short for a vocoder; record whole sentences")
        self._ends = np.cumsum([each.frames for each in self.recordings])

    def draw(self, count: int, rng: np.random.Generator) -> list[Crop[np.ndarray]]:
        picks = np.searchsorted(self._ends, rng.integers(self._ends[-1], size=count), "right")
        return [
            crop_of(each, int(rng.integers(each.frames - self._frames + 1)), self._frames)
            for each in (self.recordings[pick] for pick in picks)
        ]
