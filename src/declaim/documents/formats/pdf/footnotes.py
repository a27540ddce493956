"""Small print: footnotes, endnotes and the publisher's imprint."""

import re
from itertools import pairwise

from declaim.documents.formats.pdf.page import BodyType, Line
from declaim.documents.formats.pdf.regions import MAX_REGIONS, Region, Zone
from declaim.documents.formats.raised import read_raised
from declaim.documents.structure.shapes import ends_sentence

_MARK = re.compile(r"\d{1,3}(?!\d)|[*∗⋆†‡§¶\ufffd]+|[a-z](?![a-z])")
_NOTES_HEADING = re.compile(r"(?:end ?|foot)?notes", re.I)
_IMPRINT = re.compile(
    r"©|copyright\b.{0,30}\d{4}|permission to (?:make|copy)|all rights reserved|\bIS[SB]N\b"
    r"|\bdoi\b|^(?:appearing in )?proceedings of|^preprint submitted",
    re.I,
)


def opening_mark(line: Line) -> str:
    """The number or sign with which a footnote's first line would start."""
    first = line.fragments[0]
    match = _MARK.match(first.text.strip())
    return match[0] if match and (line.is_raised(first) or not match[0].islower()) else ""


def mark_footnotes(regions: list[Region], body: BodyType, runs_on: bool) -> bool:
    """Mark a page's footnotes. `runs_on`, and the result, say that a page's last one broke off.

    Small print is a note only from a raised mark on, or from one that the text refers to.
    Text of the usual size needs both.
    """
    marks = {
        part.text.strip()
        for line in (line for region in regions for line in region.lines)
        for before, part in pairwise(line.fragments)
        if line.is_raised(part) and read_raised(before.text, part.text) is None
    }
    flow = [x for x in regions if x.zone in (Zone.TEXT, Zone.FORMULA, Zone.CODE)]
    small = {x for x in flow if body.is_small(x.lines[0]) or _raised_mark(x.lines[0]) in marks}
    text = [x for x in flow if x.zone is Zone.TEXT and x not in small][-MAX_REGIONS:]
    marks |= {"*", "∗", "†", "‡"} & {x[-1] for y in text for x in y.text.split()}
    last = None
    for region in [x for x in flow if x in small and _ends_column(x, text)]:
        starts = (n for n, x in enumerate(region.lines) if _opens_note(x, marks))
        start = next(starts, None)
        is_under = last and last.box.overlap(region.box) > 0 and last.box.top > region.box.top
        if start == 0 or is_under or (runs_on and (start or region.text[0].islower())):
            region.zone, last = Zone.NOTE, region
            runs_on = not ends_sentence(region.text) and "/" not in region.lines[-1].text
        elif start:
            last = Region(region.lines[start:], Zone.NOTE)
            rest = [Region(region.lines[:start]), last]
            regions[regions.index(region) : regions.index(region) + 1] = rest
        elif region.lines[0].page <= 2 and _IMPRINT.search(region.text):
            region.zone = Zone.IMPRINT
    return runs_on and last is not None


def mark_endnotes(paragraphs: list[Region], body: BodyType) -> None:
    """Mark the numbered small print under "Notes", if the text has raised numbers to match."""
    flow = [x for x in paragraphs if x.zone is Zone.TEXT]
    lines = (line for x in flow for line in x.lines)
    if not any(x.is_raised(part) and part.text == "1" for x in lines for part in x.fragments):
        return
    is_note = False
    for above, paragraph in pairwise(flow):
        line = paragraph.lines[0]
        is_first = opening_mark(line) == "1" and body.is_small(line)
        if is_first and _NOTES_HEADING.fullmatch(above.text):
            above.zone, is_note = Zone.ENDNOTE, True
        is_note &= body.is_small(line) and not paragraph.level and above.zone is Zone.ENDNOTE
        if is_note and (opening_mark(line) or not ends_sentence(above.text)):
            paragraph.zone = Zone.ENDNOTE


def _raised_mark(line: Line) -> str | None:
    return opening_mark(line) if line.is_raised(line.fragments[0]) else None


def _ends_column(region: Region, text: list[Region]) -> bool:
    """Whether there is text above a region, and none below."""
    column = [x for x in text if x.box.overlap(region.box) > 0 and len(x.text) > 8]
    return bool(column) and all(x.box.top > region.box.top for x in column)


def _opens_note(line: Line, marks: set[str]) -> bool:
    return bool(_raised_mark(line)) or opening_mark(line) in marks
