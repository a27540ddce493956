"""Narrating documents that are in no project: one, or a catalogue of them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from declaim.core.script import Script
from declaim.errors import UsageError
from declaim.narration.catalogue import DEFAULT_FORMAT, narrate_all
from declaim.narration.jobs import Job, JobOutcome
from declaim.narration.narrator import Narrator
from declaim.narration.options import Options, Progress, StrPath, no_progress
from declaim.narration.sound_cues import tie_cues
from declaim.output.report import Report

_SCRIPT = Path("<script>")
"""What the report and messages call a source that is no file."""


def narrate(
    source: StrPath | Script, output: StrPath, *, progress: Progress = no_progress, **options: Any
) -> Report:
    """What `declaim.narrate` does with a document."""
    settings = Options.of(**options)
    job = Job.of(_SCRIPT if isinstance(source, Script) else source, output, settings)
    narrator = Narrator(settings)
    if isinstance(source, Script):
        if settings.scheduler or settings.keep or settings.read_as or settings.characters:
            raise UsageError(
                "a Script is read already, so scheduler, keep, read_as and characters cannot "
                "apply; leave them out, or give the document's path"
            )
        job.check(settings, narrator.encoding)
        return narrator.narrate_script(tie_cues(source, settings.clips), job, progress)
    if not settings.scheduler:
        return narrator.narrate(job, progress)

    from declaim.narration.cluster import run_on_cluster

    job.check(settings, narrator.encoding)
    (outcome,) = run_on_cluster([job], settings, progress, alone=True)
    return outcome.result()


def narrate_catalogue(
    sources: Iterable[StrPath],
    folder: StrPath,
    *,
    format: str = DEFAULT_FORMAT,
    progress: Progress = no_progress,
    **options: Any,
) -> list[JobOutcome]:
    """Narrate documents into a folder, each with its report, and return outcomes in their order.

    A document that fails has an `error` in its outcome, and does not stop the others.
    """
    paths = [Path(source) for source in sources]
    order = {path: position for position, path in enumerate(paths)}
    outcomes = narrate_all(paths, Path(folder), format, Options.of(**options), progress)
    return sorted(outcomes, key=lambda outcome: order[outcome.job.source])
