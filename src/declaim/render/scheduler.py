"""Spreads phrases over threads, in batches. Whoever would run out of audio first is served first.

`Voice.stream`, narration and the server all speak through it.
"""

import hashlib
import heapq
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from itertools import chain, count, islice
from math import ceil
from operator import call
from typing import Any, NamedTuple, TypeVar

import numpy as np

from declaim.core.cancelling import cancellable, check_cancelled
from declaim.core.script import Word
from declaim.core.speech import Take
from declaim.engine.acoustic import Request
from declaim.engine.synthesizer import Synthesizer
from declaim.errors import UsageError

Result = TypeVar("Result")

_EMPTY_TAKE = Take(np.zeros(0, np.float32), np.zeros((0, 2), np.float32))
_USUAL_SECONDS = 5.6
_SECONDS_A_PHONE = 0.08
_LARGEST_BATCH = 32
_LIVE_BATCH = 4
"""A new listener waits for at most one such batch."""
_LIVE_RESERVE_SECONDS = 8
"""A listener who has less audio than this in hand is sent one phrase at a time."""


class Task(NamedTuple):
    """One phrase to speak, and the loaded model that speaks it."""

    synthesizer: Synthesizer
    request: Request

    def key(self) -> str:
        """A digest of everything that determines the take."""
        words, resumes, *settings = (_exact(field) for field in self.request)
        tokens = self.synthesizer.alphabet.tokens(words, resumes)
        identity = (self.synthesizer.identity, tokens, [word.manner for word in words], settings)
        return hashlib.sha256(repr(identity).encode()).hexdigest()

    @property
    def seconds(self) -> float:
        return estimated_seconds(self.request.words, self.request.speed)

    @property
    def memory(self) -> float:
        """The memory that it needs, counted in usual phrases. Fast speech is decoded at speed 1."""
        return estimated_seconds(self.request.words, min(self.request.speed, 1)) / _USUAL_SECONDS


class Scheduler:
    """Runs work by deadline. Its threads end when none waits, so it needs no closing."""

    def __init__(self, threads: int | None = None) -> None:
        self.threads = thread_count(threads)
        self._queue: list[tuple[float, int, Callable[[], None]]] = []
        self._order, self._running, self._lock = count(), 0, threading.Lock()

    def takes(self, tasks: Iterable[Task | None]) -> Generator[Take, None, None]:
        """Each task's take, in order; an empty one for None. Closing this stops the work."""
        with closing(self.schedule(tasks)) as futures:
            for future in futures:
                yield future.result()

    def schedule(
        self, tasks: Iterable[Task | None], *, live: bool = False
    ) -> Generator[Future[Take], None, None]:
        """A future for each take, to be waited for in turn. Closing this stops the work at once.

        Usually enough batches are under way to keep every thread busy. For one of many `live`
        listeners, batches are small, and none is begun until the one before has been taken.
        """
        tasks, audio_ends, stop = iter(tasks), time.monotonic(), threading.Event()

        def next_live_window() -> list[Task | None]:
            has_reserve = audio_ends - time.monotonic() > _LIVE_RESERVE_SECONDS
            return list(islice(tasks, _LIVE_BATCH if has_reserve else 1))

        windows = iter(next_live_window, []) if live else _windows(tasks, self.threads)
        ahead, largest = (0, _LIVE_BATCH) if live else (self.threads + 1, _LARGEST_BATCH)
        pending: deque[deque[Future[Take]]] = deque()
        try:
            for window in chain.from_iterable(_split_by_memory(each, largest) for each in windows):
                audio_ends = max(audio_ends, time.monotonic())
                pending.append(self._start(window, audio_ends, stop))
                audio_ends += sum(task.seconds for task in window if task)
                while pending and (len(pending) > ahead or pending[0][0].done()):
                    yield _pop_oldest(pending)
            while pending:
                yield _pop_oldest(pending)
        finally:
            stop.set()

    def run(self, work: Callable[[], Result]) -> Future[Result]:
        """Do other urgent work on the same threads, unless its future is cancelled first."""
        future: Future[Result] = Future()
        self._submit(time.monotonic(), partial(_fulfil, deque([future]), map(call, [work])))
        return future

    def _start(
        self, window: Sequence[Task | None], deadline: float, stop: threading.Event
    ) -> deque[Future[Take]]:
        """Queue one batch for each synthesizer, whichever voices its phrases have."""
        futures: deque[Future[Take]] = deque(Future() for _ in window)
        batches: dict[Synthesizer, tuple[list[Request], deque[Future[Take]]]] = {}
        for task, future in zip(window, futures, strict=True):
            if task:
                requests, owed = batches.setdefault(task.synthesizer, ([], deque()))
                requests.append(task.request)
                owed.append(future)
            else:
                future.set_result(_EMPTY_TAKE)
        for synthesizer, (requests, owed) in batches.items():
            takes = synthesizer.speak(requests)
            self._submit(deadline, partial(cancellable(stop).run, _fulfil, owed, takes))
        return futures

    def _submit(self, deadline: float, work: Callable[[], None]) -> None:
        with self._lock:
            heapq.heappush(self._queue, (deadline, next(self._order), work))
            if self._running < self.threads:
                threading.Thread(target=self._work).start()
                self._running += 1

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._queue:
                    self._running -= 1
                    return
                *_, work = heapq.heappop(self._queue)
            work()


def estimated_seconds(words: Iterable[Word], speed: float) -> float:
    return sum(len(word.phonemes) for word in words) * _SECONDS_A_PHONE / speed


def thread_count(asked: int | None) -> int:
    if asked is not None and asked < 1:
        raise UsageError(f"{asked} threads cannot speak; choose 1 or more")
    return asked or usable_cores()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _fulfil(owed: deque[Future[Result]], results: Iterator[Result]) -> None:
    """Give each future the next of the lazy `results`, and hold on to none of them."""
    while owed and owed[0].set_running_or_notify_cancel():
        try:
            check_cancelled()
            owed[0].set_result(next(results))
        except BaseException as error:
            owed[0].set_exception(error)
            return
        owed.popleft()


def _pop_oldest(pending: deque[deque[Future[Take]]]) -> Future[Take]:
    future = pending[0].popleft()
    if not pending[0]:
        pending.popleft()
    return future


def _windows(tasks: Iterator[Task | None], threads: int) -> Iterator[list[Task | None]]:
    """Runs of consecutive tasks. The first has one, so that a listener hears it soon.

    Their lengths then triple, and shrink at the end so that the threads finish together.
    """
    size = 1
    while size < _LARGEST_BATCH and (window := list(islice(tasks, size))):
        yield window
        size *= 3
    held = list(islice(tasks, 2 * _LARGEST_BATCH))
    while held:
        is_ending = len(held) < 2 * _LARGEST_BATCH and threads > 1
        size = max(len(held) // 2, _LARGEST_BATCH // 3) if is_ending else _LARGEST_BATCH
        yield held[:size]
        held = held[size:] + list(islice(tasks, size))


def _split_by_memory(window: list[Task | None], largest: int) -> Iterator[list[Task | None]]:
    """Split a window of long phrases, so that it needs no more memory than one of usual ones."""
    largest = min([largest, *(task.synthesizer.largest_batch for task in window if task)])
    memory = max(len(window), round(sum(task.memory for task in window if task)))
    size = ceil(len(window) / ceil(memory / largest))
    return (window[start : start + size] for start in range(0, len(window), size))


def _exact(field: Any) -> Any:
    """A request's field as a value whose `repr` leaves nothing out."""
    if isinstance(field, np.random.Generator):
        return field.bit_generator.state
    return field.tobytes() if isinstance(field, np.ndarray) else field
