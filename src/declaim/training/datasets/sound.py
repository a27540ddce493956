"""The faults that can be heard in recordings, without their transcripts."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from declaim.audio.reading import mixed_down, read_channels
from declaim.audio.stft import hann, stft
from declaim.core.speech import Floats
from declaim.training.analysis.hum import MAINS_HZ, Tones, find_tones
from declaim.training.datasets.clips import Clip
from declaim.training.datasets.findings import Finding

NOISY_BELOW_DB = 15
_CLEAR_ENOUGH_DB = 21
_NOISIER_DB = 11
"""Between those two, a clip is noisy if it is this much worse than most."""
_SHORTEST_SECONDS = 0.2
_LONGEST_SECONDS = 120
_FEWEST_FLAT_PEAKS = 6
_HARMLESS_CLIPPING = 0.001
_HUM_PROMINENCE = 14
_LONE_PROMINENCE = 45
"""A held vowel can look like one faint tone, but not like two."""
_FAINTEST_HUM = 10 ** (-50 / 10)
_COMMON = 0.3
"""A fault in more than this share of the clips is the dataset's own, and none is left out."""


class Sound(NamedTuple):
    rate: int
    seconds: float
    peak: float
    digest: bytes
    clipped: float
    """The share of its samples that are cut off."""
    clarity_db: float
    """How far the speech is above the steady noise."""
    tones: dict[int, Tones]
    """By mains frequency."""


def measure(audio: Path) -> Sound:
    channels, rate = read_channels(audio)
    samples, seconds = mixed_down(channels), len(channels) / rate
    peak, digest = float(np.abs(samples).max(initial=0)), hashlib.sha256(samples.tobytes()).digest()
    if not _SHORTEST_SECONDS <= seconds <= _LONGEST_SECONDS or peak < 1e-4:
        return Sound(rate, seconds, peak, digest, 0, 0, {})
    samples = samples - samples.mean()
    tones = {mains: find_tones(samples, rate, mains) for mains in MAINS_HZ}
    clipped = max(map(_clipped_share, channels.T))
    return Sound(rate, seconds, peak, digest, clipped, _clarity_db(samples, rate), tones)


def sound_findings(sounds: Mapping[Clip, Sound]) -> Iterator[Finding]:
    rate = Counter(sound.rate for sound in sounds.values()).most_common(1)[0][0]
    whole = {clip: sound for clip, sound in sounds.items() if sound.tones}
    usual = np.median([sound.clarity_db for sound in whole.values()] or [0])
    least = np.clip(usual - _NOISIER_DB, NOISY_BELOW_DB, _CLEAR_ENOUGH_DB)
    noisy = {clip for clip, sound in whole.items() if sound.clarity_db < least}
    spoiled = {clip for clip, sound in whole.items() if sound.clipped > _HARMLESS_CLIPPING}
    first_with: dict[bytes, Clip] = {}
    for clip, sound in sounds.items():
        if sound.seconds > _LONGEST_SECONDS:
            yield Finding(clip.name, "too-long", f"over {_LONGEST_SECONDS} seconds", left_out=True)
        elif not sound.tones:
            yield Finding(clip.name, "empty", "the recording is silent or too short", left_out=True)
        elif (twin := first_with.setdefault(sound.digest, clip)) is not clip:
            yield Finding(clip.name, "duplicate", f"the same recording as {twin.name}", True)
        else:
            if sound.clipped:
                is_spare = clip in spoiled and len(spoiled) < _COMMON * len(whole)
                yield Finding(clip.name, "clipped", f"{sound.clipped:.2%} of its samples", is_spare)
            if mains := _hum_in(sound):
                level = 10 * np.log10(sound.tones[mains].power[_steady(sound.tones[mains])].sum())
                yield Finding(clip.name, "hum", f"{mains} Hz, at {level:.0f} dB beside the speech")
            elif clip in noisy:
                detail = f"speech is only {sound.clarity_db:.0f} dB above the noise"
                yield Finding(clip.name, "noisy", detail, len(noisy) < _COMMON * len(whole))
            if sound.rate != rate:
                yield Finding(clip.name, "rate", f"{sound.rate} Hz, and most are {rate} Hz")


def tones_to_notch(sounds: Mapping[Clip, Sound]) -> dict[Clip, list[float]]:
    """In Hz. Clips are pooled, which shows harmonics that are too faint to find in any one."""
    notches: dict[Clip, list[float]] = {}
    for mains in MAINS_HZ:
        humming = [clip for clip, sound in sounds.items() if _hum_in(sound) == mains]
        if not humming:
            continue
        found = [sounds[clip].tones[mains] for clip in humming]
        harmonics = 1 + np.flatnonzero(np.median([each.prominence for each in found], axis=0) > 2.5)
        if len(humming) > _COMMON * len(sounds):
            usual = float(np.median([each.hz for each in found]))
            notches = dict.fromkeys(sounds, (usual * harmonics).round(2).tolist()) | notches
        for clip, tones in zip(humming, found, strict=True):
            own = np.union1d(harmonics, 1 + np.flatnonzero(_steady(tones)))
            notches[clip] = (tones.hz * own).round(2).tolist()
    return notches


def _steady(tones: Tones) -> np.typing.NDArray[np.bool_]:
    steady = (tones.prominence > _HUM_PROMINENCE) & (tones.power > _FAINTEST_HUM)
    # No voice is as low as the first harmonic.
    is_sure = steady.sum() > 1 or steady[0] or (tones.prominence[steady] > _LONE_PROMINENCE).any()
    return steady & bool(is_sure)


def _hum_in(sound: Sound) -> int | None:
    """The mains frequency whose hum it has."""
    counts = {mains: tones.prominence[_steady(tones)].sum() for mains, tones in sound.tones.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def _clipped_share(samples: Floats) -> float:
    """Speech reaches its peak once. Clipped speech returns there, even if it was turned down."""
    flat = (samples >= 0.998 * samples.max()) | (samples <= 0.998 * samples.min())
    returns = np.count_nonzero(flat[1:] & ~flat[:-1])
    return float(flat.mean()) if returns >= _FEWEST_FLAT_PEAKS and samples.any() else 0.0


def _clarity_db(samples: Floats, rate: int) -> float:
    size = 2 * round(0.016 * rate)
    power = np.abs(stft(samples, hann(size), size // 2))[:, 3:] ** 2
    # A tenth of the time, steady noise has under a tenth of its mean power.
    noise = np.percentile(power, 10, axis=0).sum() / -np.log(0.9)
    return float(10 * np.log10(power.mean(axis=0).sum() / (noise + 1e-12) + 1e-12))
