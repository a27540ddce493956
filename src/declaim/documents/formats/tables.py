"""A table as one paragraph a row, in which each cell follows the name of its column."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from declaim.documents.formats.runs import Run, Runs
from declaim.documents.structure.shapes import ends_sentence

MAX_NAME_LENGTH = 80
"""A longer heading, or a longer cell that spans rows, is said only once."""
_MAX_HEADING_ROWS = 4
_MAX_NAMED_COLUMNS = 12
_SIGNS = {
    **dict.fromkeys([*"✓✔✅☑√🗸", ":white_check_mark:", ":heavy_check_mark:"], "Yes"),
    **dict.fromkeys([*"✗✘❌❎✕✖×☒☐", ":x:"], "No"),
}


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    """A cell that spans stands in each row and column that it covers."""

    runs: Runs
    is_heading: bool = False

    def __bool__(self) -> bool:
        return self.runs.length > 0


def read_rows(grid: list[list[Cell]]) -> Iterator[Runs]:
    """Yield paragraphs such as "Fruit: Apple. Price: $2."."""
    rows = [row for row in grid if any(row)]
    while len(rows) > 1 and _is_title(rows[0]):
        yield _sentence([rows.pop(0)[0].runs], ".")
    count = _heading_rows(rows)
    start = count
    for index in range(count + 1, len(rows) - 1) if count == 1 else ():
        if index > start and _renames_columns(rows[index]):
            yield from _read_under(rows[start - 1 : start], rows[start:index])
            start = index + 1
    yield from _read_under(rows[start - count : start], rows[start:])


def _renames_columns(row: list[Cell]) -> bool:
    """Whether a row is a new row of headings. A bold total is none."""
    is_heading = all(cell and cell.is_heading and not _is_number(cell) for cell in row)
    return is_heading and len(set(row)) == len(row) > 1


def _read_under(head: list[list[Cell]], body: list[list[Cell]]) -> Iterator[Runs]:
    said = {
        name
        for row in body
        for columns in _columns(row).values()
        for name in _names(head, columns) * (not _is_title(row))
    }
    if unsaid := [cell.runs for row in head for cell in _columns(row) if cell not in said]:
        yield _sentence(unsaid, ";")
    for row in body:
        cells = _columns(row)
        if _is_title(row):
            yield _sentence([row[0].runs], ".")
        elif head:
            yield _sentence([_named(_names(head, at), cell) for cell, at in cells.items()], ".")
        elif len(cells) > 1 and row[0] and (row[0].is_heading or len(row) == 2):
            values = _sentence([_value(cell) for cell in list(cells)[1:]], ";")
            yield _named(row[:1], Cell(values))
        else:
            yield _sentence([_value(cell) for cell in cells], ";")


def _columns(row: list[Cell]) -> dict[Cell, list[int]]:
    """The cells that have text, each with the columns that it covers."""
    columns: dict[Cell, list[int]] = {}
    for column, cell in enumerate(row):
        if cell:
            columns.setdefault(cell, []).append(column)
    return columns


def _is_title(row: list[Cell]) -> bool:
    return len(row) > 1 and len(set(row)) == 1


def _heading_rows(rows: list[list[Cell]]) -> int:
    """How many rows at the top name the columns."""

    def is_brief(row: list[Cell]) -> bool:
        return all(cell.runs.length <= MAX_NAME_LENGTH for cell in row) and not _is_title(row)

    def is_marked(row: list[Cell]) -> bool:
        return is_brief(row) and all(cell.is_heading for cell in row if cell)

    count = len(list(takewhile(is_marked, rows[:-1][:_MAX_HEADING_ROWS])))
    # A further row of headings divides those that span columns. Otherwise it is only bold.
    while count > 1 and len(set(filter(None, rows[count - 2]))) == len(rows[count - 2]):
        count -= 1
    return count or int(len(rows) > 2 and is_brief(rows[0]) and _heads_numbers(rows))


def _heads_numbers(rows: list[list[Cell]]) -> bool:
    """Whether the first row is words over a column of numbers. Two columns need no names."""
    if len(rows[0]) < 3 or any(map(_is_number, rows[0])):
        return False
    return any(all(map(_is_number, column)) for column in zip(*rows[1:], strict=False))


def _is_number(cell: Cell) -> bool:
    text = str(cell.runs)
    return sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))


def _names(head: list[list[Cell]], columns: list[int]) -> list[Cell]:
    above = (row[at] for at in columns[:_MAX_NAMED_COLUMNS] for row in head if at < len(row))
    return list(dict.fromkeys(filter(None, above)))


def _named(names: list[Cell], cell: Cell) -> Runs:
    runs = Runs()
    for name in names:
        runs.extend(name.runs)
        runs.add(Run(" " if runs.tail[-1] in ":?" else ": " if name is names[-1] else ", "))
    runs.extend(_value(cell))
    return runs


def _value(cell: Cell) -> Runs:
    answer = _SIGNS.get(str(cell.runs).rstrip("\ufe0e\ufe0f"))
    return Runs([Run(answer)]) if answer else cell.runs


def _sentence(parts: list[Runs], separator: str) -> Runs:
    runs = Runs()
    for part in parts:
        runs.extend(part)
        is_ended = ends_sentence(runs.tail) or runs.tail[-1] in ":;,"
        runs.add(Run(" " if is_ended else ". " if part is parts[-1] else f"{separator} "))
    return runs.trimmed()
