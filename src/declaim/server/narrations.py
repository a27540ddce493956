"""Documents that the web page has narrated, or is narrating."""

import asyncio
import json
import secrets
import shutil
import threading
from collections import deque
from collections.abc import AsyncGenerator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from declaim.core.cancelling import cancellable, check_cancelled
from declaim.core.script import Script
from declaim.errors import DeclaimError
from declaim.narration.jobs import Job
from declaim.narration.narrator import Narrator
from declaim.narration.options import SPEAKING, Options
from declaim.output.report import Report
from declaim.server import limits

_FILES = ("audio.mp3", "subtitles.vtt")
_KEPT_RESULTS = 8
_PROGRESS_SECONDS = 0.2


class Narrations:
    """Keeps the latest results in a temporary folder, until it is closed."""

    def __init__(self) -> None:
        self._results = TemporaryDirectory(prefix="declaim-")
        self._kept: deque[str] = deque()
        # A cancelled narration takes a moment to end. The next waits here, and is not refused.
        self._threads = ThreadPoolExecutor(limits.DOCUMENTS)

    async def narrate(self, script: Script, options: Options) -> AsyncGenerator[bytes, None]:
        """Lines of JSON: progress, and then the result or an error. Closing this cancels it."""
        folder = Path(self._results.name, secrets.token_urlsafe(16))
        progress, stop = {"stage": SPEAKING, "done": 0.0}, threading.Event()

        def note(stage: str, done: float) -> None:
            nonlocal progress
            check_cancelled()
            progress = {"stage": stage, "done": round(done, 3)}

        def run() -> Report:
            folder.mkdir()
            job = Job(Path("the document"), *(folder / name for name in _FILES))
            return Narrator(options).narrate_script(script, job, note)

        work = self._threads.submit(cancellable(stop).run, run)
        running = asyncio.wrap_future(work)
        try:
            while not (await asyncio.wait([running], timeout=_PROGRESS_SECONDS))[0]:
                yield _json(progress) + b"\n"
            report = running.result()
            self._keep(folder.name)
            for piece in _result(script, report, folder.name):
                yield piece
        except DeclaimError as error:
            yield _json({"error": str(error).replace(str(folder), "")}) + b"\n"
        finally:
            stop.set()
            running.cancel()
            if folder.name not in self._kept:
                work.add_done_callback(lambda _: self._remove(folder.name))

    def find(self, token: str, file: str) -> Path | None:
        is_kept = token in self._kept and file in _FILES
        return Path(self._results.name, token, file) if is_kept else None

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._results.cleanup()

    def _keep(self, token: str) -> None:
        self._kept.append(token)
        if len(self._kept) > _KEPT_RESULTS:
            self._remove(self._kept.popleft())

    def _remove(self, token: str) -> None:
        shutil.rmtree(Path(self._results.name, token), ignore_errors=True)


def _result(script: Script, report: Report, token: str) -> Iterator[bytes]:
    """One line of JSON, in pieces, since a book's lists would take many times its size."""
    files = {name: f"results/{token}/{name}" for name in _FILES}
    yield _json({"files": files, "seconds": report.seconds, "text": script.text})[:-1]
    yield b', "words": ['
    yield from _items([word.start, word.end, *word.span] for word in report.words)
    yield b'], "problems": ['
    yield from _items(map(asdict, report.problems))
    yield b"]}\n"


def _items(values: Iterator[object]) -> Iterator[bytes]:
    """What stands between the brackets of a JSON list."""
    for index, some in enumerate(iter(lambda: list(islice(values, 1000)), [])):
        yield b", " * bool(index) + _json(some)[1:-1]


def _json(value: object) -> bytes:
    return json.dumps(value).encode()
