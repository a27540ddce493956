"""Lines that stand together, in the order of reading."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from declaim.documents.formats.pdf.lines import cells_of
from declaim.documents.formats.pdf.page import BodyType, Box, Fragment, Line, enclose
from declaim.documents.structure.shapes import starts_item

MAX_REGIONS = 150
"""A page with more is a map or a chart. Comparing them all would be slow, and gain nothing."""

_MAX_COLUMNS = 6
_WORD = re.compile(r"[^\W\d_]{2,}")
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:[.:]\d+)?")
_CODE = re.compile(r"[{}]|\w\([^ ]|\w ?(?:=|<-) ?[\w\"]|#include|^//")
EQUATION_NUMBER = re.compile(r" ?\([A-Z]?\.?\d{1,3}(?:\.\d+)?[a-z]?\)")
_CONNECTIVES = frozenset("all and for if or otherwise where with".split())
FUNCTIONS = frozenset("arg argmax argmin cos det exp inf lim ln log max min sin sup tan".split())


class Zone(Enum):
    TEXT = auto()
    FORMULA = auto()
    TABLE = auto()
    CAPTION = auto()
    # These are left out, and their values say why.
    CODE = "code"
    FIGURE = "text in a figure or table"
    NOTE = "footnote"
    ENDNOTE = "endnote"
    IMPRINT = "imprint"
    CONTENTS = "table of contents"
    REFERENCE = "reference list"
    FURNITURE = "furniture"

    @property
    def is_left_out(self) -> bool:
        return isinstance(self.value, str)


@dataclass(eq=False)
class Region:
    lines: list[Line]
    zone: Zone = Zone.TEXT
    continues: bool = False
    """Whether it is part of the paragraph before it, as a formula in a sentence is."""
    level: int = 0
    """Its level as a heading; see `Block.level`."""

    @cached_property
    def box(self) -> Box:
        return enclose([line.box for line in self.lines])

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def as_grid(region: Region) -> list[list[list[Fragment]]]:
    """A table's rows of cells, if it is small and regular enough to follow by ear; else nothing."""
    rows = [cells_of(line) for line in region.lines]
    columns = [(cell[0].left, cell[-1].right) for cell in max(rows, key=len)]
    if len(columns) > _MAX_COLUMNS or len(rows[0]) < len(columns) - 1:
        return []
    grid = []
    for row in rows:
        cells: list[list[Fragment]] = [[] for _ in columns]
        for index, cell in enumerate(row):
            under = [
                n for n, (a, b) in enumerate(columns) if a < cell[-1].right and cell[0].left < b
            ]
            under = [index] if len(row) == len(columns) else under
            values = len(_NUMBER.findall("".join(part.text for part in cell)))
            if len(under) != 1 or cells[under[0]] or values > 1 or any(x.font.math for x in cell):
                return []
            cells[under[0]] = cell
        grid.append(cells)
    return grid


def settle_zone(region: Region, body: BodyType) -> None:
    """Judge what no figure has claimed: it may be code, or prose that is merely set in columns."""
    cells = [cell for line in region.lines for cell in cells_of(line)]
    is_typed = not body.font.monospaced and all(line.font.monospaced for line in region.lines)
    if region.zone in (Zone.TEXT, Zone.TABLE) and is_typed and _CODE.search(region.text):
        region.zone = Zone.CODE
    elif region.zone is Zone.TABLE and any(
        sum(len(x.text) for x in cell) > 50 or cell[0].text.strip() == "=" for cell in cells
    ):
        region.zone = Zone.TEXT


def find_regions(lines: list[Line], body: BodyType) -> list[Region]:
    """Group a page's lines into text, displayed formulas and tables."""
    zones = [Zone.FORMULA if _is_formula(line) else Zone.TEXT for line in lines]
    for order in (range(1, len(lines)), range(len(lines) - 2, -1, -1)):
        for index in order:
            # A numerator or a formula's number need hold no symbol, nor need a label under a brace.
            line, neighbour = lines[index], lines[index - order.step]
            is_near = abs(line.baseline - neighbour.baseline) < 2.2 * body.font.size
            is_label = line.font.size < 0.8 * body.font.size and len(line.text) < 40
            is_wordless = is_label or not _words(line)
            if zones[index - order.step] is Zone.FORMULA and is_near and is_wordless:
                zones[index] = Zone.FORMULA
    for index, (above, below) in enumerate(pairwise(lines)):
        if Zone.FORMULA not in zones[index : index + 2] and _are_rows(above, below):
            zones[index : index + 2] = Zone.TABLE, Zone.TABLE
    regions: list[Region] = []
    for line, zone in zip(lines, zones, strict=True):
        if regions and regions[-1].zone is zone and _adjoins(regions[-1], line, body):
            regions[-1].lines.append(line)
        else:
            regions.append(Region([line], zone))
    return regions


def in_reading_order(regions: list[Region]) -> list[Region]:
    """The order of drawing, except where a region is drawn before one above it or to its left."""
    if len(regions) > MAX_REGIONS:
        return regions
    before = {x: {y for y in regions if _precedes(y.box, x.box)} for x in regions}
    ordered: list[Region] = []
    while before:
        first = next((x for x in before if before[x].isdisjoint(before)), next(iter(before)))
        ordered.append(first)
        del before[first]
    return ordered


def _precedes(a: Box, b: Box) -> bool:
    if a.overlap(b) > 0.3 * min(a.width, b.width):
        return a.bottom > b.top
    return a.right < b.left and min(a.top, b.top) - max(a.bottom, b.bottom) > 20


def _words(line: Line) -> list[str]:
    """The words of a line that are not part of a formula, whose variables may be in italics."""
    return [
        word
        for part in line.fragments
        if not part.font.math and abs(part.baseline - line.baseline) < 1
        for word in _WORD.findall(part.text)
        if word not in FUNCTIONS and not (part.font.italic and len(part.text.strip()) < 4)
    ]


def _is_formula(line: Line) -> bool:
    symbols = sum(len(part.text) for part in line.fragments if part.font.math)
    if not symbols or starts_item(line.text):
        return False
    *cells, last = cells_of(line)
    words = set(_words(line)) - (_CONNECTIVES if symbols > 11 else set())
    return not words or bool(cells and EQUATION_NUMBER.fullmatch(last[0].text))


def _are_rows(above: Line, below: Line) -> bool:
    """Whether each wide gap in one line lies over a gap in the other."""
    if not 0 < above.baseline - below.baseline < 3.5 * below.font.size:
        return False
    fewer, more = sorted((_gaps(above), _gaps(below)), key=len)
    if not fewer or len(more) >= 50:
        return False
    least = 0.5 * below.font.size
    return all(any(min(b, d) - max(a, c) > least for c, d in more) for a, b in fewer)


def _gaps(line: Line) -> list[tuple[float, float]]:
    """The wide gaps of a line, unless it only has a label or its words are merely stretched."""
    cells = cells_of(line)
    gaps = [(a[-1].right, b[0].left) for a, b in pairwise(cells)]
    widths = [(right - left) / max(line.font.size, 1) for left, right in gaps]
    if not gaps or (len(gaps) == 1 and widths[0] < 2 and len(cells[0][0].text) <= 6):
        return []
    is_even = max(widths) - min(widths) < 0.1 and len(line.text.split()) == len(cells)
    is_prose = line.text[0].islower() or (len(gaps) > 1 and widths[0] < 3)
    return [] if is_even and is_prose and not any(map(str.isdigit, line.text)) else gaps


def _adjoins(region: Region, line: Line, body: BodyType) -> bool:
    above = region.lines[-1]
    drop = above.baseline - line.baseline
    if region.zone is not Zone.TEXT:
        return abs(drop) < 3.5 * body.font.size
    is_alike = abs(line.font.size - above.font.size) < 0.06 * line.font.size
    is_under = drop > 0 and line.box.overlap(above.box) > -2 * line.font.size
    is_alike &= line.font.bold == above.font.bold or line.text[0].islower()
    return is_alike and is_under and not body.is_apart(above, line)
