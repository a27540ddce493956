"""The threads that speak. Whoever would run out of audio first is served first."""

import asyncio
import math
import threading
from collections.abc import Callable
from concurrent.futures import Future
from itertools import count
from queue import PriorityQueue
from typing import Any, TypeVar

Result = TypeVar("Result")


class Workers:
    def __init__(self, threads: int) -> None:
        self._queue: PriorityQueue[tuple[float, int, Any]] = PriorityQueue()
        self._order = count()
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(threads)]
        for thread in self._threads:
            thread.start()

    async def run(self, deadline: float, work: Callable[[], Result]) -> Result:
        """If the caller is cancelled while the work waits, it is never done."""
        future: Future[Result] = Future()
        self._queue.put((deadline, next(self._order), (future, work)))
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        for _ in self._threads:
            self._queue.put((-math.inf, next(self._order), None))
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        while job := self._queue.get()[2]:
            future, work = job
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except Exception as error:
                    future.set_exception(error)
            del job, future, work  # Or an idle thread would hold on to the last audio.
