"""A document with the files that it becomes, and what came of it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from declaim.core.files import check_writable
from declaim.errors import DeclaimError, UsageError
from declaim.narration.options import Options, StrPath
from declaim.output.encoding import READ_ALONG, check_output, choose_format
from declaim.output.formats.base import Encoding
from declaim.output.report import Report
from declaim.output.subtitles import check_subtitles


@dataclass(frozen=True, slots=True)
class Job:
    source: Path
    audio: Path
    subtitles: Path | None = None
    podcast_chapters: Path | None = None
    report: Path | None = None

    @classmethod
    def of(cls, source: StrPath, audio: StrPath, options: Options) -> Self:
        others = (options.subtitles, options.podcast_chapters, options.report)
        paths = (None if name is None else Path(name) for name in others)
        return cls(Path(source), Path(audio), *paths)

    @property
    def outputs(self) -> list[Path]:
        paths = (self.audio, self.subtitles, self.podcast_chapters, self.report)
        return [path for path in paths if path]

    @property
    def is_read_along(self) -> bool:
        return self.audio.suffix.lower() == READ_ALONG

    @property
    def size(self) -> int:
        """A rough measure of the work, above zero."""
        try:
            return self.source.stat().st_size + 1
        except OSError:
            return 1

    def for_chapter(self, number: int, count: int) -> Self:
        """The audio and subtitles of one chapter in `count`, under names that sort in order."""

        def numbered(path: Path) -> Path:
            return path.with_stem(f"{path.stem}-{number:0{max(2, len(str(count)))}}")

        subtitles = self.subtitles and numbered(self.subtitles)
        return replace(self, audio=numbered(self.audio), subtitles=subtitles, report=None)

    def check(self, options: Options, encoding: Encoding) -> None:
        """Refuse outputs that cannot or must not be written."""
        check_distinct(self.outputs, [self.source, *options.inputs])
        if not self.is_read_along:
            check_output(self.audio, encoding)
        elif options.split_chapters:
            raise UsageError("an EPUB holds all the chapters; leave out --split-chapters")
        else:
            choose_format(self.audio.with_suffix(".mp3"), 0, encoding)
            check_writable(self.audio)
        if self.subtitles:
            check_subtitles(self.subtitles, word_times=options.word_times)
        for path in (self.podcast_chapters, self.report):
            if path:
                check_writable(path)


@dataclass(frozen=True, slots=True)
class JobOutcome:
    """A report, or the reason why there is none."""

    job: Job
    report: Report | None = None
    error: DeclaimError | None = None

    def result(self) -> Report:
        """The report. If there is none, the error is raised."""
        if self.report is None:
            raise self.error or DeclaimError(f"{self.job.source} was not narrated")
        return self.report

    @classmethod
    def failure(cls, job: Job, error: Exception) -> Self:
        """Even a fault of Declaim's own must not cost a catalogue its other files."""
        if isinstance(error, DeclaimError):
            return cls(job, error=error.with_traceback(None))
        wrapped = DeclaimError(f"cannot narrate {job.source}: {type(error).__name__}: {error}")
        wrapped.__cause__ = error
        return cls(job, error=wrapped)


def check_distinct(outputs: Sequence[Path], inputs: Iterable[Path]) -> None:
    """Refuse an output that is an input or another output, under whatever name."""
    read = {_identity(path) for path in inputs}
    written = set()
    for path in outputs:
        identity = _identity(path)
        if identity in read:
            raise UsageError(f"{path} is also an input, and would be lost; choose another name")
        if identity in written:
            raise UsageError(f"{path} is named for two outputs; give each its own name")
        written.add(identity)


def _identity(path: Path) -> object:
    """A value that is equal for all the names and links of one file."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
