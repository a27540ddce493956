"""What every protocol shares: the served voices, and speech made fairly for many listeners."""

import asyncio
import threading
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import IO, NamedTuple, TypeVar

from declaim.audio.resampling import resample
from declaim.core.script import Phrase, Remark, Script, primary_language
from declaim.core.speech import Delivery, Take, TimedWord, possible_speed
from declaim.errors import VoiceError
from declaim.languages.detection import identify
from declaim.languages.en.samples import WARM_UP
from declaim.narration.options import Options
from declaim.output.formats.base import Encode
from declaim.render.scheduler import Scheduler, estimated_seconds
from declaim.render.speech import Speech, split_pauses, with_short_opening
from declaim.render.voice import Voice, load_voice, read_for
from declaim.server import limits
from declaim.server.limits import Capacity, Refusal
from declaim.server.voice_names import own_names
from declaim.text.lexicon import as_lexicon
from declaim.voices import Card, default_voice, find_voice, list_voices
from declaim.voices.finding import find_blend
from declaim.voices.speakers import is_blend

Result = TypeVar("Result")
Voices = Mapping[str | None, Voice]
"""By speaker. The voice under None also speaks for those who have none."""

_MOMENT_SECONDS = 0.25
_PIECE_BYTES = 1 << 18
"""Each piece is copied several times on its way to a client."""


class Piece(NamedTuple):
    """Encoded speech. A phrase's first piece has its length, its words and its problems."""

    data: bytes
    seconds: float = 0.0
    words: tuple[TimedWord, ...] = ()
    problems: tuple[Remark, ...] = ()


class Service:
    def __init__(self, options: Options, added_voices: Sequence[str]) -> None:
        """`options` has the voice options, which apply to every request."""
        chosen = (str(options.voice or default_voice(options.language)), *added_voices)
        named = [(choice, find_voice(choice).card) for choice in chosen]
        bundled = [(card.name, card) for card in list_voices() if card.kind == "voice"]
        self.cards: dict[str, Card] = {}
        """Each served voice by its name in lower case, the default first."""
        self.choices: dict[str, str] = {}
        for choice, card in (*named, *bundled):
            self.cards.setdefault(card.name.lower(), card)
            self.choices.setdefault(card.name.lower(), choice)
        self.default = next(iter(self.cards))
        self.options, self.delivery = options, options.delivery
        self.lexicon = as_lexicon(options.lexicon)
        self.listeners = Capacity(limits.LISTENERS, "requests")
        self.closing = asyncio.Event()
        self.scheduler = Scheduler(options.threads)
        self._loaded: dict[str, Voice] = {}
        self._blended: Voice | None = None
        self._loading = threading.Lock()

    def warm_up(self) -> None:
        """Load the default voice and the rules, and find any fault in them before listening."""
        self._load(self.default).say(WARM_UP, pitch=self.delivery.pitch)

    async def voice(self, asked: str | None, text: str = "", language: str | None = None) -> Voice:
        """The voice to speak a text, whose `language` is identified if it is not known."""
        name = (asked or "default").strip().lower()
        if name == "default" and not (self.options.voice or self.options.language):
            name = self.first_speaking(language or await asyncio.to_thread(identify, text))
        if name not in self.cards:
            name = self.default if name == "default" else own_names(name)
        if name not in self.cards and is_blend(name):
            return await asyncio.to_thread(self._blend, name)
        if name not in self.cards:
            message = f"there is no such voice; choose one of {', '.join(self.cards)}"
            raise Refusal(400, message, "invalid_value", "voice")
        return self._loaded.get(name) or await asyncio.to_thread(self._load, name)

    def paced(self, speed: float) -> Delivery:
        """A request's speed multiplies the server's own."""
        return replace(self.delivery, speed=possible_speed(self.delivery.speed * speed))

    async def read(self, voices: Voices, script: Script, speed: float) -> list[Phrase]:
        """The script's phrases, unless they ask for too much audio."""

        def read() -> list[Phrase]:
            phrases = read_for(voices, script, self.lexicon)
            slowest = min(voice.speed for voice in voices.values())
            return within_limits(phrases, len(script.text), possible_speed(speed * slowest))

        return await self.run(read)

    async def speak(
        self,
        voices: Voices,
        phrases: Sequence[Phrase],
        delivery: Delivery,
        encode: Encode,
        sample_rate: int,
    ) -> AsyncGenerator[Piece, None]:
        """Nothing is made until the reader asks for it, so a listener who leaves costs no more."""

        def voice_of(phrase: Phrase) -> Voice:
            return voices.get(phrase.speaker, voices[None])

        def finish(phrase: Phrase, take: Take, start: float) -> Piece:
            own_rate = voice_of(phrase).sample_rate
            speech = Speech.of(phrase, take, own_rate, phrase.pause_after / delivery.speed)
            # Speech starts and ends in silence, so each piece can be resampled alone.
            samples = resample(speech.samples, own_rate, sample_rate).clip(-1, 1)
            data = encode(samples, phrase is phrases[-1])
            words = (
                replace(word, start=round(start + word.start, 3), end=round(start + word.end, 3))
                for word in speech.words
            )
            return Piece(data, speech.seconds, tuple(words), speech.problems)

        phrases = list(split_pauses(with_short_opening(phrases), delivery.speed))
        tasks = (voice_of(phrase).task(phrase, delivery) for phrase in phrases)
        with closing(self.scheduler.schedule(tasks, live=True)) as takes:
            heard = 0.0
            for phrase in phrases:
                # No name holds the take, so a listener who stalls keeps only its bytes in memory.
                piece = await self.run(
                    finish, phrase, await asyncio.wrap_future(next(takes)), heard
                )
                heard += piece.seconds
                yield piece._replace(data=piece.data[:_PIECE_BYTES])
                for at in range(_PIECE_BYTES, len(piece.data), _PIECE_BYTES):
                    yield Piece(piece.data[at : at + _PIECE_BYTES])

    async def run(self, work: Callable[..., Result], *given: object, **named: object) -> Result:
        """Run short work on a thread. A cancelled caller waits for it, as it uses their encoder."""
        future = self.scheduler.run(partial(work, *given, **named))
        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            if not future.cancel():
                await asyncio.to_thread(future.exception)
            raise

    def first_speaking(self, language: str | None) -> str:
        """The name of the first voice of a language, or else of the default."""
        wanted = primary_language(language or "")
        spoken = {
            name: primary_language(card.speaker.language) for name, card in self.cards.items()
        }
        return next((name for name in spoken if spoken[name] == wanted), self.default)

    def _blend(self, name: str) -> Voice:
        """Blends are countless, so only the last is kept. That keeps their model loaded."""
        try:
            card = find_blend(name).card
        except VoiceError as error:
            raise Refusal(400, str(error), "invalid_value", "voice") from error
        self._blended = load_voice(card.name, **self.options.loading)
        return self._blended

    def _load(self, name: str) -> Voice:
        with self._loading:
            if name not in self._loaded:
                self._loaded[name] = load_voice(self.choices[name], **self.options.loading)
        return self._loaded[name]


async def followed_by(pieces: AsyncIterable[Piece], file: IO[bytes]) -> AsyncGenerator[Piece, None]:
    """Pieces that hold no audio, and then the file that it has gone to."""
    async for piece in pieces:
        yield piece
    while data := file.read(_PIECE_BYTES):
        yield Piece(data)


def never_empty(phrases: list[Phrase]) -> list[Phrase]:
    """Text with no word is a moment of silence, since one error stops a client's whole reply."""
    if any(phrase.words for phrase in phrases):
        return phrases
    if any(phrase.problems for phrase in phrases):
        message = "none of the text can be spoken; write it in Latin letters"
        raise Refusal(400, message, "invalid_value", "input")
    pause = max(sum(phrase.pause_after for phrase in phrases), _MOMENT_SECONDS)
    return [Phrase("", (0, 0), (), pause_after=pause)]


def within_limits(phrases: Iterable[Phrase], characters: int, speed: float) -> list[Phrase]:
    """The phrases of a text of that length, unless they ask for too much audio."""
    most = max(limits.SPEECH_SECONDS, characters // limits.SLOW_CHARACTERS_A_SECOND)
    kept, seconds = [], 0.0
    for phrase in phrases:
        seconds += estimated_seconds(phrase.words, possible_speed(phrase.speed * speed))
        seconds += phrase.pause_after / speed
        limits.check_duration(seconds, most)
        kept.append(phrase)
    return kept
