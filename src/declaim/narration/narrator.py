"""From a document and options to a report, with every check made before any work."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from declaim.core.files import check_writable
from declaim.core.inputs import read_input
from declaim.core.script import Phrase, Script
from declaim.documents import parse_document
from declaim.errors import DocumentError
from declaim.narration.assembly import Assembler
from declaim.narration.casting import Casting, check_cast, names_in
from declaim.narration.earlier_outputs import check_replaceable, remove_stale_chapters
from declaim.narration.jobs import Job, check_distinct
from declaim.narration.music import Music
from declaim.narration.options import Options, Progress
from declaim.narration.reporting import Reporter
from declaim.narration.selection import require_words, select_chapters
from declaim.narration.sound_cues import tie_cues
from declaim.narration.verification import Verifier
from declaim.output.encoding import is_usable_cover
from declaim.output.formats.base import Encoding
from declaim.output.report import Report
from declaim.render.cache import Cache
from declaim.render.clips import check_clips, clip_key, clips_in, find_clips, load_clip
from declaim.render.scheduler import Scheduler, thread_count
from declaim.render.segments import Segment, render_segments
from declaim.render.spool import open_spool
from declaim.render.voice import Voice, read_for
from declaim.text.lexicon import as_lexicon


class Narrator:
    """Holds what documents share: options, voices and the cache. Threads may share it."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.encoding = replace(
            options.encoding,
            cover=_read_cover(Path(options.cover)) if options.cover else None,
            threads=thread_count(options.threads),
        )
        self._lexicon = as_lexicon(options.lexicon)
        self._cache = Cache() if options.cache else None
        self._casting = Casting(options)

    def warm_up(self) -> None:
        """Load the voices, recognisers and music, so that a fault is told once, not per file."""
        self._casting.load_chosen()
        _ = self._verifier, self._music

    def read(self, source: Path) -> Script:
        options = self.options
        script = parse_document(
            options.read(source),
            source,
            speakers=tuple(options.cast),
            keep=options.keep,
            read_as=options.read_as,
            characters=options.characters,
        )
        return tie_cues(script, options.clips)

    def cast(self, script: Script) -> dict[str | None, Voice]:
        return self._casting.cast(script)

    def phrases(self, script: Script, voices: Mapping[str | None, Voice]) -> Iterator[Phrase]:
        """The script as these voices read it."""
        return read_for(voices, script, self._lexicon, self.options.language)

    def narrate(self, job: Job, progress: Progress, *, alone: bool = True) -> Report:
        """A job is not `alone` in a catalogue, whose cast and clips may be other documents'."""
        job.check(self.options, self.encoding)
        return self.narrate_script(self.read(job.source), job, progress, alone=alone)

    def narrate_script(
        self,
        whole: Script,
        job: Job,
        progress: Progress,
        *,
        alone: bool = True,
        voices: Mapping[str | None, Voice] | None = None,
    ) -> Report:
        """`narrate` for a document that is read already; the job's source only names it.

        A caller that gives the `voices` has checked the cast and the clips itself.
        """
        if alone and not voices:
            check_cast(self.options.cast, names_in(whole))
            check_clips(self.options.clips, clips_in(whole))
        script = select_chapters(whole, self.options.chapters)
        clips = find_clips(script, self.options.clips)
        outputs = job.outputs
        if self.options.split_chapters:
            outputs = self._check_chapter_files(job, script)
        if not alone:  # The user named only the folder.
            check_replaceable(outputs)
        # The whole document is cast, so that a preview has the voices of the full run.
        voices = voices or self.cast(whole)
        report = self._render(job, script, voices, clips, progress)
        if job.report:
            report.save(job.report)
        if self.options.split_chapters:
            remove_stale_chapters(job, self.options, report)
        return report

    def _render(
        self,
        job: Job,
        script: Script,
        voices: Mapping[str | None, Voice],
        clips: Mapping[str, Path],
        progress: Progress,
    ) -> Report:
        options = self.options
        for voice in voices.values():
            voice.check(options.delivery)
        scheduler = Scheduler(options.threads or voices[None].threads)
        phrases = require_words(self.phrases(script, voices), str(job.source))
        sample_rate = max(voice.sample_rate for voice in voices.values())
        if music := self._music:
            sample_rate = music.sample_rate
        elif clips:  # Music keeps its highest notes where the output has room for them.
            sample_rate = max(sample_rate, options.encoding.sample_rate or 0)
        reporter = Reporter(script, job.source)

        with ExitStack() as stack:
            spool = stack.enter_context(open_spool(job.audio, self._cache))
            for name, path in clips.items():
                spool.put(clip_key(name), load_clip(path, sample_rate), cache=False)
            if self._cache:
                stack.enter_context(self._cache.job())
            rendered = render_segments(phrases, voices, options.delivery, spool, scheduler)
            segments: Iterable[Segment] = stack.enter_context(closing(rendered))
            if verifier := self._verifier:
                segments = (
                    verifier.verify(each, voices[each.phrase.speaker], options.delivery, spool)
                    for each in rendered
                )
            encoding = self._encoding_for(script)
            assembler = Assembler(
                script, options, encoding, sample_rate, music, spool, reporter, progress
            )
            assembler.write(segments, job)
        return reporter.report(voices, verified=options.verify)

    @cached_property
    def _verifier(self) -> Verifier | None:
        return Verifier() if self.options.verify else None

    @cached_property
    def _music(self) -> Music | None:
        path = self.options.music
        return Music(Path(path), self.encoding.sample_rate) if path else None

    def _encoding_for(self, script: Script) -> Encoding:
        """The user's tags, or else the document's."""
        given = self.encoding
        own_cover = script.cover if script.cover and is_usable_cover(script.cover) else None
        return replace(
            given,
            title=script.title if given.title is None else given.title,
            author=script.author if given.author is None else given.author,
            cover=given.cover or own_cover,
        )

    def _check_chapter_files(self, job: Job, script: Script) -> list[Path]:
        """Check that each chapter's files and the report can be written, and return them."""
        paths = [
            path
            for number, chapter in enumerate(script.chapters, 1)
            if chapter.paragraphs
            for path in job.for_chapter(number, len(script.chapters)).outputs
        ]
        paths += [job.report] if job.report else []
        check_distinct(paths, [job.source, *self.options.inputs])
        for path in paths:
            check_writable(path)
        return paths


def _read_cover(path: Path) -> bytes:
    image = read_input(path)
    if not is_usable_cover(image):
        raise DocumentError(f"cannot use {path} as a cover; choose a JPEG or PNG of up to 16 MB")
    return image
