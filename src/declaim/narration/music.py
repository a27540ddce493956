"""Music under a programme: looped, faded at both ends, and ducked while anyone speaks."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from declaim.audio.blocks import BLOCK_SIZE, regroup
from declaim.audio.loudness import loudness
from declaim.audio.reading import mixed_down, read_channels
from declaim.audio.resampling import resample
from declaim.core.speech import Floats
from declaim.errors import AudioError

DEFAULT_MUSIC_DB = -25.0
"""How far it lies under the speech. At the -20 that WCAG allows, recognisers lose words."""
LEAD_IN_SECONDS, LEAD_OUT_SECONDS = 3.0, 4.0
"""How long it plays alone before the first word and after the last."""

_ALONE_DB = 16
"""How far it rises when nobody speaks, though never above the speech."""
_SHORTEST_GAP_SECONDS = 2.5
"""In a shorter pause it stays low, or it would pump between sentences."""
_DUCK_SECONDS, _RISE_SECONDS = 0.6, 1.0
_FADE_IN_SECONDS, _FADE_OUT_SECONDS = 1.0, 2.5
_CROSSFADE_SECONDS = 1.0
_LOWEST_RATE, _HIGHEST_RATE = 22050, 48000
_SILENT_SHARE = 1e-3


class Sound(NamedTuple):
    """When a phrase or a clip is heard, in seconds."""

    start: float
    end: float
    is_speech: bool


class Music:
    """A file's music, at the wanted sample rate or else its own."""

    def __init__(self, path: Path, sample_rate: int | None) -> None:
        channels, rate = read_channels(path)
        self.sample_rate = sample_rate or min(max(rate, _LOWEST_RATE), _HIGHEST_RATE)
        self.channels = 2 if channels.shape[1] == 2 else 1
        samples = channels if self.channels == 2 else mixed_down(channels)
        samples = resample(samples, rate, self.sample_rate)
        self._lufs = loudness(samples, self.sample_rate)
        if not math.isfinite(self._lufs):
            raise AudioError(f"the music {path} is silent; choose another file")
        self._samples = samples = _trimmed(samples)
        if len(samples) < self.sample_rate / 4:
            raise AudioError(f"the music {path} is too short to loop; choose another file")
        overlap = min(round(_CROSSFADE_SECONDS * self.sample_rate), len(samples) // 4)
        self._period = len(samples) - overlap
        rising = np.sqrt(np.linspace(0, 1, overlap, dtype=np.float32))
        self._seam = (samples[:overlap].T * rising + samples[self._period :].T * rising[::-1]).T

    def under(
        self,
        speech: Iterable[Floats],
        speech_lufs: float,
        sounds: Sequence[Sound],
        seconds: float,
        level_db: float,
    ) -> Iterator[Floats]:
        """Mix it into `seconds` of mono speech, in which `sounds` are heard."""
        speech_lufs += 10 * math.log10(self.channels)  # It sounds in each channel.
        low = 10 ** ((speech_lufs + level_db - self._lufs) / 20)
        times, gains = _envelope(sounds, seconds, 10 ** (min(_ALONE_DB, -level_db) / 20))
        blocks = zip(regroup(speech), regroup(self._looped()), strict=False)
        for index, (block, music) in enumerate(blocks):
            now = (index * BLOCK_SIZE + np.arange(len(block))) / self.sample_rate
            fades = np.minimum(now / _FADE_IN_SECONDS, (seconds - now) / _FADE_OUT_SECONDS)
            gain = low * np.interp(now, times, gains) * np.minimum(fades, 1) ** 2
            yield (music[: len(block)].T * gain.astype(np.float32) + block).T

    def _looped(self) -> Iterator[Floats]:
        yield self._samples[: self._period]
        while True:
            yield self._seam
            yield self._samples[len(self._seam) : self._period]


def _trimmed(samples: Floats) -> Floats:
    """Without the silence at its ends, which would leave a hole in each loop."""
    least = _SILENT_SHARE * max(samples.max(), -samples.min())
    heard = ((samples > least) | (samples < -least)).reshape(len(samples), -1).any(axis=1)
    return samples[heard.argmax() : len(heard) - heard[::-1].argmax()]


def _envelope(sounds: Sequence[Sound], seconds: float, alone: float) -> Floats:
    """Shape (2, points): times, and gains that are 1 under speech and 0 under a clip."""
    points: list[tuple[float, float]] = []
    early, late = -_SHORTEST_GAP_SECONDS, seconds + _SHORTEST_GAP_SECONDS
    for before, after in pairwise([Sound(early, early, True), *sounds, Sound(late, late, True)]):
        points.append((before.end, before.is_speech))
        if after.start - before.end >= _SHORTEST_GAP_SECONDS:
            points += [(before.end + _RISE_SECONDS, alone), (after.start - _DUCK_SECONDS, alone)]
        points.append((after.start, after.is_speech))
    return np.array(points).T
