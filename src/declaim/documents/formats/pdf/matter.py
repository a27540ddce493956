"""A printed table of contents, and a list of references."""

import re

from declaim.documents.formats.pdf.lines import cells_of
from declaim.documents.formats.pdf.page import BodyType, Line
from declaim.documents.formats.pdf.paragraphs import LEADER
from declaim.documents.formats.pdf.regions import Region, Zone
from declaim.documents.structure.shapes import count_sentence_words

_CONTENTS = re.compile(r"(?:table of )?contents|list of (?:figures|tables|illustrations)", re.I)
_PAGE = re.compile(r" ?(?:\d{1,4}|[ivxl]+)")
_REFERENCES = re.compile(
    r"(?:[\dIVX]{1,4}\.? )?(?:references?(?: cited| and notes| list)?|bibliography"
    r"|(?:literature|works) cited):?",
    re.I,
)
_SOURCE = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)|https?:|\bpp\.|\bin press\b|\bdoi\b", re.I)
_ENDING = re.compile(
    r"(?i:appendix|appendices|affiliation|supplementary)\b"
    r"|[^.,]{0,50}(?:\. [^.,]{0,30})? (?:is an?|is currently|received|was born) "
)
_ENTRY = re.compile(r"\[?\d{1,3}[\].]? ?(?:[A-Z]\.[ -]?[A-Z]|[A-Z][\w’'-]+,? [A-Z]{1,2}[.,])")
"""A number, and a name with initials."""
_MAX_LINES_WITHOUT_SOURCE = 10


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
        found = [paragraph] if paragraph and _CONTENTS.fullmatch(paragraph.text) else []


def _is_entry(line: Line) -> bool:
    *title, number = cells_of(line)
    return bool(LEADER.search(line.text[-20:]) or (title and _PAGE.fullmatch(number[0].text)))


def mark_references(paragraphs: list[Region], body: BodyType) -> None:
    """Mark the entries under a heading such as "References", or numbered ones in small type."""
    flow = [x for x in paragraphs if x.zone in (Zone.TEXT, Zone.TABLE, Zone.FORMULA, Zone.CODE)]
    index = 0
    while index < len(flow):
        first = flow[index]
        is_headed = bool(_REFERENCES.fullmatch(first.text))
        is_set_off = first.text[0] == "[" or body.is_small(first.lines[0])
        is_entry = is_set_off and _ENTRY.match(first.text)
        end = _end(flow, index + is_headed) if is_headed or is_entry else index
        lines = [line.text for x in flow[index + is_headed : end] for line in x.lines]
        is_dense = sum(bool(_SOURCE.search(line)) for line in lines) >= max(len(lines) / 6, 1)
        if is_dense and (is_headed or sum(bool(_ENTRY.match(line)) for line in lines) > 2):
            for paragraph in flow[index:end]:
                paragraph.zone, paragraph.continues = Zone.REFERENCE, False
        index = max(end, index + 1)


def _end(flow: list[Region], start: int) -> int:
    """A list ends at a heading, at an author's biography, or where years and addresses stop."""
    end, barren = start, 0
    for index in range(start, len(flow)):
        paragraph = flow[index]
        has_source = _SOURCE.search(paragraph.text)
        is_larger = paragraph.lines[0].font.size > 1.07 * flow[start].lines[0].font.size
        is_heading = paragraph.level and paragraph.text[0].isalnum() and not has_source
        if is_heading or _ENDING.match(paragraph.text) or (is_larger and len(paragraph.lines) > 2):
            return index if barren < 4 else end
        barren = 0 if has_source else barren + len(paragraph.lines)
        is_prose = not has_source and count_sentence_words(paragraph.text) > 2
        if is_prose or barren > _MAX_LINES_WITHOUT_SOURCE:
            return end
        if has_source:
            end = index + 1
    return len(flow) if barren < 4 else end
