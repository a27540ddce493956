"""Spreads a stream of work over threads, in batches that start small."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_in_batches(
    work: Callable[[list[Item]], list[Result]], items: Iterable[Item], threads: int, largest: int
) -> Iterator[Result]:
    """Results in order. The first item goes alone, so that a listener hears it soon."""
    pending: deque[Future[list[Result]]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for batch in _batches(iter(items), threads, largest):
            pending.append(pool.submit(work, batch))
            while pending and (len(pending) > threads + 1 or pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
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
