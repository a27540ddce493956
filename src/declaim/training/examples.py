"""Cuts aligned clips into examples, whose every token has a duration."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from declaim.audio.mel import MelSpec
from declaim.core.script import Mark, Word
from declaim.core.speech import Ints
from declaim.text.timing import takes_time
from declaim.text.tokens import RESUME, Tokens, tokenize
from declaim.training.alignment import Alignment
from declaim.training.features import BASE_MEL, cache_converted

_PAUSE_FRAMES = 9
"""An unpunctuated silence this long is a breath; a shorter one belongs to the phones beside it."""
_LEAD_FRAMES = 2
_TAIL_FRAMES = 5
_SENTENCE_ENDS = (Mark.STOP, Mark.EXCLAMATION, Mark.QUESTION, Mark.WH_QUESTION)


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
