"""Recorded audio, such as an intro, that a script inserts by name."""

import math
from collections.abc import Collection, Mapping
from os import PathLike
from pathlib import Path

import numpy as np

from declaim.audio.loudness import loudness
from declaim.audio.reading import read_audio
from declaim.core.script import Script
from declaim.core.speech import Take
from declaim.errors import AudioError, UsageError
from declaim.render.level import VOICE_LUFS
from declaim.render.stored_take import StoredTake

_FADE_SECONDS = 0.005


def clip_key(name: str) -> str:
    return f"clip {name.casefold()}"


def clips_in(script: Script) -> list[str]:
    return list(dict.fromkeys(each.clip for each in script.paragraphs if each.clip))


def check_clips(given: Collection[str], inserted: Collection[str]) -> None:
    known = {name.casefold() for name in inserted}
    for name in given:
        if name.casefold() not in known:
            raise UsageError(
                f"the script inserts no clip {name!r}; put the line [clip {name}] where it "
                "belongs, or name the clip after a cue such as [Theme music]"
            )


def find_clips(script: Script, given: Mapping[str, str | PathLike[str]]) -> dict[str, Path]:
    """The file for each clip that the script inserts. Only the user's options can name one."""
    files = {name.casefold(): Path(path) for name, path in given.items()}
    for name in clips_in(script):
        if name.casefold() not in files:
            raise UsageError(f"the script inserts the clip {name!r}; add --clip {name}=FILE")
    return {name: files[name.casefold()] for name in clips_in(script)}


def load_clip(path: Path, sample_rate: int) -> StoredTake:
    """The clip in mono, as loud as the voices, with no click at either end."""
    samples = read_audio(path, sample_rate)
    if not len(samples):
        raise AudioError(f"the clip {path} is empty; choose another file")
    level = loudness(samples, sample_rate)
    samples = samples * np.float32(10 ** ((VOICE_LUFS - level) / 20) if math.isfinite(level) else 1)
    size = min(round(_FADE_SECONDS * sample_rate), len(samples))
    ramp = np.linspace(0, 1, size, dtype=np.float32)
    samples[:size] *= ramp
    samples[-size:] *= ramp[::-1]
    return StoredTake(Take(samples, np.zeros((0, 2), np.float32)), sample_rate)
