"""Goes through a dataset: measures and aligns each clip, and notes all that is wrong."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from declaim.core.arpabet import CONSONANTS, VOWELS
from declaim.core.phonemes import without_stress
from declaim.core.script import DEFAULT_LANGUAGE, Word
from declaim.errors import AudioError
from declaim.text import read_text
from declaim.training.alignment import Alignment, Transcribed, align_clips
from declaim.training.datasets.clips import Clip
from declaim.training.datasets.findings import Finding
from declaim.training.datasets.sound import Sound, measure, sound_findings, tones_to_notch
from declaim.training.features import BASE_MEL, cache_features

log = logging.getLogger(__name__)

THIN_BELOW = 8
"""Times that a phoneme is said."""
_LONGEST_PAUSE_FRAMES = 130
_USUAL_MISFIT, _WRONG_MISFIT = 0.4, 3.2
"""A dataset whose median reaches the second has mostly wrong transcripts: one line out, perhaps."""


@dataclass(frozen=True, slots=True)
class Checked:
    listed: int
    findings: list[Finding]
    sounds: list[Sound]
    """Of every recording that could be opened."""
    alignments: list[Alignment]
    """Of the clips that can be learned from."""
    seconds: float
    """Their length."""
    notched: int
    phonemes: dict[str, int]


def check_clips(clips: Sequence[Clip], cache: Path, language: str = DEFAULT_LANGUAGE) -> Checked:
    """The clips' features, free of hum, are left in `cache`."""
    log.info("Listening to %d clips", len(clips))
    findings, sounds = _open(clips)
    findings += sound_findings(sounds) if sounds else ()
    left_out = {finding.clip for finding in findings if finding.left_out}
    notches, transcribed, seconds = tones_to_notch(sounds), [], {}
    for clip in (clip for clip in sounds if clip.name not in left_out):
        assert clip.audio
        phrases = list(read_text(clip.text, language=language))
        words = tuple(word for phrase in phrases for word in phrase.words)
        if unread := [problem.text for phrase in phrases for problem in phrase.problems]:
            findings.append(Finding(clip.name, "unknown-word", f"cannot read {unread[0]}", True))
        elif not words:
            findings.append(Finding(clip.name, "empty", "it has no transcript", left_out=True))
        else:
            try:
                features = cache_features(clip.audio, cache, notches.get(clip, ()))
                transcribed.append(Transcribed(clip.name, features, words))
                seconds[features] = sounds[clip].seconds
            except AudioError as error:
                findings.append(Finding(clip.name, "empty", str(error), left_out=True))

    log.info("Aligning %d clips", len(transcribed))
    alignments, faults = align_and_judge(transcribed)
    findings += faults
    usable = [alignment.clip for alignment in alignments]
    phonemes = _phoneme_counts([word for clip in usable for word in clip.words], language)
    findings += _text_findings(usable, phonemes)
    total = sum(seconds[clip.features] for clip in usable)
    return Checked(
        len(clips), findings, list(sounds.values()), alignments, total, len(notches), phonemes
    )


def align_and_judge(clips: Sequence[Transcribed]) -> tuple[list[Alignment], list[Finding]]:
    """The alignments that can be learned from, and what is wrong with each other clip."""
    alignments = align_clips(clips)
    aligned = {alignment.clip.features for alignment in alignments}
    findings = [
        Finding(clip.name, "mismatch", "the recording is too short for its transcript", True)
        for clip in clips
        if clip.features not in aligned
    ]
    typical = float(np.median([alignment.misfit for alignment in alignments] or [0]))
    worst = 1.5 * (typical if typical < _WRONG_MISFIT else _USUAL_MISFIT) + 1.3
    good = []
    for alignment in alignments:
        name, pause = alignment.clip.name, max(alignment.silences[1:-1], default=0)
        if alignment.misfit >= worst:
            detail = "it does not sound like its transcript"
            findings.append(Finding(name, "mismatch", detail, left_out=True))
        elif pause > _LONGEST_PAUSE_FRAMES:
            detail = f"{pause * BASE_MEL.frame_seconds:.1f} seconds of silence"
            findings.append(Finding(name, "pause", detail, left_out=True))
        else:
            good.append(alignment)
    return good, findings


def _open(clips: Sequence[Clip]) -> tuple[list[Finding], dict[Clip, Sound]]:
    findings, sounds, seen = [], {}, set()
    for clip in clips:
        if clip.audio is None:
            findings.append(Finding(clip.name, "missing", "no such recording", left_out=True))
        elif clip.audio in seen:
            findings.append(Finding(clip.name, "duplicate", "listed twice, and the first is used"))
        else:
            seen.add(clip.audio)
            try:
                sounds[clip] = measure(clip.audio)
            except AudioError as error:
                problem = "unreadable" if clip.audio.stat().st_size else "empty"
                findings.append(Finding(clip.name, problem, str(error), left_out=True))
    return findings, sounds


def _phoneme_counts(words: Sequence[Word], language: str) -> dict[str, int]:
    """American English is counted in ARPAbet, with the phones that were never said too."""
    if language != DEFAULT_LANGUAGE:
        return Counter(without_stress(phoneme) for word in words for phoneme in word.phonemes)
    heard = Counter(phone.rstrip("012") for word in words for phone in word.phones)
    return {phone: heard[phone] for phone in (*VOWELS, *CONSONANTS)}


def _text_findings(clips: Sequence[Transcribed], phonemes: dict[str, int]) -> Iterator[Finding]:
    guesses = defaultdict(list)
    for clip in clips:
        for word in (word for word in clip.words if word.guessed):
            phones = word.phones if word.language == DEFAULT_LANGUAGE else word.phonemes
            guesses[word.word, phones].append(clip.name)
    for (spelling, phones), names in guesses.items():
        where = ", ".join(names[:3]) + " and others" * (len(names) > 3)
        yield Finding(None, "unknown-word", f'"{spelling}", read as {" ".join(phones)}, in {where}')
    if thin := [f"{name} ({count})" for name, count in phonemes.items() if count < THIN_BELOW]:
        yield Finding(None, "coverage", f"seldom said: {', '.join(thin)}")
