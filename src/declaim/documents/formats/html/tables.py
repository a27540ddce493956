"""The grid of cells that a `table` element describes."""

import re
from collections.abc import Callable

from declaim.documents.formats.runs import Runs
from declaim.documents.formats.tables import MAX_NAME_LENGTH, Cell
from declaim.documents.formats.tree import HEADING_TAGS, Element, integer

_MAX_SPANNED_COLUMNS = 50
_ICONS = {"✓": "check|checkmark|tick|yes", "✗": "times|xmark|x|cross|close|no"}


def table_rows(table: Element) -> list[list[Element]]:
    """The cells of each row, with the table's foot last."""
    parts = sorted(table.elements("tr", "thead", "tbody", "tfoot"), key=lambda x: x.tag == "tfoot")
    rows = (row for part in parts for row in ([part] if part.tag == "tr" else part.elements("tr")))
    return [cells for row in rows if (cells := row.elements("td", "th"))]


def is_layout(table: Element, rows: list[list[Element]]) -> bool:
    """Whether a table only arranges the page, or has text that is in no cell."""
    if len(rows) < 2 or max(map(len, rows)) < 2 or table.get("role") == "presentation":
        return True
    cells = [cell for row in rows for cell in row]
    if table.find("table") or any(cell.tag == "td" and cell.find(*HEADING_TAGS) for cell in cells):
        return True
    if any(len(cell.elements("p", "div")) > 3 for cell in cells):
        return True
    held = "".join(part.text() for part in [*table.elements("caption"), *cells])
    return len("".join(held.split())) != len("".join(table.text().split()))


def lay_out(
    table: Element, rows: list[list[Element]], read: Callable[[Element], Runs]
) -> list[list[Cell]]:
    """Put each cell, as `read` gives its text, in the rows and columns that it covers."""
    in_head = {cell for head in table.elements("thead") for cell in head.find_all("td")}
    grid = []
    from_above: dict[int, tuple[Cell, int]] = {}
    for number, elements in enumerate(rows):
        row: list[Cell] = []
        for element in [*elements, None]:
            while (above := from_above.get(len(row))) and above[1] > number:
                is_short = above[0].runs.length <= MAX_NAME_LENGTH
                row.append(above[0] if is_short else Cell(Runs()))
            if element is None:
                break
            is_heading = element.tag == "th" or element in in_head or _is_bold(element)
            cell = Cell(read(element), is_heading)
            height = integer(element.get("rowspan"), 1) or len(rows)  # 0 means all that are left.
            for _ in range(min(max(integer(element.get("colspan")), 1), _MAX_SPANNED_COLUMNS)):
                if len(row) < _MAX_SPANNED_COLUMNS:
                    from_above[len(row)] = cell, number + height
                row.append(cell)
        grid.append(row)
    return grid


def icon_name(icon: Element) -> str:
    """What an element with no text shows, by its label or by a class such as "fa-check"."""
    drawn = (x for x, names in _ICONS.items() if re.search(rf"\w-(?:{names})\b", icon.get("class")))
    return icon.get("aria-label") or icon.get("title") or next(drawn, "") * (icon.tag == "i")


def _is_bold(cell: Element) -> bool:
    bold = "".join(element.text() for element in cell.find_all("b", "strong"))
    return "".join(bold.split()) == "".join(cell.text().split())
