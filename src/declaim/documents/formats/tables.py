"""A table as one paragraph a row."""

from collections.abc import Iterator

from declaim.documents.structure.shapes import ends_sentence

_MAX_NAME_LENGTH = 80
"""A longer heading is said once, not before each cell."""


def read_rows(rows: list[list[str]], has_header: bool) -> Iterator[str]:
    """Say each cell after its column's name: "Fruit: Apple. Price: $2."."""
    rows = [row for row in rows if any(row)]
    names: list[str] = []
    is_brief = len(rows) > 1 and all(len(cell) <= _MAX_NAME_LENGTH for cell in rows[0])
    if is_brief and (has_header or _heads_numbers(rows)):
        names, *rows = rows
        used = {column for row in rows for column, cell in enumerate(row) if cell}
        yield _joined([name for column, name in enumerate(names) if column not in used], ";")
    for row in rows:
        cells = [_named(names, column, cell) for column, cell in enumerate(row) if cell]
        yield _joined(cells, "." if names else ";")


def _heads_numbers(rows: list[list[str]]) -> bool:
    """Whether the first row is words, over at least one column of numbers."""
    if len(rows) < 3 or any(map(_is_number, rows[0])):
        return False
    columns = zip(*rows[1:], strict=False)
    return any(all(map(_is_number, column)) for column in columns)


def _is_number(cell: str) -> bool:
    return sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))


def _named(names: list[str], column: int, cell: str) -> str:
    name = names[column].rstrip(":") if column < len(names) else ""
    return f"{name}: {cell}" if name else cell


def _joined(cells: list[str], separator: str) -> str:
    cells = [cell for cell in cells if cell]
    marks = [*[separator] * (len(cells) - 1), "."]
    return " ".join(
        cell if ends_sentence(cell) or cell[-1] in ":;," else cell + mark
        for cell, mark in zip(cells, marks, strict=False)
    )
