"""`declaim narrate`: documents to finished audio."""

import argparse
import os
from contextlib import closing
from pathlib import Path
from typing import Any

from declaim.cli.documents import add_document_options, tell_omissions
from declaim.cli.options import add_assignments, add_encoding_options
from declaim.cli.speaking import add_voice_options
from declaim.cli.terminal import Status, progress_bar, tell, tell_problems
from declaim.core.inputs import STANDARD_INPUT, read_standard_input
from declaim.errors import DocumentError, UsageError
from declaim.narration.catalogue import DEFAULT_FORMAT, narrate_all
from declaim.narration.music import DEFAULT_MUSIC_DB
from declaim.narration.options import Options
from declaim.output.encoding import FORMATS, READ_ALONG
from declaim.output.mastering import DEFAULT_LUFS, DEFAULT_PEAK_DB
from declaim.output.report import Report
from declaim.project.api import narrate
from declaim.project.file import is_project, load_project

_NOT_OPTIONS = ("files", "output", "format")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="documents, a project, or - for stdin")
    add("-o", "--output", metavar="OUT", help="audio, a read-along .epub, or a folder for many")
    add("--save-project", metavar="F.toml", help="save all this, to edit and rerun")
    document = add_document_options(parser)
    add_assignments(document, "--clip", "NAME=FILE", "audio for [clip NAME] or a cue", dest="clips")
    add_voice_options(parser)

    audio = parser.add_argument_group("audio")
    add = audio.add_argument
    add("--loudness", type=float, metavar="LUFS", help=f"default: {DEFAULT_LUFS:g}")
    add("--peak", type=float, metavar="DB", help=f"true-peak limit; default: {DEFAULT_PEAK_DB:g}")
    add("--room-tone", action="store_true", help="faint noise in place of digital silence")
    add("--head-silence", type=float, metavar="SECONDS", help="before each file's first sound")
    add("--tail-silence", type=float, metavar="SECONDS", help="after its last")
    add("--music", type=Path, metavar="FILE", help="plays under the speech")
    level = f"relative to the speech; default: {DEFAULT_MUSIC_DB:g}"
    add("--music-level", type=float, metavar="DB", help=level)
    add_encoding_options(audio)
    add("--title", help="default: the document's")
    add("--author", help="default: the document's")
    add("--cover", type=Path, metavar="IMAGE", help="JPEG or PNG; default: the document's")
    add("--split-chapters", action="store_true", help="one file a chapter: OUT-01, OUT-02, ...")

    add = parser.add_argument_group("other outputs").add_argument
    add("--report", type=Path, metavar="F.json", help="each word's time, and what was not spoken")
    add("--subtitles", type=Path, metavar="F.vtt", help="WebVTT, or SRT; in a folder: vtt or srt")
    add("--word-times", action="store_true", help="time each word in the subtitles")
    add("--podcast-chapters", type=Path, metavar="F.json", help="Podcasting 2.0; in a folder: json")

    add = parser.add_argument_group("the run").add_argument
    add("--verify", action="store_true", help="listen, and speak doubtful phrases again")
    add("--no-cache", dest="cache", action="store_false", help="neither use nor keep phrases")
    add("--format", metavar="EXTENSION", help="of the audio files in a folder (default: mp3)")
    add("--scheduler", metavar="ADDRESS", help="do the work on this Dask cluster")
    # Only what the user gives may override a project, so the defaults are left to `Options`.
    parser.set_defaults(**dict.fromkeys(vars(parser.parse_args(["-"]))))


def run(arguments: argparse.Namespace) -> int:
    options: dict[str, Any] = {
        name: dict(value) if name in ("cast", "clips") else value
        for name, value in vars(arguments).items()
        if name not in _NOT_OPTIONS and value is not None
    }
    source, output, loudness = arguments.files[0], arguments.output, DEFAULT_LUFS
    if len(arguments.files) == 1 and source.is_dir():
        raise DocumentError(f"{source} is a folder; name its documents, as in {source / '*.txt'}")
    if STANDARD_INPUT in arguments.files:
        options["piped"] = read_standard_input()
    has_project = any(map(is_project, arguments.files)) and not arguments.read_as
    if has_project or arguments.save_project:
        if arguments.format or (has_project and len(arguments.files) > 1):
            raise UsageError("a project makes one book; give it alone, and without --format")
    elif output and _is_folder(arguments):
        options.pop("allow_folder", None)
        return _run_catalogue(arguments, options)
    with progress_bar() as show:
        report = narrate(arguments.files, output, progress=show, **options)
    if has_project:
        project = load_project(source)
        output = output or source.parent / str(project.output)
        loudness = project.options.get("loudness", loudness)
    _summarise(source, Path(output), report, options.get("loudness", loudness))
    return Status.DONE if report.complete else Status.INCOMPLETE


def _is_folder(arguments: argparse.Namespace) -> bool:
    """A pattern that happens to match one file may still be narrated into a folder."""
    output, is_many = Path(arguments.output), len(arguments.files) > 1
    if arguments.output.endswith(("/", os.sep)):
        return True
    if output.suffix.lower() not in (*FORMATS, READ_ALONG):
        return is_many or bool(arguments.format) or output.is_dir()
    if is_many or arguments.format:
        raise UsageError(
            f"several files, or --format, need a folder and not the file {output}; "
            f"try -o {output.with_suffix('')} --format {output.suffix[1:]}, "
            "or add --save-project to make one book of them"
        )
    return False


def _run_catalogue(arguments: argparse.Namespace, options: dict[str, Any]) -> int:
    folder, extension = Path(arguments.output), arguments.format or DEFAULT_FORMAT
    total = failed = incomplete = 0
    with progress_bar() as show:
        outcomes = narrate_all(arguments.files, folder, extension, Options.of(**options), show)
        with closing(outcomes):
            for outcome in outcomes:
                total += 1
                source = outcome.job.source
                if outcome.report is None:
                    failed += 1
                    message = str(outcome.error)
                    tell(message if str(source) in message else f"{source}: {message}")
                else:
                    incomplete += not outcome.report.complete
                    loudness = options.get("loudness", DEFAULT_LUFS)
                    _summarise(source, outcome.job.audio, outcome.report, loudness)
    if failed and total > 1:
        tell(f"{failed} of {total} files failed")
    return Status.FAILED if failed else Status.INCOMPLETE if incomplete else Status.DONE


def _summarise(source: Path, output: Path, report: Report, loudness: float) -> None:
    tell_problems(report.problems, source)
    for file in report.files:
        if file.loudness is not None and abs(file.loudness - loudness) > 1:
            tell(f"{file.name} is at {file.loudness:g} LUFS, the nearest that its peaks allow")
    names = [file.name for file in report.files]
    files = f"{output.with_name(names[0])}" + f" to {names[-1]}" * (len(names) > 1)
    minutes, seconds = divmod(round(report.seconds), 60)
    counts = report.phrases
    summary = (
        f"wrote {files}: {minutes // 60}:{minutes % 60:02}:{seconds:02}, "
        f"{len(report.words):,} words; phrases: {counts.spoken:,} spoken, {counts.cached:,} cached"
    )
    if report.checked_by == "recognition":
        summary += (
            f", {counts.retried:,} retried; still heard otherwise: {len(report.differences):,}"
        )
    tell(summary)
    tell_omissions(report.omitted)
