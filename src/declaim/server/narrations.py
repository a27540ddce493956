"""Documents that the web page has narrated, or is narrating."""

import asyncio
import secrets
import shutil
import threading
from collections import deque
from collections.abc import AsyncGenerator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from declaim.core.cancelling import cancellable, check_cancelled
from declaim.core.script import Script
from declaim.errors import DeclaimError
from declaim.narration.jobs import Job
from declaim.narration.narrator import Narrator
from declaim.narration.options import SPEAKING, Options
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

    async def narrate(
        self, script: Script, options: Options
    ) -> AsyncGenerator[dict[str, Any], None]:
        """Progress, and then the result or an error. Closing it cancels the narration."""
        folder = Path(self._results.name, secrets.token_urlsafe(16))
        narration, stop = _Narration(script, options, folder), threading.Event()
        work = self._threads.submit(cancellable(stop).run, narration.run)
        running = asyncio.wrap_future(work)
        try:
            while not (await asyncio.wait([running], timeout=_PROGRESS_SECONDS))[0]:
                yield narration.progress
            result = running.result()
            self._keep(folder.name)
            yield result
        except DeclaimError as error:
            yield {"error": str(error).replace(str(folder), "")}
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


class _Narration:
    """One document on its way to `folder`, on a thread of its own."""

    def __init__(self, script: Script, options: Options, folder: Path) -> None:
        self._script, self._options, self._folder = script, options, folder
        self.progress = {"stage": SPEAKING, "done": 0.0}

    def run(self) -> dict[str, Any]:
        self._folder.mkdir()
        audio, subtitles = (self._folder / name for name in _FILES)
        job = Job(Path("the document"), audio, subtitles)
        report = Narrator(self._options).narrate_script(self._script, job, self._note)
        return {
            "files": {name: f"results/{self._folder.name}/{name}" for name in _FILES},
            "seconds": report.seconds,
            "text": self._script.text,
            "words": [[word.start, word.end, *word.span] for word in report.words],
            "problems": [asdict(problem) for problem in report.problems],
        }

    def _note(self, stage: str, done: float) -> None:
        check_cancelled()
        self.progress = {"stage": stage, "done": round(done, 3)}
