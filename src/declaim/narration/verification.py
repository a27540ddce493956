"""Listening to each take with speech recognition, and speaking doubtful phrases again."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from declaim.core.script import DEFAULT_LANGUAGE, Phrase, Word
from declaim.core.speech import Delivery, Take
from declaim.evaluation import recognition
from declaim.evaluation.errors import differences
from declaim.evaluation.judging import is_english
from declaim.render.segments import Segment
from declaim.render.spool import Spool
from declaim.render.stored_take import Mishearing, StoredTake
from declaim.render.voice import Voice
from declaim.text import spoken_words
from declaim.text.phrasing import halves

_RULES = "1"  # Raise it when the rules here change, so that cached verdicts are not used.
_SLOWER, _FASTER = 0.9, 1.08
_SPLIT_SECONDS = 0.12
_LOST_PHONES = 8  # Two or three words: a gap that recognisers' own slips seldom make.


@dataclass(frozen=True, slots=True)
class Hearing:
    """How a transcript differs from a phrase, in sound and not merely in spelling."""

    mishearings: tuple[Mishearing, ...]
    errors: int
    loses_words: bool
    """Whether speech is missing or added, rather than taken for other words."""


def compare(words: Sequence[Word], transcript: str, language: str = DEFAULT_LANGUAGE) -> Hearing:
    heard = spoken_words(transcript, language=language)
    mishearings, errors, loses_words = [], 0, not heard
    for difference in differences([word.word for word in words], [word.word for word in heard]):
        written, found = words[difference.written], heard[difference.heard]
        if _sound_alike(written, found):
            continue
        first, stop = difference.written.start, difference.written.stop
        mishearings.append(Mishearing(first, stop, " ".join(word.word for word in found)))
        errors += max(len(written), len(found))
        loses_words |= abs(len(_sounds(written)) - len(_sounds(found))) >= _LOST_PHONES
    return Hearing(tuple(mishearings), errors, loses_words)


def _sound_alike(written: Sequence[Word], heard: Sequence[Word]) -> bool:
    """Homophones pass. So do looser spellings of a word that no recogniser can know."""
    wanted, found = _sounds(written), _sounds(heard)
    edits = sum(
        max(len(wanted[difference.written]), len(found[difference.heard]))
        for difference in differences(wanted, found)
    )
    return edits <= len(wanted) * (0.5 if any(word.guessed for word in written) else 0.2)


def _sounds(words: Sequence[Word]) -> list[str]:
    """Phones without stress, and with all unstressed vowels as one."""
    phones = (phone for word in words for phone in word.phones)
    return ["AH" if phone.endswith("0") else phone.rstrip("12") for phone in phones]


class Verifier:
    """wav2vec2 listens to everything, as it hides no skip or repeat; Whisper to what it doubts.

    wav2vec2 knows only English, so Whisper alone hears other languages.
    """

    def __init__(self) -> None:
        self._wav2vec2 = recognition.Wav2Vec2()
        self._whisper = recognition.Whisper()
        self._lock = threading.Lock()  # Each recogniser already uses every core.

    def verify(self, segment: Segment, voice: Voice, delivery: Delivery, spool: Spool) -> Segment:
        """A segment for the phrase's best take. Verdicts are cached as takes are."""
        phrase = segment.phrase
        if not segment.key or not phrase.words:
            return segment
        identity = " ".join([_RULES, segment.key, *(word.word for word in phrase.words)])
        key = hashlib.sha256(identity.encode()).hexdigest()
        if spool.has(key):
            return replace(segment, key=key)

        take = spool.get(segment.key).take
        best = self._hear(phrase, take, voice.sample_rate)
        is_doubtful = any(_rank(take, best))
        for retake in _retakes(phrase, voice, delivery) if is_doubtful else ():
            hearing = self._hear(phrase, retake, voice.sample_rate)
            if _rank(retake, hearing) < _rank(take, best):
                take, best = retake, hearing
            if not any(_rank(take, best)):
                break
        if best.loses_words:
            fault = "speech recognition heard words missing or added in every take"
            take = replace(take, faults=(*take.faults, fault))
        spool.put(key, StoredTake(take, voice.sample_rate, best.mishearings))
        return replace(segment, key=key, retried=segment.retried or is_doubtful)

    def _hear(self, phrase: Phrase, take: Take, sample_rate: int) -> Hearing:
        def listen(recogniser: recognition.Recogniser) -> Hearing:
            transcript = recogniser.transcribe(take.samples, sample_rate, phrase.language)
            return compare(phrase.words, transcript, phrase.language)

        with self._lock:
            if not is_english(phrase.language):
                return listen(self._whisper)
            first = listen(self._wav2vec2)
            # Whisper would smooth over a skip or a repeat, so it has no say on those.
            if not first.errors or (first.loses_words and len(phrase.words) > 1):
                return first
            second = listen(self._whisper)
        return min(first, second, key=lambda hearing: (hearing.loses_words, hearing.errors))


def _rank(take: Take, hearing: Hearing) -> tuple[int, bool, int]:
    """Lower is better, and all zero is perfect."""
    return len(take.faults), hearing.loses_words, hearing.errors


def _retakes(phrase: Phrase, voice: Voice, delivery: Delivery) -> Iterator[Take]:
    """The phrase slower, in two halves, and faster, each with another seed."""
    attempts = (
        [replace(phrase, speed=phrase.speed * _SLOWER)],
        _halves(phrase),
        [replace(phrase, speed=phrase.speed * _FASTER)],
    )
    for number, pieces in enumerate(attempts, 1):
        takes = list(voice.takes(pieces, replace(delivery, seed=delivery.seed + number)))
        yield _join(takes, _SPLIT_SECONDS / delivery.speed, voice.sample_rate)


def _halves(phrase: Phrase) -> list[Phrase]:
    if len(phrase.words) < 4:
        return [phrase]
    first, second = halves(phrase.words)
    return [replace(phrase, words=first), replace(phrase, words=second, resumes=True)]


def _join(takes: Sequence[Take], gap_seconds: float, sample_rate: int) -> Take:
    if len(takes) == 1:
        return takes[0]
    first, second = takes
    gap = np.zeros(round(gap_seconds * sample_rate), np.float32)
    shift = np.float32((len(first.samples) + len(gap)) / sample_rate)
    return Take(
        np.concatenate([first.samples, gap, second.samples]),
        np.concatenate([first.word_times, second.word_times + shift]),
        first.faults + second.faults,
    )
