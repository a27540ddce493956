"""A voice: an acoustic model and a vocoder, ready to speak."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import tee
from os import PathLike
from pathlib import Path

import numpy as np

from declaim.audio.limiter import limit_clip
from declaim.engine.batching import map_in_batches
from declaim.engine.duration_model import DurationModel, Request
from declaim.engine.source_filter import SourceFilterVocoder
from declaim.engine.takes import EMPTY_TAKE, finish_take
from declaim.errors import NothingToSayError, UsageError, VoiceError
from declaim.script import Phrase, Remark
from declaim.speech import Delivery, Speech, Take, TimedWord
from declaim.text import read_text
from declaim.text.lexicon import Lexicon, load_lexicon
from declaim.text.tokens import tokenize
from declaim.voices import Stored, find_vocoder, find_voice

ENGINE_VERSION = 1
"""Raised whenever the same weights and tokens come to sound different, to outdate cached takes."""
VOICE_LUFS = -20.0
_CEILING_DB = -1.0
_DRAWN_SEMITONES = 3.0
"""A rise in pitch up to this is drawn into the mel, so that the vocoder's filters suit it. The
excitation alone does the rest: a higher mel is unlike any in training, and a lower one creaks."""


def load_voice(
    name: str | PathLike[str] | None = None,
    *,
    vocoder: str | PathLike[str] | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> "Voice":
    """Load a bundled voice by name, or a voice folder; with no name, the default."""
    stored = find_voice(name)
    return Voice(
        stored, find_vocoder(vocoder) if vocoder else stored.own_vocoder(), threads, device
    )


class Voice:
    """Safe to share between threads."""

    checked_by = "durations"

    def __init__(self, voice: Stored, vocoder: Stored, threads: int | None, device: str) -> None:
        if threads is not None and threads < 1:
            raise UsageError(f"{threads} threads cannot speak; choose 1 or more")
        if differences := voice.card.mel.differences(vocoder.card.mel):
            raise VoiceError(
                f"the vocoder {vocoder.card.name} does not fit the voice {voice.card.name}: their "
                f"mels differ in {', '.join(differences)}; choose another vocoder"
            )
        self.card = voice.card
        self.name, self.max_phones = voice.card.name, voice.card.max_phones
        self.sample_rate = voice.card.mel.sample_rate
        self._threads = threads or _usable_cores()
        self._gain = np.float32(10 ** (voice.card.gain_db / 20))
        self._model = DurationModel(voice, device)
        self._vocoder = SourceFilterVocoder(vocoder, device)
        self._identity = repr((ENGINE_VERSION, device, voice.card, vocoder.card))

    def say(
        self,
        text: str,
        *,
        speed: float = 1.0,
        pitch: float = 0.0,
        seed: int = 0,
        lexicon: Lexicon | str | PathLike[str] | None = None,
    ) -> Speech:
        """Speak plain text. Words that could not be spoken are in the result's `problems`."""
        pieces = list(self.stream(text, speed=speed, pitch=pitch, seed=seed, lexicon=lexicon))
        starts = np.cumsum([0.0, *(piece.seconds for piece in pieces)]).tolist()
        return Speech(
            np.concatenate([piece.samples for piece in pieces]),
            self.sample_rate,
            tuple(
                replace(word, start=start + word.start, end=start + word.end)
                for piece, start in zip(pieces, starts, strict=False)
                for word in piece.words
            ),
            tuple(remark for piece in pieces for remark in piece.omitted),
            tuple(remark for piece in pieces for remark in piece.problems),
        )

    def stream(
        self,
        text: str,
        *,
        speed: float = 1.0,
        pitch: float = 0.0,
        seed: int = 0,
        lexicon: Lexicon | str | PathLike[str] | None = None,
    ) -> Iterator[Speech]:
        """Speak plain text a phrase at a time, each piece with the pause that follows it."""
        delivery = Delivery(speed, pitch, seed)
        if lexicon is not None and not isinstance(lexicon, Lexicon):
            lexicon = load_lexicon(Path(lexicon))
        phrases, again, peek = tee(read_text(text, lexicon, max_phones=self.max_phones), 3)
        if not any(phrase.words for phrase in peek):
            raise NothingToSayError("there is nothing to say in the text; give it English words")
        pairs = zip(again, self.takes(phrases, delivery), strict=True)
        return (self._piece(phrase, take, speed) for phrase, take in pairs)

    def takes(self, phrases: Iterable[Phrase], delivery: Delivery) -> Iterator[Take]:
        """One take for each phrase, in order, made on all threads a little ahead of the reader."""
        return map_in_batches(partial(self._speak, delivery=delivery), phrases, self._threads)

    def take_key(self, phrase: Phrase, delivery: Delivery) -> str:
        """A digest of everything that determines a phrase's take."""
        symbols = tokenize(phrase.words, phrase.resumes).symbols
        settings = (float(phrase.speed * delivery.speed), float(delivery.pitch), delivery.seed)
        return hashlib.sha256(repr((self._identity, symbols, settings)).encode()).hexdigest()

    def _speak(self, phrases: list[Phrase], delivery: Delivery) -> list[Take]:
        takes = [EMPTY_TAKE] * len(phrases)
        requests = {
            index: _request(phrase, delivery)
            for index, phrase in enumerate(phrases)
            if phrase.words
        }
        drawn = min(max(delivery.pitch, 0), _DRAWN_SEMITONES)
        decoded = self._model.decode(list(requests.values()), drawn)
        for (index, request), (mel, durations) in zip(requests.items(), decoded, strict=False):
            samples = self._vocoder.vocode(mel, request.rng, delivery.pitch - drawn) * self._gain
            takes[index] = finish_take(
                phrases[index], request.tokens, durations, samples, self.card.mel
            )
        return takes

    def _piece(self, phrase: Phrase, take: Take, speed: float) -> Speech:
        samples = limit_clip(take.samples, self.sample_rate, _CEILING_DB)
        words = tuple(
            TimedWord(word.word, start, end, word.span, phrase.speaker)
            for word, (start, end) in zip(phrase.words, take.word_times.tolist(), strict=True)
        )
        faults = tuple(Remark(phrase.text, fault, phrase.span) for fault in take.faults)
        padded = np.pad(samples, (0, round(phrase.pause_after / speed * self.sample_rate)))
        return Speech(padded, self.sample_rate, words, phrase.omitted, phrase.problems + faults)


def _request(phrase: Phrase, delivery: Delivery) -> Request:
    tokens = tokenize(phrase.words, phrase.resumes)
    # Seeded by its own tokens, a phrase sounds the same wherever it stands.
    seed = hashlib.sha256(repr((delivery.seed, tokens.symbols)).encode()).digest()
    speed = min(max(phrase.speed * delivery.speed, 0.25), 4)
    return Request(tokens, speed, np.random.default_rng(int.from_bytes(seed)))


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
