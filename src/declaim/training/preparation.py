"""From a dataset to what the objectives draw their batches from."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from declaim.audio.mel import MelSpec
from declaim.core.script import DEFAULT_LANGUAGE
from declaim.errors import TrainingError
from declaim.training.alignment import Alignment, Transcribed
from declaim.training.crops import CachedClip
from declaim.training.datasets.checking import check_clips
from declaim.training.datasets.clips import read_dataset
from declaim.training.datasets.summary import headline
from declaim.training.examples import Example, examples_of
from declaim.training.features import BASE_MEL, cache_converted, load_features
from declaim.voices import Card

log = logging.getLogger(__name__)

_MOST_NAMED = 12
_HELD_OUT_EVERY = 25
_MOST_HELD_OUT = 40
_LONGEST_FRAMES = 1000
_LONGEST_ATTENDED_FRAMES = {"tacotron2": 560, "transformer": 1500}
"""Attention costs the square of an example's length, but a Transformer must see long ones."""


@dataclass(frozen=True, slots=True)
class Material:
    """The clips that can be learned from."""

    alignments: list[Alignment]

    @property
    def clips(self) -> list[Transcribed]:
        return [alignment.clip for alignment in self.alignments]

    @property
    def seconds(self) -> float:
        frames = sum(sum(each.silences) + sum(map(sum, each.phones)) for each in self.alignments)
        return frames * BASE_MEL.frame_seconds

    def split(self) -> tuple[list[Transcribed], list[Transcribed]]:
        """The clips to learn from, and those that are held out to judge by."""
        clips = sorted(self.clips, key=lambda clip: clip.name)
        every = max(_HELD_OUT_EVERY, len(clips) // _MOST_HELD_OUT)
        held_out = clips[every // 2 :: every]
        del clips[every // 2 :: every]
        return clips, held_out

    def examples(self, card: Card) -> tuple[list[Example], list[Example]]:
        """The same split, cut at pauses where a clip is too long for that voice."""
        attended = _LONGEST_ATTENDED_FRAMES[card.architecture]
        longest = _LONGEST_FRAMES if card.attention == "duration" else attended
        rng, apart = np.random.default_rng(0), {clip.features for clip in self.split()[1]}
        cut = [each for clip in self.alignments for each in examples_of(clip, rng, longest)]
        return [e for e in cut if e.features not in apart], [e for e in cut if e.features in apart]

    def recordings(self, spec: MelSpec, predicted: Path | None = None) -> list[list[CachedClip]]:
        """The same split, for a vocoder of that mel. `predicted` is a folder of mels to learn."""

        def cached(clip: Transcribed) -> CachedClip:
            path = cache_converted(clip.features, spec)
            mel = predicted / f"{path.stem}.npy" if predicted else None
            return CachedClip(path, len(load_features(path).mel), mel)

        return [list(map(cached, part)) for part in self.split()]


def longest_phrase(card: Card, examples: list[Example]) -> int:
    """In phones. A Transformer is lost at positions that it has seldom seen, and an LSTM is not."""
    phones = [sum(len(word.phones) for word in each.words) for each in examples]
    percentile = 97 if card.architecture == "transformer" else 99.7
    return int(np.clip(np.percentile(phones, percentile), 60, 200))


def prepare(dataset: Path, cache: Path, language: str = DEFAULT_LANGUAGE) -> Material:
    """Check the dataset, and say what is done about it."""
    clips = read_dataset(dataset)
    cache.mkdir(parents=True, exist_ok=True)
    checked, names = check_clips(clips, cache, language), defaultdict(list)
    for finding in checked.findings:
        if finding.clip and (finding.left_out or finding.problem in ("clipped", "noisy")):
            names[finding.left_out, finding.problem].append(finding.clip)
    for (is_left_out, problem), affected in names.items():
        listed = ", ".join(affected[:_MOST_NAMED]) + ", ..." * (len(affected) > _MOST_NAMED)
        log.warning(
            "%s %d (%s): %s", "Left out" if is_left_out else "Kept", len(affected), problem, listed
        )
    if checked.notched:
        log.warning("Notched mains hum out of %d clips", checked.notched)
    if not checked.alignments:
        raise TrainingError("no clip can be used; `declaim check` says why")
    log.info("%s", headline(checked))
    return Material(checked.alignments)
