"""One audio file's takes and silences, in order."""

from collections.abc import Iterator

from declaim.audio.blocks import silence
from declaim.audio.loudness import LoudnessMeter
from declaim.audio.resampling import resample
from declaim.core.cancelling import check_cancelled
from declaim.core.speech import Floats
from declaim.narration.music import LEAD_IN_SECONDS, LEAD_OUT_SECONDS, Sound
from declaim.narration.options import Options
from declaim.output.formats.base import ChapterMark
from declaim.render.spool import Spool
from declaim.render.stored_take import StoredTake

LEAD_SECONDS = 0.2
"""Silence after a chapter's mark, so that a player that seeks there misses nothing."""
TAIL_SECONDS = 0.4
"""The least silence at the end of a file."""


class Timeline:
    """Counts in samples, so that times cannot drift from the audio, and meters as it grows."""

    def __init__(self, spool: Spool, sample_rate: int, options: Options) -> None:
        self.sample_rate = sample_rate
        self.sounds: list[Sound] = []
        self._options = options
        self._spool = spool
        self._speed = options.delivery.speed
        self._meter = LoudnessMeter(sample_rate)
        self._events: list[str | int] = []  # A key in the spool, or a count of silent samples.
        self._length = 0
        self._pause = 0.0
        self._chapters: list[tuple[str, float]] = []

    @property
    def seconds(self) -> float:
        return self._length / self.sample_rate

    @property
    def lufs(self) -> float:
        return self._meter.lufs

    @property
    def chapters(self) -> tuple[ChapterMark, ...]:
        ends = [*(start for _, start in self._chapters[1:]), self.seconds]
        pairs = zip(self._chapters, ends, strict=True)
        return tuple(ChapterMark(title, start, end) for (title, start), end in pairs)

    def pause(self, seconds: float) -> None:
        """Add to the silence before the next sound. It shrinks as the speed grows."""
        self._pause += seconds

    def begin_chapter(self, title: str) -> None:
        if self._chapters:
            self._add_silence((self._pause - LEAD_SECONDS) / self._speed)
            self._pause = 0.0
        self._chapters.append((title, self.seconds))
        self._pause = max(self._pause, LEAD_SECONDS)

    def play(self, key: str, stored: StoredTake) -> float:
        """Add the take that the spool holds under `key`, and return its start in seconds."""
        is_speech, rest = len(stored.take.word_times) > 0, self._pause / self._speed
        if not self.sounds:
            rest = self._edge(self._options.head_silence, rest, LEAD_IN_SECONDS * is_speech)
        self._add_silence(rest)
        self._pause = 0.0
        start, samples = self.seconds, self._samples_of(stored)
        self._events.append(key)
        self._meter.add(samples)
        self._length += len(samples)
        self.sounds.append(Sound(start, self.seconds, is_speech))
        return start

    def finish(self) -> None:
        rest = max(self._pause, TAIL_SECONDS) / self._speed
        for_music = LEAD_OUT_SECONDS * self.sounds[-1].is_speech
        self._add_silence(self._edge(self._options.tail_silence, rest, for_music))

    def blocks(self) -> Iterator[Floats]:
        for event in self._events:
            if isinstance(event, str):
                yield self._samples_of(self._spool.get(event))
            else:
                yield from self._silence(event)

    def _edge(self, asked: float | None, usual: float, for_music: float) -> float:
        """The seconds of silence at one end of the file."""
        return max(usual, for_music if self._options.music else 0) if asked is None else asked

    def _add_silence(self, seconds: float) -> None:
        count = round(seconds * self.sample_rate)
        if count > 0:
            self._events.append(count)
            self._length += count
            for block in self._silence(count):
                check_cancelled()
                self._meter.add(block)

    def _silence(self, count: int) -> Iterator[Floats]:
        size = 5 * self.sample_rate
        for start in range(0, count, size):
            yield silence(min(size, count - start))

    def _samples_of(self, stored: StoredTake) -> Floats:
        return resample(stored.take.samples, stored.sample_rate, self.sample_rate)
