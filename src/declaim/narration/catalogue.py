"""Many documents into one folder, side by side."""

import os
import threading
import unicodedata
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue

from declaim.core.cancelling import cancellable, check_cancelled
from declaim.errors import DeclaimError, OutputError, UsageError
from declaim.narration.casting import check_cast, names_in
from declaim.narration.jobs import Job, JobOutcome, check_distinct
from declaim.narration.narrator import Narrator
from declaim.narration.options import SPEAKING, Options, Progress, StrPath
from declaim.render.clips import check_clips, clips_in
from declaim.render.scheduler import usable_cores

DEFAULT_FORMAT = "mp3"
_SECONDS_BETWEEN_UPDATES = 0.25


def narrate_all(
    sources: Iterable[StrPath], folder: Path, format: str, options: Options, progress: Progress
) -> Generator[JobOutcome, None, None]:
    """Yield each document's outcome as it finishes. What is wrong for all of them is raised."""
    jobs = plan(sources, folder, format, options)
    at_once, threads_each = _share_cores(len(jobs), options.threads)
    narrator = Narrator(options.with_threads(threads_each))
    outputs = [path for job in jobs for path in job.outputs]
    check_distinct(outputs, [*(job.source for job in jobs), *options.inputs])
    _check_names(jobs, narrator)
    is_new = _make_folder(folder)
    try:
        # Not a real job: what is wrong with only one of those must not stop the others.
        for probe in plan(["FILE"], folder, format, options):
            probe.check(options, narrator.encoding)
        if options.scheduler:
            from declaim.narration.cluster import run_on_cluster

            yield from run_on_cluster(jobs, options, progress, alone=False)
        else:
            narrator.warm_up()
            yield from _run_here(jobs, narrator, at_once, progress)
    finally:
        if is_new:
            with suppress(OSError):  # It goes only if nothing was written.
                folder.rmdir()


def plan(sources: Iterable[StrPath], folder: Path, format: str, options: Options) -> list[Job]:
    """Name each document's outputs after it. A name that is taken gets a number."""
    if options.report:
        raise UsageError(f"each file gets its own report in {folder}; leave out --report")
    paths: dict[str, Path] = {}
    for source in sources:
        paths.setdefault(os.path.realpath(source), Path(source))
    subtitles = options.subtitles and _extension(options.subtitles)
    return [
        Job(
            source,
            audio=folder / f"{stem}.{_extension(format)}",
            subtitles=folder / f"{stem}.{subtitles}" if subtitles else None,
            podcast_chapters=folder / f"{stem}.chapters.json" if options.podcast_chapters else None,
            report=folder / f"{stem}.json",
        )
        for source, stem in zip(paths.values(), _distinct_stems(list(paths.values())), strict=True)
    ]


def _extension(name: StrPath) -> str:
    return Path(name).name.rpartition(".")[2]


def _distinct_stems(paths: Sequence[Path]) -> Iterator[str]:
    """Distinct even on a disk that ignores letter case and the coding of accents."""

    def folded(stem: str) -> str:
        return unicodedata.normalize("NFC", stem.casefold())

    taken = {folded(path.stem) for path in paths}
    numbers: dict[str, Iterator[int]] = {}
    for path in paths:
        if folded(path.stem) not in numbers:
            numbers[folded(path.stem)] = count(2)
            yield path.stem
            continue
        numbered = (f"{path.stem}-{number}" for number in numbers[folded(path.stem)])
        yield next(stem for stem in numbered if folded(stem) not in taken)


def _check_names(jobs: Sequence[Job], narrator: Narrator) -> None:
    """Refuse a speaker or clip that no document has, reading no more of them than it takes."""
    speakers: dict[str, None] = {}
    clips: set[str] = set()

    def check() -> None:
        check_cast(narrator.options.cast, speakers)
        check_clips(narrator.options.clips, clips)

    for job in jobs:
        with suppress(UsageError):
            return check()
        with suppress(DeclaimError):  # It is reported when its turn comes.
            script = narrator.read(job.source)
            speakers |= dict.fromkeys(names_in(script))
            clips.update(clips_in(script))
    return check()


def _make_folder(folder: Path) -> bool:
    """Make the folder if it is missing, and return whether it was."""
    is_new = not folder.is_dir()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = str(error.strerror).lower()
        raise OutputError(f"cannot make the folder {folder}: {reason}; choose another") from error
    return is_new


def _share_cores(documents: int, threads: int | None) -> tuple[int, int]:
    """How many documents to narrate at once, and the threads for each one's voice.

    Unless the user has set a number there are twice as many threads as cores, which keeps the
    cores busy as documents finish.
    """
    cores = usable_cores()
    at_once = max(1, min(documents, threads or cores))
    return at_once, min(cores, (threads or 2 * cores) // at_once)


def _run_here(
    jobs: Sequence[Job], narrator: Narrator, at_once: int, progress: Progress
) -> Iterator[JobOutcome]:
    """Threads suffice, as the networks and encoders release the interpreter's lock.

    They share the voices, and one document is encoded while another is spoken.
    """
    total = sum(job.size for job in jobs)
    spoken: dict[Job, float] = {}
    stopping = threading.Event()

    def run(job: Job) -> JobOutcome:
        size = job.size

        def note(stage: str, fraction: float) -> None:
            check_cancelled()
            spoken[job] = size * fraction if stage == SPEAKING else size

        try:
            return JobOutcome(job, narrator.narrate(job, note, alone=False))
        except Exception as error:
            return JobOutcome.failure(job, error)
        finally:
            spoken[job] = size

    pool = ThreadPoolExecutor(at_once)
    finished: SimpleQueue[Future[JobOutcome]] = SimpleQueue()
    try:
        for job in sorted(jobs, key=lambda job: -job.size):  # No long one is left for last.
            pool.submit(cancellable(stopping).run, run, job).add_done_callback(finished.put)
        for _ in jobs:
            future = None
            while future is None:
                with suppress(Empty):
                    future = finished.get(timeout=_SECONDS_BETWEEN_UPDATES)
                progress(SPEAKING, min(1.0, sum(spoken.copy().values()) / total))
            yield future.result()
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)
