"""Long work that goes on when its page is closed."""

import logging
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

from declaim.core.cancelling import cancellable, check_cancelled
from declaim.narration.options import Progress
from declaim.server.limits import Refusal


@dataclass
class _Job:
    status: dict[str, Any] = field(default_factory=lambda: {"stage": "Waiting", "done": 0})
    stop: threading.Event = field(default_factory=threading.Event)
    future: Future[None] = field(default_factory=Future)

    def note(self, stage: str, done: float) -> None:
        check_cancelled()
        self.status = {"stage": stage, "done": round(done, 3)}


class Jobs:
    """Runs one at a time, since each uses every core."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._jobs: dict[Hashable, _Job] = {}
        self.lock = threading.RLock()
        """No job starts, or is seen to end, while it is held."""

    def start(self, key: Hashable, work: Callable[[Progress], None]) -> Future[None]:
        with self.lock:
            self.check_free(key)
            self._jobs[key] = job = _Job()
            job.future = self._thread.submit(cancellable(job.stop).run, work, job.note)
            job.future.add_done_callback(lambda _: self._end(key, job))
            return job.future

    def check_free(self, key: Hashable) -> None:
        if key in self._jobs:
            raise Refusal(409, "that is already under way; wait for it, or cancel it", "conflict")

    def status(self, key: Hashable) -> dict[str, Any] | None:
        """The stage and the fraction that is done, until it has ended."""
        return job.status if (job := self._jobs.get(key)) else None

    def cancel(self, key: Hashable) -> None:
        """Returns once it has stopped."""
        with self.lock:
            job = self._jobs.get(key)
        if job:
            job.stop.set()
            if not job.future.cancel():
                wait([job.future])
            self._end(key, job)

    def close(self) -> None:
        for job in list(self._jobs.values()):
            job.stop.set()
        self._thread.shutdown(cancel_futures=True)

    def _end(self, key: Hashable, job: _Job) -> None:
        with self.lock:
            if self._jobs.get(key) is job:
                del self._jobs[key]
        if not job.stop.is_set() and (fault := job.future.exception()):
            logging.getLogger("declaim").error("a job of the studio failed", exc_info=fault)
