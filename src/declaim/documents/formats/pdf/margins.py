"""What a PDF prints around its text: page numbers, running heads and the numbers of lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from declaim.documents.formats.pdf.lines import cells_of, make_line
from declaim.documents.formats.pdf.page import BodyType, Line, Page
from declaim.documents.structure.shapes import YEAR, ends_sentence, is_title, parse_heading

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]{0,3}(?P<label>(?:page|p\.) ?)?(?P<number>\d{1,5}|x{0,3}(?:ix|iv|v?i{0,3}))(?<=\w)"
    r"(?: ?(?:of|/) ?\d{1,5})?[-–—\]) ]{0,3}",
    re.I,
)
_NUMBER = re.compile(r"\d{1,5}")
_MAX_ROWS = 3
_MARGIN = 0.075
"""As a share of the page: so near the edge, no one sets running text."""
_LEFT_MARGIN = 150
"""In points. A lone number that starts further left is more likely part of the text."""
_MIN_NUMBERED_LINES = 12


@dataclass(frozen=True, slots=True)
class _EdgeLine:
    """A line in one of the first or last rows of a page."""

    line: Line
    is_top: bool
    margin: float
    interrupts: bool
    """Whether a sentence runs on past it."""


def find_furniture(pages: list[Page], body: BodyType) -> dict[Line, str]:
    """The lines that belong to the page and not to the text, each with what it is."""
    found = dict.fromkeys(_part_line_numbers(pages), "line number")
    edges = [x for page in pages for x in _edge_lines(page, body) if x.line not in found]
    found |= dict.fromkeys(_running_heads(edges, body, len(pages)), "running head or foot")
    found |= dict.fromkeys(_page_numbers(edges, body), "page number")
    for page in pages:
        turned = (line for line in page.lines if not line.fragments[0].upright)
        stamps = (x for x in turned if not _MARGIN < x.box.left / page.width < 1 - _MARGIN)
        found |= dict.fromkeys(stamps, "stamp in the margin")
    return found


def _page_numbers(edges: list[_EdgeLine], body: BodyType) -> Iterator[Line]:
    """Numbers that count the pages. A lone total or a year that heads its page does not."""
    numbers = [(x, match) for x in edges if (match := _PAGE_NUMBER.fullmatch(x.line.text))]
    printed = [(match["number"], x.line) for x, match in numbers]
    # A chapter's first page has a number of its own where the others have it in their head.
    printed += [(number, x.line) for x in edges for number in _end_numbers(x.line.text)]
    offsets = Counter(
        offset for offset, _ in {(_offset(n, line), line.page) for n, line in printed}
    )
    for x, match in numbers:
        offset = _offset(match["number"], x.line)
        may_be_heading = x.is_top and (body.stands_out(x.line) or re.fullmatch(YEAR, x.line.text))
        is_own = offset == 0 or (offset is None and x.line.text.islower())
        is_counted = offsets[offset] > 1 or (is_own and x.line.box.left > _LEFT_MARGIN)
        if match["label"] or (is_counted and (x.margin < _MARGIN or not may_be_heading)):
            yield x.line


def _offset(number: str, line: Line) -> int | None:
    """How far a printed number is ahead of its page's place in the file."""
    return int(number) - line.page if number.isdecimal() else None


def _end_numbers(text: str) -> list[str]:
    words = text.split()
    return [x for x in (words[0], words[-1]) if _NUMBER.fullmatch(x)] if len(words) > 1 else []


def _running_heads(edges: list[_EdgeLine], body: BodyType, pages: int) -> set[Line]:
    """Lines that recur and are set off from the text, and others that stand where those do.

    Recurring is not enough: each page of a manual may open with the same warning.
    """
    groups: dict[object, list[_EdgeLine]] = defaultdict(list)
    for x in edges:
        if x.line.font.size <= 1.25 * body.font.size or x.margin < _MARGIN:
            for key in _keys(x, body):
                groups[key].append(x)
    heads = {
        x.line
        for group in groups.values()
        if len({x.line.page for x in group}) >= (2 if pages < 8 else 3)
        and sum(_is_set_off(x, body) for x in group) > len(group) / 5
        for x in group
    }
    slots = Counter(map(_slot, heads))
    return heads | {x.line for x in edges if slots[_slot(x.line)] > max(3, pages / 3)}


def _is_set_off(x: _EdgeLine, body: BodyType) -> bool:
    has_number = any(_PAGE_NUMBER.fullmatch(cell[0].text.strip()) for cell in cells_of(x.line)[1:])
    return x.margin < _MARGIN or x.interrupts or body.is_small(x.line) or has_number


def _slot(line: Line) -> tuple[int, float]:
    return round(line.baseline), line.font.size


def _keys(x: _EdgeLine, body: BodyType) -> Iterator[tuple[object, ...]]:
    """What a line has in common with itself on other pages, if it is a running head."""
    text, height = x.line.text, round(x.line.baseline / 6)
    yield height, text
    if x.margin < _MARGIN / 2 and body.is_small(x.line):
        yield height, x.line.font  # A printer's slug, whatever it says.
    heading = parse_heading(text)
    for index, number in enumerate([*_NUMBER.finditer(text)][:4]):
        if heading and heading.number == int(number[0]) and not index:
            continue
        # The page's number may stand in a head that is the same throughout, or at the end of one
        # that follows the section.
        offset = _offset(number[0], x.line)
        yield height, offset, text[: number.start()], text[number.end() :]
        if number[0] in _end_numbers(text) and not ends_sentence(text):
            yield height, offset


def _edge_lines(page: Page, body: BodyType) -> Iterator[_EdgeLine]:
    ordered = sorted(page.lines, key=lambda line: line.baseline)
    rows = [list(row) for _, row in groupby(ordered, key=lambda line: round(line.baseline / 3))]
    for is_top, inward in ((False, rows), (True, rows[::-1])):
        margins = [
            abs(row[0].baseline / max(page.height, 1) - is_top) for row in inward[:_MAX_ROWS]
        ]
        count = max(
            (n + 1 for n, margin in enumerate(margins) if margin < _widest_margin(inward, n, body)),
            default=0,
        )
        inner = min(inward[count], key=lambda line: line.box.left).text if inward[count:] else "."
        interrupts = inner[0].islower() if is_top else inner[-1].islower() and len(inner) > 30
        for row, margin in zip(inward[:count], margins, strict=False):
            yield from (_EdgeLine(line, is_top, margin, interrupts) for line in row)


def _widest_margin(inward: list[list[Line]], depth: int, body: BodyType) -> float:
    """How far in from the edge, as a share of the page, a row may be and still be a head."""
    line, *inner = (row[0] for row in inward[depth : depth + 2])
    if inner and len(cells_of(line)) == len(cells_of(inner[0])) > 2:
        return 0  # The headings of a table.
    if inner and abs(inner[0].baseline - line.baseline) > 1.45 * body.leading:
        return 0.1 if depth else 0.25
    is_label = line.text.isdecimal() or is_title(line.text)
    return 0.15 if is_label and not depth else 0.06


def _part_line_numbers(pages: list[Page]) -> Iterator[Line]:
    """Make lines of their own of the numbers that count a manuscript's lines, and yield them."""
    columns: dict[object, list[Line]] = defaultdict(list)
    rows: dict[tuple[int, int], str] = {}
    for line in (line for page in pages for line in page.lines):
        first, text = line.fragments[0], line.text
        if _NUMBER.fullmatch(first.text.strip()) and not line.is_raised(first):
            columns[first.font].append(line)
            text = text.removeprefix(first.text.strip()).strip()
        if len(text) > 40:
            rows[line.page, round(line.baseline)] = text
    parts: dict[Line, list[Line]] = {}
    for lines in columns.values():
        steps = [int(b.fragments[0].text) - int(a.fragments[0].text) for a, b in pairwise(lines)]
        # Unlike a list's items, many numbered lines start in the middle of a sentence.
        inside = sum(rows.get((x.page, round(x.baseline)), "")[:1].islower() for x in lines)
        if steps.count(1) >= max(_MIN_NUMBERED_LINES, 0.8 * len(steps)) and inside > len(lines) / 4:
            for x in lines:
                parts[x] = [make_line(y, x.page) for y in (x.fragments[:1], x.fragments[1:]) if y]
                yield parts[x][0]
    for page in pages:
        page.lines = [part for line in page.lines for part in parts.get(line, [line])]
