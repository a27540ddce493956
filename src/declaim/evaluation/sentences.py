"""A file of test sentences, one a line."""

import re
from dataclasses import dataclass
from pathlib import Path

from declaim.core.inputs import read_text_file
from declaim.errors import DocumentError, NothingToSayError, UsageError

MAX_CHARACTERS = 10_000
"""The longest line, since aligning it with a transcript takes memory as its length squared."""

_LIST_MARKER = re.compile(r"(?:\d{1,5}[.)]|[-*•]) ")
_RANGE = re.compile(r"\s*(?P<first>\d{1,9})\s*(?P<dash>[-–:]\s*(?P<last>\d{1,9})?)?\s*")


@dataclass(frozen=True, slots=True)
class NumberedLine:
    line: int
    text: str


def parse_lines(text: str) -> range:
    """Line numbers from "301-500", "301-" or "7"."""
    if match := _RANGE.fullmatch(text):
        first = int(match["first"])
        last = int(match["last"] or 10**9) if match["dash"] else first
        if 1 <= first <= last:
            return range(first, last + 1)
    raise UsageError(f"{text!r} is no range of lines; write it as 301-500, counting from 1")


def read_sentences(path: Path, lines: range | None = None) -> list[NumberedLine]:
    """The sentences of a file, or of some of its lines.

    Empty lines, rules and comments ("# ...") are passed over. The numbers or bullets of a list are
    dropped, and so are the ids in a dataset's `id|text` rows.
    """
    rows = _rows(read_text_file(path))
    sentences = [NumberedLine(line, text) for line, text in rows if lines is None or line in lines]
    if not sentences:
        where = f" in those lines (its last is on line {rows[-1][0]})" if rows else ""
        raise NothingToSayError(f"{path} has no sentences{where}; give one sentence a line")
    for sentence in sentences:
        if len(sentence.text) > MAX_CHARACTERS:
            raise DocumentError(
                f"line {sentence.line} of {path} is longer than {MAX_CHARACTERS:,} characters; "
                "give one sentence or paragraph a line"
            )
    return sentences


def _rows(text: str) -> list[tuple[int, str]]:
    lines = re.split(r"\r\n|\r|\n", text.replace("\ufeff", "").rstrip("\x1a"))
    tidy = {number: " ".join(line.split()) for number, line in enumerate(lines, 1)}
    rows = {
        number: line
        for number, line in tidy.items()
        if any(map(str.isalnum, line)) and not re.match("#+ ", line)
    }
    # Only a layout that most rows share is one: a lone "1945." may open a sentence.
    if 2 * sum("|" in line for line in rows.values()) > len(rows):
        rows = {number: line.rstrip("| ").split("|")[-1].strip() for number, line in rows.items()}
    markers = {number: _LIST_MARKER.match(line) for number, line in rows.items()}
    if sum(map(bool, markers.values())) > max(1, len(rows) / 2):
        for number, marker in markers.items():
            rows[number] = rows[number][marker.end() if marker else 0 :]
    return list(rows.items())
