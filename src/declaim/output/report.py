"""What a narration said and when, and what it did not say."""

import json
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, overload

from declaim.core.files import atomic_output
from declaim.core.script import Remark, Span
from declaim.core.speech import TimedWord


class WordTable(Sequence[TimedWord]):
    """Timed words at 24 bytes each, so that a book's report stays small. Times are in ms steps."""

    _COLUMNS = 6

    def __init__(self) -> None:
        self._cells = array("I")
        self._names: list[str] = []
        self._numbers: dict[str, int] = {}

    def append(self, word: TimedWord) -> None:
        times = round(word.start * 1000), round(word.end * 1000)
        speaker = self._number(word.speaker or "")
        self._cells.extend((self._number(word.word), *times, *word.span, speaker))

    def __len__(self) -> int:
        return len(self._cells) // self._COLUMNS

    @overload
    def __getitem__(self, index: int) -> TimedWord: ...
    @overload
    def __getitem__(self, index: slice) -> list[TimedWord]: ...
    def __getitem__(self, index: int | slice) -> TimedWord | list[TimedWord]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        at = range(len(self))[index] * self._COLUMNS
        word, start, end, first, last, speaker = self._cells[at : at + self._COLUMNS]
        return TimedWord(
            self._names[word], start / 1000, end / 1000, (first, last), self._names[speaker] or None
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WordTable) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"<{len(self)} words>"

    def _number(self, name: str) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self._names)
            self._names.append(name)
        return self._numbers[name]


@dataclass(frozen=True, slots=True)
class TimedChapter:
    """`number` counts the document's chapters from 1."""

    title: str
    start: float
    end: float
    number: int


@dataclass(frozen=True, slots=True)
class AudioFile:
    """`loudness` is measured on the finished file, in LUFS; it is None for silence."""

    name: str
    start: float
    end: float
    loudness: float | None


@dataclass(frozen=True, slots=True)
class Difference:
    """Words that a recogniser heard otherwise, even in the best take."""

    text: str
    heard: str
    start: float
    end: float
    span: Span


@dataclass(slots=True)
class PhraseCounts:
    """Each phrase was `spoken` in this run or `cached` by an earlier one. Some were `retried`."""

    spoken: int = 0
    cached: int = 0
    retried: int = 0


@dataclass(frozen=True, slots=True)
class Report:
    """Times are seconds from the start of the programme, through all of its files."""

    complete: bool
    """No source text was lost, and every word was given audible frames, once and in order."""
    checked_by: str
    """How that is known: "durations", "attention" or "recognition"."""
    seconds: float
    phrases: PhraseCounts
    voice: str
    cast: Mapping[str, str]
    files: tuple[AudioFile, ...]
    chapters: tuple[TimedChapter, ...]
    problems: tuple[Remark, ...]
    differences: tuple[Difference, ...]
    omitted: tuple[Remark, ...] = field(repr=False)
    words: WordTable

    def save(self, path: str | PathLike[str]) -> None:
        """Write the report as JSON, whole or not at all."""
        with (
            atomic_output(Path(path)) as temporary,
            temporary.open("w", encoding="utf-8", errors="replace", newline="\n") as file,
        ):
            file.writelines(self.json_pieces())

    def json_pieces(self) -> Iterator[str]:
        """The JSON text, a piece at a time, with each item of a list on a line of its own."""
        encode = json.JSONEncoder(ensure_ascii=False, default=_members).encode
        for position, (name, value) in enumerate(_members(self).items()):
            yield f'{"," if position else "{"}\n  "{name}": '
            if not isinstance(value, tuple | WordTable):
                yield encode(value)
                continue
            yield "["
            for index, item in enumerate(value):
                yield f"{',' if index else ''}\n    {encode(item)}"
            yield "\n  ]" if value else "]"
        yield "\n}\n"


def _members(value: Any) -> dict[str, Any]:
    return {name: getattr(value, name) for name in value.__slots__}
