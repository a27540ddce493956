"""Spreads a stream of work over threads, in batches that start small."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from math import ceil
from threading import Event
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_in_batches(
    work: Callable[[list[Item]], Iterable[Result]],
    items: Iterable[Item],
    threads: int,
    largest: int,
    weigh: Callable[[Item], float] = lambda item: 1,
) -> Iterator[Result]:
    """Results in order, each as `work` yields it. Closing this stops every batch at its next.

    The first item goes alone, so that a listener hears it soon. A batch that weighs more than
    `largest` usual items is split, so that a long job needs no more memory than a short one.
    """
    pending: deque[deque[Future[Result]]] = deque()
    pool, closed = ThreadPoolExecutor(threads), Event()

    def run(batch: list[Item], owed: deque[Future[Result]]) -> None:
        try:
            results = iter(work(batch))
            while owed and not closed.is_set():
                owed[0].set_result(next(results))
                owed.popleft()
        except BaseException as error:
            owed[0].set_exception(error)

    def oldest() -> Result:
        future = pending[0].popleft()
        if not pending[0]:
            pending.popleft()
        return future.result()

    try:
        for batch in _lightened(_batches(iter(items), threads, largest), largest, weigh):
            pending.append(deque(Future() for _ in batch))
            pool.submit(run, batch, pending[-1].copy())
            while pending and (len(pending) > threads + 1 or pending[0][0].done()):
                yield oldest()
        while pending:
            yield oldest()
    finally:
        closed.set()
        pool.shutdown(cancel_futures=True)


def _batches(items: Iterator[Item], threads: int, largest: int) -> Iterator[list[Item]]:
    """Sizes triple up to `largest`, and shrink at the end so that the threads finish together."""
    size = 1
    while size < largest and (batch := list(islice(items, size))):
        yield batch
        size *= 3
    held = list(islice(items, 2 * largest))
    while held:
        is_ending = len(held) < 2 * largest and threads > 1
        size = max(len(held) // 2, largest // 3, 1) if is_ending else largest
        yield held[:size]
        held = held[size:] + list(islice(items, size))


def _lightened(
    batches: Iterable[list[Item]], heaviest: int, weigh: Callable[[Item], float]
) -> Iterator[list[Item]]:
    for batch in batches:
        size = ceil(len(batch) / max(1, ceil(sum(map(weigh, batch)) / heaviest)))
        yield from (batch[start : start + size] for start in range(0, len(batch), size))
