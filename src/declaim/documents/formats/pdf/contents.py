"""A printed table of contents."""

import re

from declaim.documents.formats.pdf.lines import cells_of
from declaim.documents.formats.pdf.page import Line
from declaim.documents.formats.pdf.paragraphs import LEADER
from declaim.documents.formats.pdf.regions import Region, Zone

_HEADING = re.compile(r"(?:table of )?contents|list of (?:figures|tables|illustrations)", re.I)
_PAGE = re.compile(r" ?(?:\d{1,4}|[ivxl]+)")


def mark_contents(paragraphs: list[Region], pages: int) -> None:
    """Mark "Contents" and the entries under it, which end in page numbers that never fall."""
    found: list[Region] = []
    for paragraph in [*(x for x in paragraphs if x.zone in (Zone.TEXT, Zone.TABLE)), None]:
        if found and paragraph and _is_entry(paragraph.lines[-1]):
            found.append(paragraph)
            continue
        entries = (line for x in found[1:] for line in x.lines if _is_entry(line))
        ends = (line.text.split()[-1].lstrip(".") for line in entries)
        numbers = [int(end) for end in ends if end.isdecimal() and len(end) < 5]
        # What a box contains is listed under the same heading.
        if len(numbers) > 2 and numbers == sorted(numbers) and numbers[-1] - numbers[0] <= pages:
            for region in found:
                region.zone = Zone.CONTENTS
        found = [paragraph] if paragraph and _HEADING.fullmatch(paragraph.text) else []


def _is_entry(line: Line) -> bool:
    *title, number = cells_of(line)
    return bool(LEADER.search(line.text[-20:]) or (title and _PAGE.fullmatch(number[0].text)))
