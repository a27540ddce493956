"""Jobs on a Dask cluster. Inputs and outputs travel as bytes, so workers need no shared disk."""

import os
import re
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any, Self

from declaim.core.files import atomic_output
from declaim.core.inputs import read_input
from declaim.errors import DeclaimError, missing_extra
from declaim.narration.earlier_outputs import check_replaceable, remove_stale_chapters
from declaim.narration.jobs import Job, JobOutcome, check_distinct
from declaim.narration.narrator import Narrator
from declaim.narration.options import SPEAKING, Options, Progress, no_progress
from declaim.output.report import Report
from declaim.voices.card import CARD_FILE
from declaim.voices.finding import BUNDLED, Stored, find

_CONNECT_SECONDS = 10
_NO_WORKER_SECONDS = 60
_JOBS_A_THREAD = 2  # Enough to keep workers busy, without holding every document in memory.
_OUTPUTS = ("audio", "subtitles", "podcast_chapters")

_Result = tuple[Report, list[tuple[str, str, bytes]]]
"""The report and the files, each with the output of the `Job` that it belongs to and its name."""


@dataclass(frozen=True, slots=True)
class _Upload:
    """A file, or a folder of files, on its way to a worker."""

    name: str
    files: dict[str, bytes]

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> Self:
        return cls(name, {name: data})

    @classmethod
    def of_voice(cls, voice: Stored) -> Self:
        """Only what its cards list, and not the checkpoints that may lie beside them."""
        root = voice.folder
        # A vocoder elsewhere is a bundled one, which every worker has.
        parts = [part for part in (voice, voice.own_vocoder()) if part.folder.is_relative_to(root)]
        paths = [part.folder / name for part in parts for name in (CARD_FILE, *part.card.files)]
        files = {f"voice/{path.relative_to(root).as_posix()}": read_input(path) for path in paths}
        return cls("voice", files)

    def unpack(self, folder: Path) -> Path:
        for name, data in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return folder / self.name


def run_on_cluster(
    jobs: Sequence[Job], options: Options, progress: Progress, *, alone: bool
) -> Iterator[JobOutcome]:
    """Yield each outcome as it arrives. Dask gives a lost worker's jobs to the others."""
    packed = _pack(options)
    total, done = sum(job.size for job in jobs), 0
    waiting = list(reversed(jobs))
    running: dict[Any, Job] = {}
    has_news = threading.Event()
    with _connect(str(options.scheduler)) as client:
        # A task, unlike scattered data, is made again if the worker that holds it dies.
        shared = client.submit(_hold, packed, pure=False)
        watchdog = _Watchdog(client)
        while waiting or running:
            progress(SPEAKING, done / total)
            room = _JOBS_A_THREAD * max(1, watchdog.threads())
            while waiting and len(running) < room:
                job = waiting.pop()
                try:
                    source = _Upload.of_bytes(job.source.name, options.read(job.source))
                except DeclaimError as error:
                    yield JobOutcome.failure(job, error)
                    continue
                names = {output: path.name for output in _OUTPUTS if (path := getattr(job, output))}
                future = client.submit(_work, shared, source, names, alone, pure=False)
                running[future] = job
                future.add_done_callback(lambda _: has_news.set())
            has_news.wait(1)
            has_news.clear()
            for future in [future for future in running if future.done()]:
                job = running[future]
                with suppress(TimeoutError):  # Its worker died just now, so it runs again.
                    outcome = _receive(future, job, options, alone)
                    del running[future]
                    done += job.size
                    yield outcome


@contextmanager
def _connect(address: str) -> Iterator[Any]:
    try:
        distributed = import_module("distributed")
    except ModuleNotFoundError as error:
        raise missing_extra("--scheduler needs Dask", "cluster") from error
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DeclaimError(
            f"cannot reach a Dask scheduler at {address}; check the address, such as "
            "tcp://127.0.0.1:8786, and that `dask scheduler` is running"
        ) from error
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        yield client


class _Watchdog:
    """Gives up on a cluster that has lost its scheduler or all its workers."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._last_had_workers = time.monotonic()

    def threads(self) -> int:
        try:
            threads = int(sum(self._client.nthreads().values()))
        except Exception as error:  # A closed client fails in several ways.
            raise DeclaimError("lost the Dask scheduler; start it, and run this again") from error
        if threads:
            self._last_had_workers = time.monotonic()
        elif time.monotonic() - self._last_had_workers > _NO_WORKER_SECONDS:
            raise DeclaimError("the Dask cluster has no workers; start one with `dask worker`")
        return threads


def _receive(future: Any, job: Job, options: Options, alone: bool) -> JobOutcome:
    try:
        result: _Result | DeclaimError = future.result(timeout=_CONNECT_SECONDS)
        if isinstance(result, DeclaimError):
            raise result
        report, made = result
        files = {getattr(job, output).with_name(name): data for output, name, data in made}
        check_distinct(list(files), [job.source, *options.inputs])
        if not alone:
            check_replaceable(filter(None, [*files, job.report]))
        for path, data in files.items():
            with atomic_output(path) as temporary:
                temporary.write_bytes(data)
        if job.report:
            report.save(job.report)
        if options.split_chapters:
            remove_stale_chapters(job, options, report)
    except TimeoutError:
        raise
    except Exception as error:
        return JobOutcome.failure(job, error)
    return JobOutcome(job, report)


def _pack(options: Options) -> Options:
    """The options with uploads for paths. Dask runs a job on each core, so each gets one thread."""

    def file(value: Any) -> Any:
        if not isinstance(value, str | os.PathLike):
            return value
        return _Upload.of_bytes(Path(value).name, read_input(Path(value)))

    def voice(value: Any) -> Any:
        if not isinstance(value, str | os.PathLike):
            return value
        stored = find(value)
        is_bundled = stored.folder.is_relative_to(BUNDLED)
        return stored.card.name if is_bundled else _Upload.of_voice(stored)

    on_a_worker = replace(options.with_threads(options.threads or 1), scheduler=None)
    return _convert(on_a_worker, file, voice)


def _convert(options: Options, file: Callable[[Any], Any], voice: Callable[[Any], Any]) -> Options:
    """The options with `file` applied to each that names a file, and `voice` to each voice."""
    return replace(
        options,
        voice=voice(options.voice),
        loading={**options.loading, "vocoder": voice(options.loading.get("vocoder"))},
        cast={name: voice(choice) for name, choice in options.cast.items()},
        lexicon=file(options.lexicon),
        cover=file(options.cover),
        music=file(options.music),
        clips={name: file(path) for name, path in options.clips.items()},
    )


def _hold(options: Options) -> Options:
    """The task that keeps the options on the cluster, so that they are sent only once."""
    return options


def _work(
    options: Options, source: _Upload, names: dict[str, str], alone: bool
) -> _Result | DeclaimError:
    """What a worker does. A user's mistake is returned, which keeps it out of the worker's log."""
    with tempfile.TemporaryDirectory(prefix="declaim-") as name:
        root, numbers = Path(name), count()

        def unpack(value: Any) -> Any:
            return value.unpack(root / str(next(numbers))) if isinstance(value, _Upload) else value

        paths = {output: root / output / file for output, file in names.items()}
        for path in paths.values():
            path.parent.mkdir()
        try:
            narrator = Narrator(_convert(options, unpack, unpack))
            report = narrator.narrate(Job(unpack(source), **paths), no_progress, alone=alone)
        except DeclaimError as error:
            return type(error)(re.sub(re.escape(name) + r"[/\\]\w+[/\\]", "", str(error)))
        return report, [
            (output, file.name, file.read_bytes())
            for output, path in paths.items()
            for file in sorted(path.parent.iterdir())
        ]
