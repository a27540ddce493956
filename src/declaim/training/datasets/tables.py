"""A list of clips in any of the ways that people write one."""

import csv
import re
from collections.abc import Callable
from contextlib import suppress
from difflib import SequenceMatcher
from statistics import fmean

_SEPARATORS = "|\t,;"
_HEADINGS = re.compile(
    r"(audio|wav|file|clip|utt|utterance)?[ _-]?(id|name|path|file|filename|file[ _]?(name|path))?"
)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_OPEN_CELL = re.compile(r'^(?>[^"]*)(?:"[^"]{0,2000}"[^"]*+)*+(?<=[|\t,;])"[^"]{0,2000}$')
_STARTS_WITH_NAME = re.compile(r'[^"|\t]*[|\t]|"?[^\s",;]*\d[^\s",;]*"?[|\t,;]')
_SAMPLE_ROWS = 200

Row = list[str]


def parse_table(text: str, is_clip: Callable[[str], bool]) -> list[tuple[str, str]]:
    """Each row's name and transcript; nothing if no row names a recording.

    The separator and the columns are those that make the most rows name one.
    """
    lines = [line.strip(" \ufeff\x1a") for line in re.split(r"\r\n|\r|\n", text)]
    lines = [line for line in lines if line.strip(_SEPARATORS + ' "') and not line.startswith("#")]
    lines = _unpadded(_rejoined(lines))
    tables = {mark: [_split(line, mark) for line in lines] for mark in _SEPARATORS}

    def named(choice: tuple[str, int]) -> int:
        mark, column = choice
        return sum(len(row) > max(column, 1) and is_clip(row[column]) for row in tables[mark])

    mark, column = best = max(((m, c) for c in range(3) for m in _SEPARATORS), key=named)
    if not named(best):
        return []
    rows = [
        row for row in tables[mark] if len(row) > max(column, 1) or (not column and is_clip(row[0]))
    ]
    first = next(index for index, row in enumerate(rows) if is_clip(row[column]))
    rows = [row for row in rows[:first] if not _is_heading(row, column)] + rows[first:]
    texts = _transcripts([row[:column] + row[column + 1 :] for row in rows], mark)
    return [(row[column], text) for row, text in zip(rows, texts, strict=True) if row[column]]


def _rejoined(lines: list[str]) -> list[str]:
    """A spreadsheet lets a quoted cell run on to the next line, which then starts with no name."""
    joined: list[str] = []
    for line in lines:
        is_open = bool(joined and _OPEN_CELL.search(joined[-1]))
        if is_open and not _STARTS_WITH_NAME.match(line):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def _unpadded(lines: list[str]) -> list[str]:
    """A spreadsheet cuts `id|text` lines at their commas, and saves the cells quoted and padded."""
    for mark in ",;":
        with suppress(csv.Error):
            rows = list(csv.reader(lines, delimiter=mark, strict=True))
            is_grid = len({len(row) for row in rows}) == 1 and all("|" in row[0] for row in rows)
            if is_grid and any(re.search(rf'^"|\W{mark}$', line) for line in lines):
                return [mark.join(row).rstrip(mark) for row in rows]
    return lines


def _split(line: str, mark: str) -> Row:
    if mark in ",;" and '"' in line and len(line) < csv.field_size_limit():
        # Only a spreadsheet's quoting is undone: transcripts hold bare quotation marks.
        field = rf'\s*(?:{_QUOTED.pattern}\s*|[^"{mark}]*)'
        if re.fullmatch(rf"(?>{field})(?>{mark}{field})*", line):
            (cells,) = csv.reader([line], delimiter=mark, skipinitialspace=True)
            return [cell.strip() for cell in cells]
    cells = [cell.strip() for cell in line.split(mark)]
    all_quoted = all(map(_QUOTED.fullmatch, cells))
    return [
        cell[1:-1].replace('""', '"')
        if _QUOTED.fullmatch(cell) and (all_quoted or '""' in cell)
        else cell
        for cell in cells
    ]


def _is_heading(row: Row, column: int) -> bool:
    """A title or a header, and not a clip whose recording is missing."""
    name = row[column].lower()
    return sum(map(bool, row)) < 2 or " " in name or bool(_HEADINGS.fullmatch(name))


def _transcripts(rows: list[Row], mark: str) -> list[str]:
    """From the cells beside each name. Of a text and its spelled-out twin, the second is taken."""
    sample = rows[:: 1 + len(rows) // _SAMPLE_ROWS]
    if mark in ",;" and len({len(row) for row in rows}) > 1:
        # The separator also stands, unquoted, within the text.
        rows = [[cell for cell in row if cell] for row in rows]
        is_twinned = fmean(_are_twins(*_halves(row, mark)) for row in sample) > 0.5
        return [_halves(row, mark)[1] if is_twinned else f"{mark} ".join(row) for row in rows]
    columns = range(max(map(len, rows)))
    lengths = [fmean(len("".join(row[at : at + 1]).split()) for row in sample) for at in columns]
    wordy = [at for at in columns if lengths[at] > 0.5 * max(lengths)]
    cells = [[row[at] for at in wordy if at < len(row) and row[at]] for row in rows]
    may_be_cut = mark in ",;" and len(wordy) > 1
    if may_be_cut and fmean(len(row) == 2 and _are_twins(*row) for row in cells) <= 0.5:
        return [f"{mark} ".join(row) for row in rows]
    return [row[:2][-1] if row else "" for row in cells]


def _halves(row: Row, mark: str) -> tuple[str, str]:
    return f"{mark} ".join(row[: len(row) // 2]), f"{mark} ".join(row[len(row) // 2 :])


def _are_twins(one: str, other: str) -> bool:
    return SequenceMatcher(None, one.lower().split()[:40], other.lower().split()[:40]).ratio() > 0.6
