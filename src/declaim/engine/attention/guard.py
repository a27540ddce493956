"""What is done about a faulty alignment: another seed, then a split, a bounded number of times."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from declaim.engine.acoustic import Rendering, Request
from declaim.engine.attention.audit import Fault
from declaim.text.phrasing import halves

SEEDS = 2
SPLITS = 4


class Attempt(NamedTuple):
    request: Request
    rendering: Rendering
    faults: list[Fault]


class Outcome(NamedTuple):
    parts: list[Attempt]
    """The phrase, or its pieces in order."""
    retried: bool = False

    @property
    def harm(self) -> int:
        """The words that may be lost: all that follow a cut, and one for each other fault."""
        return sum(
            len(part.request.words) - fault.word if fault.kind.endswith("stop") else 1
            for part in self.parts
            for fault in part.faults
        )


Attempter = Callable[[Sequence[Request]], list[Attempt]]
"""Decodes a batch. Each call draws on from the requests' generators, and so is another seed."""


def guarded(attempt: Attempter, requests: Sequence[Request], splits: int = SPLITS) -> list[Outcome]:
    """The best outcome of each request. No word is decoded more than SEEDS * (1 + SPLITS) times."""
    best = [Outcome([first]) for first in attempt(requests)]

    def failing() -> list[int]:
        return [index for index, outcome in enumerate(best) if outcome.harm]

    def consider(index: int, parts: list[Attempt]) -> None:
        better = min(best[index], Outcome(parts), key=lambda outcome: outcome.harm)
        best[index] = Outcome(better.parts, retried=True)

    for _ in range(SEEDS - 1):
        if indices := failing():
            for index, again in zip(indices, attempt([requests[i] for i in indices]), strict=True):
                consider(index, [again])
    indices = [index for index in failing() if splits and len(requests[index].words) > 1]
    if indices:
        pieces = guarded(attempt, [h for i in indices for h in _halves(requests[i])], splits - 1)
        for index, first, second in zip(indices, pieces[::2], pieces[1::2], strict=True):
            consider(index, first.parts + second.parts)
    return best


def _halves(request: Request) -> tuple[Request, Request]:
    (first, second), (one, other) = halves(request.words), request.rng.spawn(2)
    return (
        request._replace(words=first, rng=one),
        request._replace(words=second, rng=other, resumes=True),
    )
