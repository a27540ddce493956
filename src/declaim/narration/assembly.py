"""A Script to finished files: speak in a spool, measure, then level and encode."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, groupby, tee
from pathlib import Path
from typing import TYPE_CHECKING

from declaim.audio.loudness import LoudnessMeter
from declaim.core.files import atomic_output
from declaim.core.script import Phrase, Script
from declaim.core.speech import Floats, TimedWord
from declaim.narration.jobs import Job
from declaim.narration.music import Music
from declaim.narration.options import SPEAKING, WRITING, Options, Progress
from declaim.narration.reporting import Reporter
from declaim.narration.selection import chapter_title
from declaim.narration.timeline import Timeline
from declaim.output.chapters import write_podcast_chapters
from declaim.output.formats.base import ONE_CHAPTER, ChapterMark, Encoding
from declaim.output.mastering import master
from declaim.output.subtitles import open_subtitles
from declaim.render.segments import Segment
from declaim.render.spool import Spool

if TYPE_CHECKING:
    from declaim.output.epub.book import ReadAlong

_Listener = Callable[[Phrase, Sequence[TimedWord]], None]
"""Is told each phrase with the times of its words."""


@dataclass
class Assembler:
    """Lays one document's segments out as audio, subtitles and chapters, and reports them."""

    script: Script
    options: Options
    encoding: Encoding
    sample_rate: int
    music: Music | None
    spool: Spool
    reporter: Reporter
    progress: Progress

    def __post_init__(self) -> None:
        sizes = (
            chapter.paragraphs[-1].span[1] - chapter.paragraphs[0].span[0]
            if chapter.paragraphs
            else 0
            for chapter in self.script.chapters
        )
        self._characters_before = [0, *accumulate(sizes)]
        self._done = 0.0

    def write(self, segments: Iterable[Segment], job: Job) -> None:
        if not self.options.split_chapters:
            self._write_file(segments, job, self.encoding, self.progress)
            return
        for index, chapter_segments in _by_chapter(segments):
            title = chapter_title(self.script, index)
            encoding = replace(self.encoding, title=title, comment=ONE_CHAPTER)
            files = job.for_chapter(index + 1, len(self.script.chapters))
            # One bar serves all the chapters, so it stands still while each is written.
            self._write_file(chapter_segments, files, encoding, lambda *_: self._show_speaking())

    def _write_file(
        self, segments: Iterable[Segment], job: Job, encoding: Encoding, progress: Progress
    ) -> None:
        timeline = Timeline(self.spool, self.sample_rate, self.options)
        with ExitStack() as stack:
            listeners: list[_Listener] = []
            if job.subtitles:  # They replace an earlier file only once the audio has.
                writer = open_subtitles(job.subtitles, word_times=self.options.word_times)
                listeners.append(partial(stack.enter_context(writer).add, self.script.text))
            if job.is_read_along:
                book = self._open_book(job, encoding)
                marks = self._lay_out(segments, timeline, [*listeners, book.add])
                with atomic_output(job.audio) as temporary:
                    audio = temporary.with_suffix(".mp3")
                    lufs = self._master(timeline, audio, encoding, progress)
                    book.write(temporary, audio, marks)
            else:
                marks = self._lay_out(segments, timeline, listeners)
                lufs = self._master(timeline, job.audio, encoding, progress)
        if job.podcast_chapters:
            write_podcast_chapters(job.podcast_chapters, timeline.chapters)
        self.reporter.add_file(job.audio, marks, timeline.seconds, lufs)

    def _open_book(self, job: Job, encoding: Encoding) -> "ReadAlong":
        from declaim.output.epub.book import ReadAlong

        source = (
            self.options.read(job.source) if self.options.piped or job.source.is_file() else b""
        )
        cover = encoding.cover if self.options.cover else None
        return ReadAlong(self.script, source, replace(self.options.encoding, cover=cover), encoding)

    def _master(
        self, timeline: Timeline, path: Path, encoding: Encoding, progress: Progress
    ) -> float:
        """Mix, level and encode. Return the file's loudness."""
        options, music, lufs = self.options, self.music, timeline.lufs

        def read_blocks() -> Iterator[Floats]:
            blocks, seconds, done = timeline.blocks(), timeline.seconds, 0
            if music:
                blocks = music.under(
                    blocks, timeline.lufs, timeline.sounds, seconds, options.music_level
                )
            for block in blocks:
                yield block
                done += len(block)
                progress(WRITING, min(1.0, done / self.sample_rate / seconds))

        if music:
            meter = LoudnessMeter(self.sample_rate)
            for block in read_blocks():
                meter.add(block)
            lufs = meter.lufs
        return master(
            read_blocks,
            self.sample_rate,
            lufs,
            options.loudness,
            path,
            replace(encoding, chapters=timeline.chapters, channels=music.channels if music else 1),
            peak_db=options.peak,
            room_tone=options.room_tone,
        )

    def _lay_out(
        self, segments: Iterable[Segment], timeline: Timeline, listeners: list[_Listener]
    ) -> dict[int, ChapterMark]:
        """Fill the timeline, and return the chapters that made any sound, by their index."""
        indices: list[int] = []
        for segment in segments:
            phrase = segment.phrase
            self.reporter.add_remarks(phrase)
            if segment.key:
                if phrase.chapter not in indices[-1:]:
                    indices.append(phrase.chapter)
                    timeline.begin_chapter(chapter_title(self.script, phrase.chapter))
                stored = self.spool.get(segment.key)
                start = timeline.play(segment.key, stored)
                if phrase.words:
                    words = self.reporter.add_speech(segment, stored, start)
                    for listener in listeners:
                        listener(phrase, words)
            timeline.pause(phrase.pause_after)
            self._done = self._fraction_through(phrase)
            self._show_speaking()
        timeline.finish()
        return dict(zip(indices, timeline.chapters, strict=True))

    def _fraction_through(self, phrase: Phrase) -> float:
        chapter_start = self.script.chapters[phrase.chapter].paragraphs[0].span[0]
        done = self._characters_before[phrase.chapter] + phrase.span[1] - chapter_start
        return min(1.0, done / max(1, self._characters_before[-1]))

    def _show_speaking(self) -> None:
        self.progress(SPEAKING, self._done)


def _by_chapter(segments: Iterable[Segment]) -> Iterator[tuple[int, Iterator[Segment]]]:
    """Group the segments so that every group has sound: silent ones join a neighbour."""
    segments, ahead = tee(segments)
    chapter = next((segment.phrase.chapter for segment in ahead if segment.key), 0)

    def latest_with_sound(segment: Segment) -> int:
        nonlocal chapter
        chapter = segment.phrase.chapter if segment.key else chapter
        return chapter

    return groupby(segments, latest_with_sound)
