"""What a PDF prints around its text: running heads, page numbers and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from declaim.core.script import Kind
from declaim.documents.formats.pdf_pages import Line, Page
from declaim.documents.manuscript import Writer
from declaim.documents.structure.shapes import is_title, parse_heading

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]{0,3}(?:(?:page|p\.) ?)?(?:\d{1,5}|x{0,3}(?:ix|iv|v?i{0,3}))(?<=\w)"
    r"(?: ?(?:of|/) ?\d{1,5})?[-–—\]) ]{0,3}",
    re.I,
)
_NUMBER = re.compile(r"\d{1,5}")
_NOTE_OPENING = re.compile(r"\d{1,3}\.? ?[A-Z“\"]|[*†‡]")
_MAX_ROWS = 2
_MIN_GAP = 1.45
"""In lines: how far a running head stands from the text."""


def omit_margins(pages: list[Page], body_size: float, pitch: float, writer: Writer) -> None:
    """Take lines out of the pages. `pitch` is the usual distance between lines."""
    outer = [[x for x in _outer_lines(page, pitch) if x.size <= 1.25 * body_size] for page in pages]
    heads = _running_heads(outer)
    for page, lines in zip(pages, outer, strict=True):
        place = f"page {page.number}"
        for line in lines:
            is_number = _PAGE_NUMBER.fullmatch(line.text)
            if is_number or line in heads:
                writer.omit(
                    line.text,
                    Kind.FURNITURE,
                    "page number" if is_number else "running head or foot",
                    place,
                )
                page.lines.remove(line)
        notes = _footnotes(page, body_size)
        writer.omit(" ".join(line.text for line in notes), Kind.NOTES, "footnote", place)
        page.lines = page.lines[: len(page.lines) - len(notes)]


def _running_heads(outer: list[list[Line]]) -> set[Line]:
    """Lines that recur from page to page, and a short chapter's, which stand where those do."""
    counts = Counter(key for lines in outer for key in {k for x in lines for k in _keys(x)})
    needed = 2 if len(outer) < 8 else 3
    lines = [line for page in outer for line in page]
    heads = {line for line in lines if any(counts[key] >= needed for key in _keys(line))}
    slots = Counter(map(_slot, heads))
    return heads | {line for line in lines if slots[_slot(line)] > max(3, len(outer) / 2)}


def _slot(line: Line) -> tuple[int, float]:
    return round(line.baseline), line.size


def _outer_lines(page: Page, pitch: float) -> list[Line]:
    ordered = sorted(page.lines, key=lambda line: line.baseline)
    rows = [list(row) for _, row in groupby(ordered, key=lambda line: round(line.baseline / 3))]
    found: list[Line] = []
    for edge, inward in ((0, rows), (page.height, rows[::-1])):
        for depth, row in enumerate(inward[:_MAX_ROWS]):
            margin = abs(row[0].baseline - edge) / max(page.height, 1)
            gaps = [abs(x[0].baseline - row[0].baseline) for x in inward[depth + 1 : depth + 2]]
            if margin < _widest_margin(row[0], depth, max(gaps, default=0) > _MIN_GAP * pitch):
                found += [line for outer in inward[: depth + 1] for line in outer]
    return list(dict.fromkeys(found))


def _widest_margin(line: Line, depth: int, is_apart: bool) -> float:
    """How far in from the edge, as a share of the page, a row may be and still be a head."""
    if is_apart:
        return 0.1 if depth else 0.25
    is_label = line.text.isdecimal() or is_title(line.text)
    return 0.15 if is_label and not depth else 0.06


def _keys(line: Line) -> Iterator[tuple[object, ...]]:
    """What a line has in common with itself on other pages, if it is a running head."""
    height = round(line.baseline / 6)
    yield height, line.text
    heading = parse_heading(line.text)
    numbers = list(_NUMBER.finditer(line.text))
    for number in numbers[:4]:
        if heading and heading.number == int(number[0]) and number is numbers[0]:
            continue
        # The page's number may stand in a head that is the same throughout, or at the end of one
        # that follows the section.
        lead = int(number[0]) - line.page
        yield height, lead, line.text[: number.start()], line.text[number.end() :]
        if number.start() == 0 or number.end() == len(line.text):
            yield height, lead


def _footnotes(page: Page, body_size: float) -> list[Line]:
    """The small print that ends a page, from the first line that opens with a mark."""
    start = len(page.lines)
    while start and page.lines[start - 1].size < 0.95 * body_size:
        start -= 1
    has_marks = any(line.marks for line in page.lines[:start])
    for index in range(start, len(page.lines)) if start else ():
        line = page.lines[index]
        if line.opens_note or (has_marks and _NOTE_OPENING.match(line.text)):
            return page.lines[index:]
    return []
