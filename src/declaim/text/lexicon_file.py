"""A lexicon file as rows of what is written and how it is said, however it was saved or typed."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from declaim.core.inputs import read_text_file
from declaim.errors import DocumentError, LexiconError

MAX_FILE_BYTES = 5_000_000
MAX_LINE_LENGTH = 1000

_INVISIBLE = r"[\ufeff\u200b\x1a]|\x1b\[[\d;]*m"
_COMMENT = r"^(?:#|//|;;;|```).*|[\s,;]#(?:\s.*|$)"
# The first of these that a line holds parts it, so the later ones may be used within an entry.
_SEPARATORS = ("=>|->|→|=", r"\t+", r":\s", r"\|", ";", ",", ":", r"\s[-–—]\s", r"\s\s+")
_QUOTED = '["“][^"“”]*["”]'
_CMUDICT_ROW = r"(\S+)\s((?:[A-Z]{1,2}\s)*[A-Z]{2}\d(?:\s[A-Z]{1,2}\d?)*)"
_WRITTEN_TITLE = r"(?i)(?:word|term|name|phrase|written|text|spelling|grapheme)s?"
_SAID_TITLE = (
    r"(?i)(?:pronunciation|respelling|phone|phoneme|arpabet|spoken|alias|replacement|say)s?"
)
_HEADER_REACH = 4

Row = tuple[int, str, str]
"""The line's number, what is written, and how it is said."""


class _Columns(NamedTuple):
    """Which lines and cells hold the entries."""

    start: int = 0
    separators: tuple[str, ...] = _SEPARATORS
    written: int = 0
    said: int = 1
    columns: int = 2


def read_rows(path: Path) -> Iterator[Row]:
    lines = [
        (number, line)
        for number, raw in enumerate(_read(path).splitlines(), start=1)
        if (line := _content(raw, f"{path}, line {number}"))
    ]
    layout = _layout([line for _, line in lines[:_HEADER_REACH]])
    for number, line in lines[layout.start :]:
        cells = _split(line, layout.separators) + [""] * layout.columns
        written, said = cells[layout.written], cells[layout.said]
        is_overfull = any(cells[layout.columns :])
        if is_overfull or not written or not said:
            fault = "has more than" if is_overfull else "needs both"
            raise LexiconError(
                f"{path}, line {number}: {line.strip()[:60]!r} {fault} a word and its "
                "pronunciation; write WORD = PRONUNCIATION, and start a comment with '# '"
            )
        yield number, written, said


def _layout(lines: list[str]) -> _Columns:
    """A spreadsheet's column titles, if there are any, settle the separator and the order."""
    for (at, line), separator in product(enumerate(lines), _SEPARATORS):
        cells = _split(line, (separator,))
        written, said = (
            [column for column, cell in enumerate(cells) if re.fullmatch(title, cell)]
            for title in (_WRITTEN_TITLE, _SAID_TITLE)
        )
        if written and said:
            return _Columns(at + 1, (separator,), written[0], said[0], len(cells))
    return _Columns()


def _read(path: Path) -> str:
    try:
        text = read_text_file(path, MAX_FILE_BYTES)
    except DocumentError as error:
        raise LexiconError(f"--lexicon: {error}") from error
    if "\0" in text:  # Prose may have a stray one, but an entry with one would never match.
        raise LexiconError(f"the lexicon {path} is not plain text; save it as UTF-8 text")
    return text


def _content(line: str, place: str) -> str:
    if len(line) > MAX_LINE_LENGTH:
        raise LexiconError(f"{place} is over {MAX_LINE_LENGTH} characters; give each entry a line")
    line = re.sub(_INVISIBLE, "", line).strip()
    return re.sub(_COMMENT, "", line).strip().rstrip(",;").strip()


def _split(line: str, separators: tuple[str, ...]) -> list[str]:
    """The line's cells. Quotation marks hide the separators within them."""
    masked = re.sub(_QUOTED, lambda quoted: "_" * len(quoted[0]), line)
    for separator in separators:
        if edges := [edge for match in re.finditer(separator, masked) for edge in match.span()]:
            spans = zip([0, *edges[1::2]], [*edges[::2], len(line)], strict=True)
            return [" ".join(line[start:end].split()).strip('"“” ') for start, end in spans]
    row = re.fullmatch(_CMUDICT_ROW, line)
    return [row[1], row[2]] if row else [line]
