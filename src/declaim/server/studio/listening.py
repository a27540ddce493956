"""Speech for a listener, a stretch at a time. The server remembers nothing between stretches."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from declaim.audio.resampling import resample
from declaim.core.script import Mark, Phrase, Span
from declaim.core.speech import Delivery, possible_speed
from declaim.output.formats import wav
from declaim.project.file import MAX_PAUSE_SECONDS
from declaim.render.scheduler import Scheduler, estimated_seconds
from declaim.render.speech import Speech
from declaim.render.voice import Voice
from declaim.server.studio.books import OpenBook


def speak_from(
    opened: OpenBook, scheduler: Scheduler, offset: int, skip: int, seconds: float, speed: float
) -> dict[str, Any]:
    """About `seconds` of whole phrases, and at least one, with where the next stretch starts.

    It starts `skip` phrases after the one at `offset`: a long number may fill several phrases.
    """
    own = opened.book.options.delivery
    delivery = replace(own, speed=possible_speed(own.speed * speed))
    phrases = opened.phrases_from(offset)
    passed = list(islice((each for each in phrases if each.words), skip))
    length, following = 0.0, None
    for phrase in phrases:
        if phrase.words and length > seconds:
            at = phrase.words[0].span[0]
            alike = [each for each in passed if each.words[-1].span[1] > at]
            following = {"at": at, "skip": len(alike)}
            break
        if phrase.words:
            passed.append(phrase)
            length += estimated_seconds(phrase.words, possible_speed(phrase.speed * delivery.speed))
        elif passed:
            pause = passed[-1].pause_after + phrase.pause_after
            passed[-1] = replace(passed[-1], pause_after=pause)
        length += phrase.pause_after / delivery.speed
    return _spoken(passed[skip:], opened.voices, delivery, scheduler) | {"next": following}


def speak_word(opened: OpenBook, scheduler: Scheduler, span: Span) -> dict[str, Any]:
    """A word by itself, with the voice and the pronunciation that it has in its sentence."""
    alone = []
    for phrase in islice(opened.phrases_from(span[0]), 1):
        if words := [x for x in phrase.words if span[0] < x.span[1] and x.span[0] < span[1]]:
            words[-1] = replace(words[-1], mark=Mark.STOP)
            alone.append(replace(phrase, words=tuple(words), resumes=False, pause_after=0))
    return _spoken(alone, opened.voices, opened.book.options.delivery, scheduler) | {"next": None}


def wav_of(speech: Speech) -> bytes:
    with wav.stream(speech.sample_rate) as encode:
        return encode(speech.samples.clip(-1, 1), True)


def _spoken(
    phrases: Sequence[Phrase],
    voices: dict[str | None, Voice],
    delivery: Delivery,
    scheduler: Scheduler,
) -> dict[str, Any]:
    if not phrases:
        return {"audio": "", "words": []}
    pieces, rate = [], voices[None].sample_rate
    takes = scheduler.takes(voices[phrase.speaker].task(phrase, delivery) for phrase in phrases)
    for phrase, take in zip(phrases, takes, strict=True):
        samples = resample(take.samples, voices[phrase.speaker].sample_rate, rate)
        pause = min(phrase.pause_after / delivery.speed, MAX_PAUSE_SECONDS)
        pieces.append(Speech.of(phrase, replace(take, samples=samples), rate, pause))
    speech = Speech.joined(pieces)
    words = [{"time": round(word.start, 3), "span": word.span} for word in speech.words]
    return {"audio": b64encode(wav_of(speech)).decode(), "words": words}
