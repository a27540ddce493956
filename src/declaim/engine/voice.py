"""A voice: an acoustic model and a vocoder, ready to speak."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee
from os import PathLike

import numpy as np

from declaim.audio.limiter import limit_clip
from declaim.core.script import Phrase, Remark
from declaim.core.speech import Delivery, Speech, Take, TimedWord, possible_speed
from declaim.engine.acoustic import ROW_GROUP, AcousticModel, Request
from declaim.engine.batching import map_in_batches
from declaim.engine.duration.model import DurationModel
from declaim.engine.takes import EMPTY_TAKE, finish_take
from declaim.engine.vocoders import SLOW_VOCODERS, load_vocoder
from declaim.engine.vocoders.source_filter import SourceFilterVocoder
from declaim.errors import NothingToSayError, UsageError
from declaim.text import UNCUT, read_text
from declaim.text.lexicon import Lexicon, as_lexicon
from declaim.text.tokens import Tokens
from declaim.voices import Stored, find_vocoder, find_voice

ENGINE_VERSION = 2
"""Raised whenever the same weights and tokens come to sound different, to outdate cached takes."""
CEILING_DB = -1.0
_USUAL_PHONES = 70


def load_voice(
    name: str | PathLike[str] | None = None,
    *,
    vocoder: str | PathLike[str] | None = None,
    threads: int | None = None,
    device: str = "cpu",
    guard: bool = True,
) -> "Voice":
    """Load a bundled voice by name, or a voice folder; with no name, the default.

    Without its `guard`, a voice with soft attention runs raw, on uncut sentences.
    """
    stored = find_voice(name)
    chosen = find_vocoder(vocoder) if vocoder else stored.own_vocoder()
    return Voice(stored, chosen.fitted_to(stored.card), threads, device, guard)


class Voice:
    """Safe to share between threads."""

    def __init__(
        self, voice: Stored, vocoder: Stored, threads: int | None, device: str, guard: bool
    ) -> None:
        if threads is not None and threads < 1:
            raise UsageError(f"{threads} threads cannot speak; choose 1 or more")
        self.card, self.vocoder_card = voice.card, vocoder.card
        self.name, self.sample_rate = voice.card.name, voice.card.mel.sample_rate
        self.model = _load_model(voice, device, guard)
        self.vocoder = load_vocoder(vocoder, device)
        self.checked_by = self.model.checked_by
        is_raw = not guard and self.checked_by == "attention"
        self.max_phones = UNCUT if is_raw else voice.card.max_phones
        self._alphabet = voice.card.alphabet()
        self._threads = threads or usable_cores()
        self._gain = np.float32(10 ** (voice.card.gain_db / 20))
        self._identity = repr((ENGINE_VERSION, device, is_raw, voice.card, vocoder.card))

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
        return Speech.joined(
            list(self.stream(text, speed=speed, pitch=pitch, seed=seed, lexicon=lexicon))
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
        phrases, again = tee(self.read(text, lexicon))
        pairs = zip(again, self.takes(phrases, delivery), strict=True)
        return (self.piece(phrase, take, speed) for phrase, take in pairs)

    def read(
        self, text: str, lexicon: Lexicon | str | PathLike[str] | None = None
    ) -> Iterator[Phrase]:
        """The phrases that it would speak. Text with no word in it is refused at once."""
        phrases, peek = tee(read_text(text, as_lexicon(lexicon), max_phones=self.max_phones))
        if not any(phrase.words for phrase in peek):
            raise NothingToSayError("there is nothing to say in the text; give it English words")
        return phrases

    def takes(self, phrases: Iterable[Phrase], delivery: Delivery) -> Iterator[Take]:
        """One take for each phrase, in order, made on all threads a little ahead of the reader."""
        self.check(delivery)
        speak = partial(self.speak, delivery=delivery)
        # Where the vocoder takes nearly all the time, large batches only leave threads idle.
        is_slow = self.vocoder_card.architecture in SLOW_VOCODERS
        largest = ROW_GROUP if is_slow else self.model.largest_batch

        def weigh(phrase: Phrase) -> float:
            phones = sum(len(word.phones) for word in phrase.words)
            return phones / _USUAL_PHONES / min(_speed(phrase, delivery), 1)

        return map_in_batches(speak, phrases, self._threads, largest, weigh)

    def check(self, delivery: Delivery) -> None:
        if delivery.pitch and not isinstance(self.vocoder, SourceFilterVocoder):
            raise UsageError(
                f"the vocoder {self.vocoder_card.name} cannot change the pitch; "
                "leave out --pitch, or choose a source-filter vocoder"
            )

    def take_key(self, phrase: Phrase, delivery: Delivery) -> str:
        """A digest of everything that determines a phrase's take."""
        settings = (float(phrase.speed * delivery.speed), float(delivery.pitch), delivery.seed)
        identity = (self._identity, self._tokens(phrase), settings)
        return hashlib.sha256(repr(identity).encode()).hexdigest()

    def request(self, phrase: Phrase, delivery: Delivery) -> Request:
        # Seeded by its own tokens, a phrase sounds the same wherever it stands.
        seed = hashlib.sha256(repr((delivery.seed, self._tokens(phrase).symbols)).encode()).digest()
        rng = np.random.default_rng(int.from_bytes(seed))
        return Request(phrase.words, phrase.resumes, _speed(phrase, delivery), rng)

    def speak(self, phrases: list[Phrase], delivery: Delivery) -> Iterator[Take]:
        """One batch of `takes`, on the calling thread: decoded together, then vocoded in turn."""
        requests = [self.request(phrase, delivery) for phrase in phrases if phrase.words]
        drawn = min(max(delivery.pitch, 0), self.model.drawn_semitones)
        vocode = self.vocoder.vocode
        if isinstance(self.vocoder, SourceFilterVocoder):
            vocode = partial(self.vocoder.vocode, semitones=delivery.pitch - drawn)
        made = zip(requests, self.model.decode(requests, drawn) if requests else (), strict=True)
        for phrase in phrases:
            if not phrase.words:
                yield EMPTY_TAKE
                continue
            request, decoded = next(made)
            samples = vocode(decoded.mel, request.rng) * self._gain
            yield finish_take(phrase, decoded, samples, self.card.mel)

    def _tokens(self, phrase: Phrase) -> Tokens:
        return self._alphabet.tokens(phrase.words, phrase.resumes)

    def piece(self, phrase: Phrase, take: Take, speed: float) -> Speech:
        """A take as a listener gets it: limited, and with its pause."""
        samples = limit_clip(take.samples, self.sample_rate, CEILING_DB)
        words = tuple(
            TimedWord(word.word, start, end, word.span, phrase.speaker)
            for word, (start, end) in zip(phrase.words, take.word_times.tolist(), strict=True)
        )
        faults = tuple(Remark(phrase.text, fault, phrase.span) for fault in take.faults)
        padded = np.pad(samples, (0, round(phrase.pause_after / speed * self.sample_rate)))
        return Speech(padded, self.sample_rate, words, phrase.omitted, phrase.problems + faults)


def _speed(phrase: Phrase, delivery: Delivery) -> float:
    return possible_speed(phrase.speed * delivery.speed)


def _load_model(voice: Stored, device: str, guard: bool) -> AcousticModel:
    if voice.card.attention == "duration":
        return DurationModel(voice, device)
    from declaim.engine.attention.model import AttentionModel

    return AttentionModel(voice, device, guard)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
