"""From a dataset folder to what the objectives draw their batches from."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from declaim.audio.mel import MelSpec
from declaim.errors import AudioError, TrainingError
from declaim.text import read_text
from declaim.training.alignment import (
    Example,
    Transcribed,
    align_clips,
    examples_of,
)
from declaim.training.dataset import Clip
from declaim.training.features import cache_features

log = logging.getLogger(__name__)


def transcribe(clips: Sequence[Clip], spec: MelSpec, cache: Path) -> list[Transcribed]:
    """Measure each clip and read its transcript, leaving out those that cannot be used."""
    log.info("Analysing %d clips", len(clips))
    usable = []
    for clip in clips:
        phrases = list(read_text(clip.text))
        words = tuple(word for phrase in phrases for word in phrase.words)
        if clip.audio is None:
            log.warning("Left out %s: its recording is missing", clip.name)
        elif not words or any(phrase.problems for phrase in phrases):
            log.warning("Left out %s: its transcript is empty or cannot be read", clip.name)
        else:
            try:
                usable.append(
                    Transcribed(clip.name, cache_features(clip.audio, spec, cache), words)
                )
            except AudioError as error:
                log.warning("Left out %s: %s", clip.name, error)
    if not usable:
        raise TrainingError("no clip can be used; mend the ones named above")
    return usable


def aligned_examples(clips: Sequence[Transcribed]) -> list[Example]:
    log.info("Aligning %d clips", len(clips))
    alignments = align_clips(clips)
    if not alignments:
        raise TrainingError("no clip matches its transcript; check the ids in metadata.csv")
    kept = {alignment.clip.name for alignment in alignments}
    if dropped := [clip.name for clip in clips if clip.name not in kept]:
        log.warning("Left out %d that align badly: %s", len(dropped), ", ".join(dropped))
    rng = np.random.default_rng(0)
    return [example for alignment in alignments for example in examples_of(alignment, rng)]
