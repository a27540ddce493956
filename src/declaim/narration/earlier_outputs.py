"""Files under names that Declaim chose. Only those that it wrote are replaced or removed."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path

from declaim.core.files import output_errors
from declaim.errors import OutputError
from declaim.narration.jobs import Job
from declaim.narration.options import Options
from declaim.narration.selection import parse_chapters
from declaim.output.encoding import FORMATS, READ_ALONG
from declaim.output.formats.base import ONE_CHAPTER, SYNTHETIC
from declaim.output.report import Report

_OPENINGS = {
    ".json": rb'\{\s*(?:"complete": \w+,\s*"checked_by"|"version": "[\d.]+",\s*"chapters"):',
    ".vtt": rb"WEBVTT\n",
    ".srt": rb"1\n\d+:\d\d:\d\d,",
}
_TAG_BYTES = 40_000_000
"""An audio file's tags may follow a large cover, or an audiobook's index."""


def check_replaceable(paths: Iterable[Path]) -> None:
    """Refuse to write over any file that is not an earlier output in the same format."""
    for path in paths:
        if path.is_file() and path.stat().st_size and not _is_output(path):
            raise OutputError(f"{path} was not written by Declaim; move it, or use another folder")


def remove_stale_chapters(job: Job, options: Options, report: Report) -> None:
    """Remove the chapter files of an earlier run that this one should have replaced, but did not.

    Chapters that the options leave out are kept, so that one can be narrated again alone.
    """
    ranges = parse_chapters(str(options.chapters or "1-"))
    kept = {job.audio.with_name(file.name).resolve() for file in report.files}
    kept |= {path.resolve() for path in options.inputs}
    name = re.compile(f"{re.escape(job.audio.stem)}(-([0-9]{{2,9}})){re.escape(job.audio.suffix)}")
    for audio in sorted(job.audio.parent.iterdir()):
        match = name.fullmatch(audio.name)
        if not match or audio.resolve() in kept or not audio.is_file():
            continue
        number = int(match[2])
        is_selected = any(first <= number <= (last or number) for first, last in ranges)
        if is_selected and _has_comment(audio, ONE_CHAPTER):
            subtitles = job.subtitles and job.subtitles.with_stem(job.subtitles.stem + match[1])
            with output_errors(audio):
                audio.unlink()
                if subtitles and subtitles.is_file() and _is_output(subtitles):
                    subtitles.unlink()
            logging.getLogger("declaim").warning("removed %s, a chapter of an earlier run", audio)


def _is_output(path: Path) -> bool:
    if path.suffix.lower() in (*FORMATS, READ_ALONG):
        return _has_comment(path, SYNTHETIC)
    opening = _OPENINGS.get(path.suffix.lower())
    return bool(opening and re.match(opening, _start(path, 200)))


def _has_comment(audio: Path, comment: str) -> bool:
    return any(comment.encode() in _start(audio, size) for size in (1 << 16, _TAG_BYTES))


def _start(path: Path, size: int) -> bytes:
    with output_errors(path), path.open("rb") as file:
        return file.read(size)
