"""A paragraph as it is put together: runs of text, each with its own language and manner."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise

from declaim.core.script import Hint, Passage, Reading, Span
from declaim.documents.manuscript import Block, Writer

HintFields = tuple[Reading, str] | tuple[Reading, str, float]
"""All but the span of a hint that covers a run."""

SPELLED = (Reading.CHARACTERS, "")
WORDED = (Reading.FORMULA, "")

_SPACES = re.compile(r"\s+")
_WORD = re.compile(r"[a-z]{2}")
_TAIL_LENGTH = 60
_MANNERS = ("language", "emphasis", "pitch", "volume_db")
"""The fields that a run has in common with a passage."""


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    language: str | None = None
    emphasis: float | None = None
    reading: HintFields | None = None
    pitch: float | None = None
    volume_db: float | None = None


def wording(said: str, written: str = "") -> HintFields | None:
    """WORDED, if what is said for some notation has words that are not written in it."""
    return WORDED if _WORD.search(said.replace(written.strip(), "")) else None


class Runs:
    """Runs with no white space at the start, and never two spaces in a row."""

    def __init__(self, runs: Iterable[Run] = ()) -> None:
        self._runs: list[Run] = []
        self.length = 0
        self.tail = ""
        """The last few characters."""
        self.extend(runs)

    def __iter__(self) -> Iterator[Run]:
        return iter(self._runs)

    def __str__(self) -> str:
        return "".join(run.text for run in self._runs)

    def add(self, run: Run, *, verbatim: bool = False) -> None:
        """Line breaks and indentation last only in a `verbatim` run."""
        text = run.text if verbatim else _SPACES.sub(" ", run.text)
        if not verbatim and not self.tail[-1:].strip():
            text = text.lstrip()
        if text:
            self._runs.append(run if text == run.text else replace(run, text=text))
            self.length += len(text)
            self.tail = (self.tail + text)[-_TAIL_LENGTH:]

    def extend(self, runs: Iterable[Run]) -> None:
        for run in runs:
            self.add(run, verbatim=True)

    def trimmed(self, start: int = 0) -> "Runs":
        """A copy from an offset on, without the white space at its end."""
        end = len(str(self).rstrip())
        return Runs(
            run if start <= at and to <= end else _cut(run, start - at, end - at)
            for (at, to), run in self._spans(0)
            if at < end
        )

    def write(self, writer: Writer, place: str, *, level: int = 0, literal: bool = False) -> Block:
        """Add the runs as one block, with their hints, languages and manner."""
        block = writer.add(str(self), place, level=level, literal=literal)
        spans = list(self._spans(block.start))
        block.hints = tuple(Hint(span, *run.reading) for span, run in spans if run.reading)
        block.passages = tuple(x for manner in _MANNERS for x in _passages(spans, manner))
        return block

    def _spans(self, start: int) -> Iterator[tuple[Span, Run]]:
        offsets = accumulate((len(run.text) for run in self._runs), initial=start)
        return zip(pairwise(offsets), self._runs, strict=True)


def _cut(run: Run, start: int, end: int) -> Run:
    return replace(run, text=run.text[max(start, 0) : end])


def _passages(spans: list[tuple[Span, Run]], manner: str) -> Iterator[Passage]:
    """Join neighboring runs that have the same value in one field."""
    for value, group in groupby(spans, key=lambda pair: getattr(pair[1], manner)):
        if value is not None:
            joined = [span for span, _ in group]
            yield Passage((joined[0][0], joined[-1][1]), **{manner: value})
