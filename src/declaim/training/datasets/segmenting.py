"""Cuts long recordings: at pauses by their loudness, and into sentences by their transcripts."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from declaim.audio.cutting import quiet_cuts
from declaim.audio.mel import mel_spectrogram
from declaim.core.script import Word
from declaim.core.speech import Floats, Ints
from declaim.text import spoken_words
from declaim.training.aligner import SILENCE, Aligner, Utterance, cepstra, fits, state_chain
from declaim.training.features import BASE_MEL, SPEECH_RMS

_HOP = BASE_MEL.hop
# These lengths are in frames, of which 86 make a second.
_PAUSE, _MARGIN, _LONGEST_STRETCH = 20, 22, 600
_GAP, _LONG_GAP, _CLIP_MARGIN = 8, 40, 12
_SHORT_CLIP, _LONG_CLIP = 110, 600
_BLOCK = 5000
_HUM_BANDS = 4
_FLAT_DB, _DEEP_ENOUGH_DB, _SHALLOWER_DB = 12, 22, 12
"""Between the first two, a stretch is left out if its dips are that much shallower than most."""
_ADAPTATION_PASSAGES = 4
_SENTENCE_END = re.compile(r"[.!?…]\W*$")


class Transcript(NamedTuple):
    samples: Floats
    text: str


class Stretch(NamedTuple):
    samples: Floats
    is_clear: bool
    """False for music and noise, and for speech with either behind it."""


def stretches(samples: Floats) -> list[Stretch]:
    """The sounds between a recording's pauses, each with a little of the silence around it.

    Speech dips nearly to silence several times a second, and music and noise fill those dips.
    """
    if len(samples) < _SHORT_CLIP * _HOP or np.ptp(samples) < 1e-3:
        return []
    energy = _energy(samples / np.abs(samples).max())
    db = 10 * np.log10(energy)
    floor, level = np.percentile(db, [5, 98])
    loud = np.flatnonzero(db >= np.clip(floor + 5, level - 42, level - _FLAT_DB))
    spans = []
    for run in np.split(loud, np.flatnonzero(np.diff(loud) > _PAUSE) + 1):
        first, length = int(run[0]), int(run[-1] + 1 - run[0])
        cuts = quiet_cuts(energy[first : first + length], _LONGEST_STRETCH)
        spans += [(first + a, first + b) for a, b in pairwise([0, *cuts, length])]
    depths = np.array([np.ptp(np.percentile(db[a:b], [4, 95])) for a, b in spans])
    least = np.clip(np.percentile(depths, 75) - _SHALLOWER_DB, _FLAT_DB, _DEEP_ENOUGH_DB)
    padded = _with_margins(samples, spans, _MARGIN)
    return [Stretch(*each) for each in zip(padded, (depths >= least).tolist(), strict=True)]


def sentences(passages: Sequence[Transcript], language: str) -> Iterator[Transcript]:
    """Cut passages into clips of about a sentence, where the aligner finds pauses between words."""
    alignable = []
    for passage in passages:
        words = spoken_words(passage.text, language=language)
        mel = mel_spectrogram(passage.samples * (SPEECH_RMS / passage.samples.std()), BASE_MEL)
        utterance = Utterance(cepstra(mel), state_chain(words))
        if words and fits(utterance):
            alignable.append((passage, words, utterance))
    if not alignable:
        return
    sample = alignable[:: 1 + len(alignable) // _ADAPTATION_PASSAGES]
    aligner = Aligner.load().adapted([utterance for *_, utterance in sample], rounds=2)
    for passage, words, utterance in alignable:
        links, gaps = next(aligner.align([utterance])).links, utterance.states == SILENCE
        ends, starts = (links.searchsorted(np.flatnonzero(gaps), s) for s in ("left", "right"))
        yield from _cut(passage, words, starts[:-1], ends[1:])


def _cut(
    passage: Transcript, words: Sequence[Word], starts: Ints, ends: Ints
) -> Iterator[Transcript]:
    """`starts` and `ends` are the frames at which each word does so."""
    text, cuts, places = passage.text, [0], [0]
    for index in range(1, len(words)):
        place = text.rfind(" ", words[index - 1].span[1], words[index].span[0])
        gap, length = starts[index] - ends[index - 1], ends[index - 1] - starts[cuts[-1]]
        has_ended = length > _SHORT_CLIP and _SENTENCE_END.search(text[places[-1] : place])
        is_due = gap >= _GAP and (has_ended or length > _LONG_CLIP)
        if place > 0 and (is_due or gap >= _LONG_GAP):
            cuts.append(index)
            places.append(place)
    spans = [(int(starts[a]), int(ends[b - 1])) for a, b in pairwise([*cuts, len(words)])]
    clips = _with_margins(passage.samples, spans, _CLIP_MARGIN)
    for samples, (start, stop) in zip(clips, pairwise([*places, len(text)]), strict=True):
        said = text[start:stop].strip()
        # With no mark at its end, a clip that stops in mid-sentence would teach a full stop.
        yield Transcript(samples, said + "," * said[-1].isalnum())


def _energy(samples: Floats) -> Floats:
    """(frames,), without the bands of hum and rumble."""
    blocks = np.array_split(np.arange(len(samples) // _HOP), 1 + len(samples) // _HOP // _BLOCK)
    mels = (mel_spectrogram(samples[b[0] * _HOP : (b[-1] + 1) * _HOP], BASE_MEL) for b in blocks)
    return np.concatenate([np.exp(2 * mel[:, _HUM_BANDS:]).sum(axis=1) for mel in mels])


def _with_margins(samples: Floats, spans: list[tuple[int, int]], margin: int) -> Iterator[Floats]:
    """Each span of frames, widened by `margin` but never past halfway to its neighbour."""
    halfway = [0, *((one[1] + other[0]) // 2 for one, other in pairwise(spans)), len(samples)]
    for (start, stop), (earliest, latest) in zip(spans, pairwise(halfway), strict=True):
        yield samples[max(start - margin, earliest) * _HOP : min(stop + margin, latest) * _HOP]
