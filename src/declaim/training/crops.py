"""Stretches of recordings with their mels, drawn at random for a vocoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from declaim.core.speech import Floats
from declaim.errors import TrainingError
from declaim.training.analysis.pitch import PHASE_HOP
from declaim.training.features import Features, load_features


class CachedClip(NamedTuple):
    features: Path
    frames: int
    predicted_mel: Path | None = None
    """An acoustic model's teacher-forced mel, to learn from in place of the true one."""


class Crop(NamedTuple):
    features: Features
    frames: slice
    mel: Floats
    """(frames, bands)"""
    samples: Floats
    """(frames * hop,), like `cycles`, which is the phase of their fundamental."""
    cycles: NDArray[np.float64]


def crop_of(recording: CachedClip, start: int, length: int) -> Crop:
    features, frames = load_features(recording.features), slice(start, start + length)
    mel = np.load(recording.predicted_mel) if recording.predicted_mel else features.mel
    hop = len(features.pcm) // len(features.mel)
    first, stop = start * hop, frames.stop * hop
    points = np.arange(first, stop) / PHASE_HOP
    cycles = np.interp(points, np.arange(len(features.phase)), features.phase)
    return Crop(features, frames, mel[frames], features.samples(first, stop), cycles)


class Cropper:
    """Gives every frame about the same chance."""

    def __init__(self, recordings: Sequence[CachedClip], frames: int) -> None:
        self._frames = frames
        self.recordings = [each for each in recordings if each.frames >= frames]
        if not self.recordings:
            raise TrainingError("every clip is too short for a vocoder; record whole sentences")
        self._ends = np.cumsum([each.frames for each in self.recordings])

    def draw(self, count: int, rng: np.random.Generator) -> list[Crop]:
        picks = np.searchsorted(self._ends, rng.integers(self._ends[-1], size=count), "right")
        return [
            crop_of(each, int(rng.integers(each.frames - self._frames + 1)), self._frames)
            for each in (self.recordings[pick] for pick in picks)
        ]
