"""Aligns a dataset: finds how long each phone and silence of its clips lasts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from declaim.core.arpabet import to_arpabet
from declaim.core.script import Word
from declaim.training.aligner import (
    SILENCE,
    STATES_PER_PHONE,
    Aligner,
    StatePath,
    Utterance,
    cepstra,
    fits,
    state_chain,
)
from declaim.training.features import load_features

_ADAPTATION_CLIPS = 250
_CLIPS_AT_ONCE = 256


class Transcribed(NamedTuple):
    name: str
    features: Path
    words: tuple[Word, ...]
    speakers: Mapping[str, float] | None = None
    """Each speaker's share in it, where a dataset has several. A teacher's voices can be mixed."""


@dataclass(frozen=True, slots=True)
class Alignment:
    clip: Transcribed
    phones: list[list[int]]
    """The frames of each phone of each word."""
    silences: list[int]
    """The frames before each word, and after the last."""
    misfit: float


def utterance_of(clip: Transcribed) -> Utterance:
    return Utterance(cepstra(load_features(clip.features).mel), state_chain(clip.words))


def align_clips(clips: Sequence[Transcribed]) -> list[Alignment]:
    """Adapt the bundled aligner to the speaker, and align the clips that are long enough."""
    sample = map(utterance_of, clips[:: 1 + len(clips) // _ADAPTATION_CLIPS])
    usable = [utterance for utterance in sample if fits(utterance)]
    if not usable:
        return []
    aligner = Aligner.load().adapted(usable)
    alignments = []
    for start in range(0, len(clips), _CLIPS_AT_ONCE):
        pairs = [(clip, utterance_of(clip)) for clip in clips[start : start + _CLIPS_AT_ONCE]]
        pairs = sorted((pair for pair in pairs if fits(pair[1])), key=lambda p: len(p[1].cepstra))
        paths = aligner.align([utterance for _, utterance in pairs])
        for (clip, utterance), path in zip(pairs, paths, strict=True):
            alignments.append(Alignment(clip, *segments(clip.words, utterance, path), path.misfit))
    return alignments


def segments(
    words: Sequence[Word], utterance: Utterance, path: StatePath
) -> tuple[list[list[int]], list[int]]:
    """An `Alignment`'s phones and silences, from the aligner's path."""
    frames = np.bincount(path.links, minlength=len(utterance.states))
    silent = utterance.states == SILENCE
    lengths = iter(frames[~silent].reshape(-1, STATES_PER_PHONE).sum(axis=1).tolist())
    # The aligner knows ARPAbet, in which a phoneme of another language may be two phones.
    phonemes = [
        [sum(next(lengths) for _ in to_arpabet((each,), word.language)) for each in word.phonemes]
        for word in words
    ]
    return phonemes, frames[silent].tolist()
