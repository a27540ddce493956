"""A paragraph as it is put together: runs of text, each with its own language and emphasis."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise

from declaim.core.script import Hint, Passage, Reading, Span
from declaim.documents.manuscript import Block

SPELLED = (Reading.CHARACTERS, "")

_SPACES = re.compile(r"\s+")
_TAIL_LENGTH = 60


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    language: str | None = None
    emphasis: float | None = None
    reading: tuple[Reading, str] | tuple[Reading, str, float] | None = None
    """The fields, after its span, of a hint that covers the run."""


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
            replace(run, text=run.text[max(start - at, 0) : end - at])
            for (at, _), run in self._spans(0)
            if at < end
        )

    def annotate(self, block: Block) -> None:
        """Give the runs' hints, languages and emphasis to the block that holds their text."""
        spans = list(self._spans(block.start))
        block.hints = tuple(Hint(span, *run.reading) for span, run in spans if run.reading)
        passages = []
        for name in ("language", "emphasis"):
            for value, group in groupby(spans, key=lambda item: getattr(item[1], name)):
                if value is not None:
                    parts = [span for span, _ in group]
                    passages.append(Passage((parts[0][0], parts[-1][1]), **{name: value}))
        block.passages = tuple(passages)

    def _spans(self, start: int) -> Iterator[tuple[Span, Run]]:
        offsets = accumulate((len(run.text) for run in self._runs), initial=start)
        return zip(pairwise(offsets), self._runs, strict=True)
