"""Spreads a stream of work over threads, in batches that start small."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_LARGEST_BATCH = 12


def map_in_batches(
    work: Callable[[list[Item]], list[Result]], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Results in order. The first item goes alone, so that a listener hears it soon."""
    remaining, size = iter(items), 1
    pending: deque[Future[list[Result]]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        while batch := list(islice(remaining, size)):
            pending.append(pool.submit(work, batch))
            size = min(2 * size, _LARGEST_BATCH)
            while pending and (len(pending) > threads + 1 or pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
