"""What training needs of each recording, computed once and kept on disk."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from declaim.audio.mel import MelSpec, mel_spectrogram
from declaim.audio.reading import read_audio
from declaim.audio.resampling import resample
from declaim.core.files import atomic_output
from declaim.core.speech import Floats
from declaim.errors import AudioError
from declaim.training.analysis.creak import find_creak, with_creak
from declaim.training.analysis.hum import without_hum
from declaim.training.analysis.pitch import PHASE_HOP, locked_phase, track_pitch

BASE_MEL = MelSpec()
"""Recordings are measured and aligned in this recipe, and `converted` to any other."""
SPEECH_RMS = 0.1
_FORMAT = 2
_SAMPLE_SCALE = 16384
_SHORTEST_FRAMES = 16
_MARGIN_FRAMES = 8


@dataclass(frozen=True, slots=True)
class Features:
    pcm: NDArray[np.int16]
    """(frames * hop,)"""
    mel: Floats
    """(frames, bands)"""
    hz: Floats
    voiced: NDArray[np.bool_]
    """(frames,), like `hz`."""
    source_hz: Floats
    sounding: NDArray[np.bool_]
    """The same for a vocoder's source, which also follows creak."""
    phase: NDArray[np.float64]
    """See `locked_phase`."""

    def samples(self, start: int, stop: int) -> Floats:
        return self.pcm[start:stop].astype(np.float32) / np.float32(_SAMPLE_SCALE)


def analyse(samples: Floats) -> Features:
    """Trim a recording's dead ends, bring its speech to one level, and measure it."""
    spec = BASE_MEL
    frames = samples[: len(samples) // spec.hop * spec.hop].reshape(-1, spec.hop)
    power = np.mean(frames**2, axis=1)
    if len(frames) < _SHORTEST_FRAMES or power.max() < 1e-10:
        raise AudioError("the recording is silent or too short")
    level = power[power > 1e-3 * power.max()].mean()
    audible = np.flatnonzero(power > 1e-5 * level)
    frames = frames[max(0, audible[0] - _MARGIN_FRAMES) : audible[-1] + 1 + _MARGIN_FRAMES]
    levelled = np.clip(frames.ravel() * (SPEECH_RMS / np.sqrt(level)), -1.99, 1.99)
    hz, voiced = track_pitch(levelled, spec.sample_rate, spec.hop)
    creak = find_creak(levelled, spec.sample_rate, voiced, spec.hop)
    source_hz, sounding = with_creak(hz, voiced, creak, spec.sample_rate, spec.hop)
    pulses = [pulse for run in creak for pulse in run]
    return Features(
        np.rint(levelled * _SAMPLE_SCALE).astype(np.int16),
        mel_spectrogram(levelled, spec),
        hz,
        voiced,
        source_hz,
        sounding,
        locked_phase(levelled, spec.sample_rate, source_hz, voiced, spec.hop, pulses),
    )


def converted(base: Features, spec: MelSpec) -> Features:
    """The same stretch of time, in another recipe's samples and frames."""
    samples = resample(base.samples(0, len(base.pcm)), BASE_MEL.sample_rate, spec.sample_rate)
    count = len(samples) // spec.hop
    samples = samples[: count * spec.hop].clip(-1.99, 1.99)
    nearest = (np.arange(count) + 0.5) * spec.frame_seconds / BASE_MEL.frame_seconds
    frames = np.minimum(nearest.astype(int), len(base.mel) - 1)
    points = np.arange(len(samples) // PHASE_HOP + 2) * BASE_MEL.sample_rate / spec.sample_rate
    return Features(
        np.rint(samples * _SAMPLE_SCALE).astype(np.int16),
        mel_spectrogram(samples, spec)[:count],
        base.hz[frames],
        base.voiced[frames],
        base.source_hz[frames],
        base.sounding[frames],
        np.interp(points, np.arange(len(base.phase)), base.phase),
    )


def cache_features(audio: Path, folder: Path, hum: Sequence[float] = ()) -> Path:
    """The file in `folder` that holds this recording's features, with `hum` (in Hz) taken out."""

    def make() -> Features:
        rate = BASE_MEL.sample_rate
        return analyse(without_hum(read_audio(audio, rate), rate, hum))

    notched = f" {list(hum)}" if hum else ""
    return _cached(f"{_FORMAT} {BASE_MEL}{notched}".encode() + audio.read_bytes(), folder, make)


def cache_converted(base: Path, spec: MelSpec) -> Path:
    if spec == BASE_MEL:
        return base
    identity = f"{spec} {base.name}".encode()
    return _cached(identity, base.parent, lambda: converted(load_features(base), spec))


def load_features(path: Path) -> Features:
    return Features(**load_file(path))


def save_features(features: Features, path: Path) -> None:
    with atomic_output(path) as partial:
        save_file({name: getattr(features, name) for name in Features.__slots__}, partial)


def _cached(identity: bytes, folder: Path, make: Callable[[], Features]) -> Path:
    path = folder / f"{hashlib.sha256(identity).hexdigest()[:24]}.safetensors"
    if not path.exists():
        save_features(make(), path)
    return path
