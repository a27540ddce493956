"""What every protocol shares: the served voices, and speech made fairly for many listeners."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from declaim.audio.resampling import resample
from declaim.core.script import Phrase, Remark, Script, primary_language
from declaim.core.speech import Delivery, Take, TimedWord, possible_speed
from declaim.errors import VoiceError
from declaim.languages.detection import identify
from declaim.languages.en.samples import WARM_UP
from declaim.narration.options import Options
from declaim.output.formats.base import Encode
from declaim.render.scheduler import Scheduler, estimated_seconds
from declaim.render.speech import Speech, split_pauses
from declaim.render.voice import Voice, load_voice
from declaim.server import limits
from declaim.server.limits import Capacity, Refusal
from declaim.text.lexicon import as_lexicon
from declaim.text.pauses import after_mark
from declaim.voices import Card, default_voice, find_voice, list_voices
from declaim.voices.finding import find_blend
from declaim.voices.speakers import is_blend

Result = TypeVar("Result")

OPENAI_VOICES = {
    "alloy": "clara",
    "ash": "miles",
    "ballad": "edmund",
    "cedar": "russ",
    "coral": "hazel",
    "echo": "owen",
    "fable": "alfie",
    "marin": "nora",
    "nova": "ruth",
    "onyx": "amos",
    "sage": "tess",
    "shimmer": "ivy",
    "verse": "felix",
}
_FEWEST_PHONES_IN_A_PART = 20
_LONG_OPENING_PHONES = 70
_PIECE_BYTES = 1 << 18
"""Each piece is copied several times on its way to a client."""


class Piece(NamedTuple):
    """Encoded speech. A phrase's first piece has its length, and its words timed from 0."""

    data: bytes
    seconds: float
    words: tuple[TimedWord, ...]
    problems: tuple[Remark, ...]


class Service:
    def __init__(self, options: Options, added_voices: Sequence[str]) -> None:
        """`options` has the voice options, with the lexicon loaded. They apply to every request."""
        chosen = (str(options.voice or default_voice(options.language)), *added_voices)
        named = [(choice, find_voice(choice).card) for choice in chosen]
        bundled = [(card.name, card) for card in list_voices() if card.kind == "voice"]
        self.cards: dict[str, Card] = {}
        """Each served voice by its name in lower case, the default first."""
        self._choices: dict[str, str] = {}
        for choice, card in (*named, *bundled):
            self.cards.setdefault(card.name.lower(), card)
            self._choices.setdefault(card.name.lower(), choice)
        self.default = next(iter(self.cards))
        self.options, self.delivery = options, options.delivery
        self.lexicon = as_lexicon(options.lexicon)
        self.listeners = Capacity(limits.LISTENERS, "requests")
        self.closing = asyncio.Event()
        self._scheduler = Scheduler(options.threads)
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
            name = self._first_speaking(language or await asyncio.to_thread(identify, text))
        if name not in self.cards and is_blend(name):
            return await asyncio.to_thread(self._blend, name)
        if name not in self.cards:
            name = {**OPENAI_VOICES, "default": self.default}.get(name, "")
        if name not in self.cards:
            message = f"there is no such voice; choose one of {', '.join(self.cards)}"
            raise Refusal(400, message, "invalid_value", "voice")
        return self._loaded.get(name) or await asyncio.to_thread(self._load, name)

    def paced(self, speed: float) -> Delivery:
        """A request's speed multiplies the server's own."""
        return replace(self.delivery, speed=possible_speed(self.delivery.speed * speed))

    async def read(self, voice: Voice, text: str | Script, speed: float) -> list[Phrase]:
        """The text's phrases, unless they ask for too much audio."""

        def read() -> list[Phrase]:
            phrases, seconds = [], 0.0
            for phrase in voice.read(text, self.lexicon):
                seconds += estimated_seconds(phrase.words, possible_speed(phrase.speed * speed))
                seconds += phrase.pause_after / speed
                limits.check_duration(seconds, limits.SPEECH_SECONDS)
                phrases.append(phrase)
            return phrases

        return await self._run(read)

    async def speak(
        self,
        voice: Voice,
        phrases: Sequence[Phrase],
        delivery: Delivery,
        encode: Encode,
        sample_rate: int,
    ) -> AsyncGenerator[Piece, None]:
        """Nothing is made until the reader asks for it, so a listener who leaves costs no more."""

        def finish(phrase: Phrase, take: Take) -> Piece:
            speech = Speech.of(phrase, take, voice.sample_rate, phrase.pause_after / delivery.speed)
            # Speech starts and ends in silence, so each piece can be resampled alone.
            samples = resample(speech.samples, voice.sample_rate, sample_rate).clip(-1, 1)
            data = encode(samples, phrase is phrases[-1])
            return Piece(data, speech.seconds, speech.words, speech.problems)

        phrases = list(split_pauses([*_opening(phrases[0]), *phrases[1:]], delivery.speed))
        tasks = (voice.task(phrase, delivery) for phrase in phrases)
        with closing(self._scheduler.schedule(tasks, live=True)) as takes:
            for phrase in phrases:
                # No name holds the take, so a listener who stalls keeps only its bytes in memory.
                piece = await self._run(finish, phrase, await asyncio.wrap_future(next(takes)))
                yield piece._replace(data=piece.data[:_PIECE_BYTES])
                for at in range(_PIECE_BYTES, len(piece.data), _PIECE_BYTES):
                    yield Piece(piece.data[at : at + _PIECE_BYTES], 0, (), ())

    async def _run(self, work: Callable[..., Result], *arguments: object) -> Result:
        """Run short work on a thread. A cancelled caller waits for it, as it uses their encoder."""
        future = self._scheduler.run(partial(work, *arguments))
        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            if not future.cancel():
                await asyncio.to_thread(future.exception)
            raise

    def _first_speaking(self, language: str | None) -> str:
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
                self._loaded[name] = load_voice(self._choices[name], **self.options.loading)
        return self._loaded[name]


def _opening(phrase: Phrase) -> list[Phrase]:
    """A long first phrase is cut where it pauses anyway, so that its start is heard sooner."""
    sizes = [len(word.phonemes) for word in phrase.words]
    cuts = [
        at
        for at, word in enumerate(phrase.words[:-1], 1)
        if word.mark and min(sum(sizes[:at]), sum(sizes[at:])) >= _FEWEST_PHONES_IN_A_PART
    ]
    if sum(sizes) < _LONG_OPENING_PHONES or not cuts:
        return [phrase]
    head, rest = phrase.words[: cuts[0]], phrase.words[cuts[0] :]
    return [
        replace(phrase, words=head, pause_after=after_mark(head[-1].mark), omitted=(), problems=()),
        replace(phrase, words=rest, resumes=True),
    ]
