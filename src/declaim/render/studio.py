"""Phrases onto the tape, from the cache where they are there, and else from their voices."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from declaim.core.script import Phrase
from declaim.core.speech import Delivery, Take
from declaim.engine import Voice
from declaim.render.clips import clip_key
from declaim.render.recording import Recording
from declaim.render.tape import Tape

LONGEST_GAP = 32
"""How many phrases are read past in search of a voice's next, which bounds those in memory."""


@dataclass(frozen=True, slots=True)
class Segment:
    """A phrase, and the key of its sound on the tape; None if it has no sound."""

    phrase: Phrase
    key: str | None = None
    cached: bool = False
    retried: bool = False


@dataclass(slots=True)
class _Booth:
    """A voice, the phrases that await it (with their positions), and its stream of takes."""

    voice: Voice
    queue: deque[tuple[int, Phrase]] = field(default_factory=deque)
    takes: Iterator[Take] | None = None


class Studio:
    """Each voice pulls its own phrases, so its threads stay busy whoever speaks next."""

    def __init__(
        self,
        phrases: Iterable[Phrase],
        voices: Mapping[str | None, Voice],
        delivery: Delivery,
        tape: Tape,
    ) -> None:
        booths = {id(voice): _Booth(voice) for voice in voices.values()}
        self._booths = {speaker: booths[id(voice)] for speaker, voice in voices.items()}
        self._phrases = iter(phrases)
        self._read = 0
        self._delivery = delivery
        self._tape = tape
        self._waiting: deque[tuple[Segment, _Booth | None]] = deque()
        self._spoken: set[str] = set()

    def segments(self) -> Generator[Segment, None, None]:
        """One segment a phrase, in order, each as soon as its sound is on the tape."""
        try:
            while self._waiting or self._read_ahead():
                segment, booth = self._waiting.popleft()
                if booth and segment.key:
                    take = self._take(booth)
                    self._tape.put(segment.key, Recording(take, booth.voice.sample_rate))
                    segment = replace(segment, retried=take.retried)
                yield segment
        finally:
            for booth in self._booths.values():
                if isinstance(booth.takes, Generator):
                    booth.takes.close()

    def _take(self, booth: _Booth) -> Take:
        take = next(booth.takes, None) if booth.takes else None
        if take is None:
            booth.takes = booth.voice.takes(self._feed(booth), self._delivery)
            take = next(booth.takes)
        return take

    def _feed(self, booth: _Booth) -> Iterator[Phrase]:
        """Ends when the voice's next phrase is far off; `_take` then starts another.

        Where it ends does not depend on timing, so neither do the voice's batches.
        """
        horizon = self._read
        while booth.queue and booth.queue[0][0] <= horizon:
            position, phrase = booth.queue.popleft()
            yield phrase
            horizon = position + LONGEST_GAP
            while not booth.queue and self._read < horizon and self._read_ahead():
                pass

    def _read_ahead(self) -> bool:
        phrase = next(self._phrases, None)
        if phrase is not None:
            self._read += 1
            self._waiting.append(self._plan(phrase))
        return phrase is not None

    def _plan(self, phrase: Phrase) -> tuple[Segment, _Booth | None]:
        """The phrase's segment, and the booth that owes its take, if any does."""
        if not phrase.words:
            return Segment(phrase, clip_key(phrase.clip) if phrase.clip else None), None
        booth = self._booths[phrase.speaker]
        key = booth.voice.take_key(phrase, self._delivery)
        # A repeated phrase shares its first take, as it would in a run from the cache.
        if key in self._spoken:
            return Segment(phrase, key), None
        if self._tape.has(key):
            return Segment(phrase, key, cached=True), None
        self._spoken.add(key)
        booth.queue.append((self._read, phrase))
        return Segment(phrase, key), booth
