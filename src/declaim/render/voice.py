"""The public `Voice`: a speaker of a loaded model, which turns text into speech."""

import hashlib
from collections.abc import AsyncIterable, AsyncIterator, Generator, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import tee
from os import PathLike

import numpy as np

from declaim.core.script import DEFAULT_LANGUAGE, Phrase, Script
from declaim.core.speech import Delivery, Floats, Take, possible_speed
from declaim.engine.acoustic import Request
from declaim.engine.synthesizer import Synthesizer, load_synthesizer
from declaim.errors import NothingToSayError, UsageError
from declaim.render.scheduler import Scheduler, Task, thread_count
from declaim.render.speech import Speech, split_pauses, with_short_opening
from declaim.text.arriving import ArrivingText
from declaim.text.lexicon import Lexicon, as_lexicon
from declaim.text.reader import plain_script, read_script, spoken_words
from declaim.voices import default_voice, find_vocoder, find_voice
from declaim.voices.speakers import Speaker

LexiconChoice = Lexicon | str | PathLike[str] | None
LOADING_OPTIONS = ("vocoder", "threads", "device", "guard", "language")
"""The keyword arguments of `load_voice`."""


def load_voice(
    name: str | PathLike[str] | None = None,
    *,
    vocoder: str | PathLike[str] | None = None,
    threads: int | None = None,
    device: str = "cpu",
    guard: bool = True,
    language: str | None = None,
) -> "Voice":
    """Load a bundled voice by name, a blend of them, or a voice folder; with no name, the default.

    Without its `guard`, a voice with soft attention runs raw, on uncut sentences.
    `language` is that of the texts that it will be given, which the default voice follows.
    """
    threads = thread_count(threads)
    stored = find_voice(name or default_voice(language))
    chosen = find_vocoder(vocoder) if vocoder else stored.own_vocoder()
    # A language's rules take as long to load as the networks do, which leave the interpreter free.
    # If they fail here, they fail again when a text is read.
    with ThreadPoolExecutor(1) as other:
        other.submit(spoken_words, "Ready.", language=language or stored.card.speaker.language)
        synthesizer = load_synthesizer(stored, chosen.fitted_to(stored.card), device, guard)
    return replace(Voice.of(stored.card.speaker, synthesizer, threads), text_language=language)


def read_for(
    voices: Mapping[str | None, "Voice"],
    script: Script,
    lexicon: Lexicon | None,
    language: str | None = None,
) -> Iterator[Phrase]:
    """A script as its speakers' voices read it. The voice under None is the narrator's."""
    return read_script(
        script,
        lexicon,
        max_phones=min(voice.synthesizer.max_phones for voice in voices.values()),
        language=language or voices[None].text_language,
        voice_languages={speaker: voice.language for speaker, voice in voices.items()},
    )


@dataclass(eq=False)
class Voice:
    """Threads may share a voice, and voices may share a synthesizer."""

    name: str
    synthesizer: Synthesizer
    speaker: Floats | None = None
    """The speaker vector; None for a model that knows one speaker."""
    language: str = DEFAULT_LANGUAGE
    gain_db: float = 0.0
    threads: int | None = None
    """The number of threads that speak its phrases; None means one for each core."""
    text_language: str | None = None
    """The language of its texts, if the user has named it."""
    speed: float = 1.0
    pitch: float = 0.0
    """`speed` and `pitch` come from its cast entry, and apply on top of every delivery."""

    @classmethod
    def of(cls, speaker: Speaker, synthesizer: Synthesizer, threads: int | None = None) -> "Voice":
        vector = np.array(speaker.vector, np.float32) if speaker.vector else None
        return cls(speaker.name, synthesizer, vector, speaker.language, speaker.gain_db, threads)

    @property
    def sample_rate(self) -> int:
        return self.synthesizer.sample_rate

    def say(
        self,
        text: str | Script,
        *,
        speed: float = 1.0,
        pitch: float = 0.0,
        seed: int = 0,
        lexicon: LexiconChoice = None,
    ) -> Speech:
        """Speak plain text. Words that could not be spoken are in the result's `problems`."""
        return Speech.joined(
            list(self.stream(text, speed=speed, pitch=pitch, seed=seed, lexicon=lexicon))
        )

    def stream(
        self,
        text: str | Script | Iterable[str],
        *,
        speed: float = 1.0,
        pitch: float = 0.0,
        seed: int = 0,
        lexicon: LexiconChoice = None,
    ) -> Iterator[Speech]:
        """Speak plain text or a Script a phrase at a time, each piece with the pause after it.

        Text may come as strings that are cut anywhere, such as a language model's. Each sentence
        is then spoken as soon as it is certain.
        """
        delivery = Delivery(speed, pitch, seed)
        self.check(delivery)
        if isinstance(text, str | Script):
            return self._speak(self.read(text, lexicon), delivery)
        readings = map(with_short_opening, self.arriving_text(lexicon).read(text))
        return (speech for phrases in readings for speech in self._speak(phrases, delivery))

    async def astream(
        self,
        text: str | Script | Iterable[str] | AsyncIterable[str],
        *,
        speed: float = 1.0,
        pitch: float = 0.0,
        seed: int = 0,
        lexicon: LexiconChoice = None,
    ) -> AsyncIterator[Speech]:
        """`stream` for async code. Its work is done on other threads than the event loop's."""
        from asyncio import to_thread

        delivery = Delivery(speed, pitch, seed)
        self.check(delivery)

        async def streams() -> AsyncIterator[Iterator[Speech]]:
            if not isinstance(text, AsyncIterable):
                yield await to_thread(self.stream, text, **asdict(delivery), lexicon=lexicon)
                return
            arriving = await to_thread(self.arriving_text, lexicon)
            async for piece in text:
                if phrases := await to_thread(arriving.add, piece):
                    yield self._speak(with_short_opening(phrases), delivery)
            yield self._speak(with_short_opening(await to_thread(arriving.finish)), delivery)

        async for stream in streams():
            while speech := await to_thread(next, stream, None):
                yield speech

    def read(self, text: str | Script, lexicon: LexiconChoice = None) -> Iterator[Phrase]:
        """The phrases that it would speak. Text with no word in it is refused at once."""
        script = plain_script(text) if isinstance(text, str) else text
        phrases, peek = tee(read_for({None: self}, script, as_lexicon(lexicon)))
        if not any(phrase.words for phrase in peek):
            raise NothingToSayError("there is nothing to say in the text; give it some words")
        return phrases

    def arriving_text(self, lexicon: LexiconChoice = None) -> ArrivingText:
        """A reader of text that comes in pieces. Having no word at all is no error there."""
        return ArrivingText(partial(read_for, {None: self}, lexicon=as_lexicon(lexicon)))

    def _speak(self, phrases: Iterable[Phrase], delivery: Delivery) -> Iterator[Speech]:
        phrases, again = tee(split_pauses(phrases, delivery.speed))
        return (
            Speech.of(phrase, take, self.sample_rate, pause=phrase.pause_after / delivery.speed)
            for phrase, take in zip(again, self.takes(phrases, delivery), strict=True)
        )

    def takes(self, phrases: Iterable[Phrase], delivery: Delivery) -> Generator[Take, None, None]:
        """One take for each phrase, in order, made on its threads a little ahead of the reader."""
        return Scheduler(self.threads).takes(self.task(phrase, delivery) for phrase in phrases)

    def check(self, delivery: Delivery) -> None:
        """Refuse a delivery that this voice cannot give."""
        if (delivery.pitch or self.pitch) and not self.synthesizer.changes_pitch:
            raise UsageError(
                f"the vocoder {self.synthesizer.vocoder_card.name} cannot change the pitch; "
                "leave out --pitch, or choose a source-filter vocoder"
            )

    def task(self, phrase: Phrase, delivery: Delivery) -> Task | None:
        """The work for the scheduler, if the phrase has words."""
        return Task(self.synthesizer, self.request(phrase, delivery)) if phrase.words else None

    def request(self, phrase: Phrase, delivery: Delivery) -> Request:
        # Seeded by its own tokens, a phrase sounds the same wherever it stands.
        symbols = self.synthesizer.alphabet.tokens(phrase.words, phrase.resumes).symbols
        retake = (phrase.take,) if phrase.take else ()
        seed = hashlib.sha256(repr((delivery.seed, symbols, *retake)).encode()).digest()
        return Request(
            phrase.words,
            phrase.resumes,
            float(possible_speed(phrase.speed * delivery.speed * self.speed)),
            np.random.default_rng(int.from_bytes(seed)),
            pitch=float(np.clip(delivery.pitch + self.pitch, -12, 12)),
            speaker=self.speaker,
            language=phrase.language,
            gain_db=self.gain_db,
            take=phrase.take,
        )
