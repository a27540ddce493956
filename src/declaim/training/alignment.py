"""Aligns a dataset: from clips to examples whose every token has a duration."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from declaim.audio.mel import MelSpec
from declaim.audio.resampling import resample
from declaim.core.arpabet import to_arpabet
from declaim.core.script import Mark, Word
from declaim.core.speech import Floats, Ints
from declaim.text import spoken_words
from declaim.text.timing import takes_time
from declaim.text.tokens import RESUME, Tokens, tokenize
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
from declaim.training.features import BASE_MEL, analyse, cache_converted, load_features

_PAUSE_FRAMES = 9
"""An unpunctuated silence this long is a breath; a shorter one belongs to the phones beside it."""
_LEAD_FRAMES = 2
_TAIL_FRAMES = 5
_LONGEST_PAUSE_FRAMES = 130
_USUAL_MISFIT, _WRONG_MISFIT = 0.4, 3.2
"""A dataset whose median reaches the second has mostly wrong transcripts: one line out, perhaps."""
_ADAPTATION_CLIPS = 250
_CLIPS_AT_ONCE = 256
_SENTENCE_ENDS = (Mark.STOP, Mark.EXCLAMATION, Mark.QUESTION, Mark.WH_QUESTION)


class Transcribed(NamedTuple):
    name: str
    features: Path
    words: tuple[Word, ...]
    speakers: Mapping[str, float] | None = None
    """Each speaker's share in it, where a dataset has several. A teacher's voices can be mixed."""


@dataclass(frozen=True, slots=True)
class Example:
    """A stretch of one recording, from frame `start`."""

    features: Path
    start: int
    tokens: Tokens
    durations: Ints
    """(tokens,) frames."""
    words: tuple[Word, ...]
    speakers: Mapping[str, float] | None = None

    @property
    def resumes(self) -> bool:
        return self.tokens.symbols[0] == RESUME

    @property
    def frames(self) -> int:
        return int(self.durations.sum())

    def converted(self, spec: MelSpec) -> "Example":
        """From the base recipe's frames to those of `spec`."""
        if spec == BASE_MEL:
            return self
        edges = np.cumsum([self.start, *self.durations]) * BASE_MEL.frame_seconds
        frames = (edges / spec.frame_seconds).astype(np.int64)
        features = cache_converted(self.features, spec)
        return replace(self, features=features, start=int(frames[0]), durations=np.diff(frames))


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
            alignments.append(Alignment(clip, *_segments(clip.words, utterance, path), path.misfit))
    return alignments


def judge_alignments(
    clips: Sequence[Transcribed], alignments: Sequence[Alignment]
) -> tuple[list[Alignment], list[tuple[str, tuple[str, str]]]]:
    """The good alignments, and each other clip's name with its problem and the detail of it."""
    aligned = {alignment.clip.features for alignment in alignments}
    too_fast = ("mismatch", "the recording is too short for its transcript")
    good, faults = [], [(clip.name, too_fast) for clip in clips if clip.features not in aligned]
    typical = float(np.median([alignment.misfit for alignment in alignments] or [0]))
    worst = 1.5 * (typical if typical < _WRONG_MISFIT else _USUAL_MISFIT) + 1.3
    for alignment in alignments:
        pause = max(alignment.silences[1:-1], default=0)
        if alignment.misfit >= worst:
            faults.append(
                (alignment.clip.name, ("mismatch", "it does not sound like its transcript"))
            )
        elif pause > _LONGEST_PAUSE_FRAMES:
            seconds = pause * BASE_MEL.frame_seconds
            faults.append((alignment.clip.name, ("pause", f"{seconds:.1f} seconds of silence")))
        else:
            good.append(alignment)
    return good, faults


def phone_seconds(samples: Floats, sample_rate: int, text: str) -> Floats:
    """(phones,): how long the bundled aligner finds each phone of `text` to last in `samples`."""
    spec, words = BASE_MEL, spoken_words(text)
    mel = analyse(resample(samples, sample_rate, spec.sample_rate)).mel
    utterance = Utterance(cepstra(mel), state_chain(words))
    phones, _ = _segments(words, utterance, next(Aligner.load().align([utterance])))
    return np.concatenate(phones).astype(np.float32) * np.float32(spec.frame_seconds)


def _segments(
    words: Sequence[Word], utterance: Utterance, path: StatePath
) -> tuple[list[list[int]], list[int]]:
    frames = np.bincount(path.links, minlength=len(utterance.states))
    silent = utterance.states == SILENCE
    lengths = iter(frames[~silent].reshape(-1, STATES_PER_PHONE).sum(axis=1).tolist())
    # The aligner knows ARPAbet, in which a phoneme of another language may be two phones.
    phonemes = [
        [sum(next(lengths) for _ in to_arpabet((each,), word.language)) for each in word.phonemes]
        for word in words
    ]
    return phonemes, frames[silent].tolist()


def examples_of(alignment: Alignment, rng: np.random.Generator, longest: int) -> Iterator[Example]:
    """Cut a clip into examples, at pauses: between sentences, past `longest` frames, and at random.

    Cuts within a sentence teach how a phrase sounds when its sentence goes on, and how it resumes.
    """
    words, phones, silences = _settle_pauses(alignment, rng)
    starts = np.cumsum([0, *(gap + sum(word) for gap, word in zip(silences, phones, strict=False))])
    clip, cuts = alignment.clip, [0]
    for index in range(1, len(words)):
        remaining = starts[-1] - starts[cuts[-1]]
        due = remaining > longest and starts[index] - starts[cuts[-1]] > longest // 4
        due |= words[index - 1].mark in _SENTENCE_ENDS
        if silences[index] >= _PAUSE_FRAMES and (due or rng.random() < 0.12):
            cuts.append(index)
    for first, stop in pairwise([*cuts, len(words)]):
        ended = first == 0 or words[first - 1].mark in _SENTENCE_ENDS
        tokens = tokenize(words[first:stop], resumes=not ended, ipa=True)
        lead = min(silences[first], _LEAD_FRAMES)
        lengths = [lead]
        for index in range(first, stop):
            lengths += phones[index]
            if index < stop - 1 and words[index].mark is not Mark.NONE:
                lengths.append(silences[index + 1])
        durations = np.zeros(len(tokens.symbols), np.int64)
        durations[takes_time(tokens)] = [*lengths, min(silences[stop], _TAIL_FRAMES)]
        start = int(starts[first]) + silences[first] - lead
        spoken = tuple(words[first:stop])
        yield Example(clip.features, start, tokens, durations, spoken, clip.speakers)


def _settle_pauses(
    alignment: Alignment, rng: np.random.Generator
) -> tuple[list[Word], list[list[int]], list[int]]:
    """Make marks and silences agree: every silence between words ends up with a mark."""
    words, silences = list(alignment.clip.words), list(alignment.silences)
    phones = [list(word) for word in alignment.phones]
    for index, word in enumerate(words[:-1]):
        gap = silences[index + 1]
        unpunctuated = word.mark in (Mark.NONE, Mark.BREATH)
        if unpunctuated and gap < _PAUSE_FRAMES:
            words[index] = replace(word, mark=Mark.NONE)
            phones[index][-1] += gap // 2
            phones[index + 1][0] += gap - gap // 2
            silences[index + 1] = 0
        # Some speakers never pause unprompted, so a few commas stand in for their breaths.
        elif unpunctuated or (word.mark is Mark.COMMA and gap > 3 and rng.random() < 0.1):
            words[index] = replace(word, mark=Mark.BREATH)
    return words, phones, silences
