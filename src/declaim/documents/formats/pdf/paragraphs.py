"""Regions to paragraphs, which run on across columns and pages. What interrupts one follows it."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator

from declaim.documents.formats.pdf.page import BodyType, Line
from declaim.documents.formats.pdf.regions import Region, Zone
from declaim.documents.structure import shapes

LEADER = re.compile(r"\. ?\. ?\. ?\. ?(?:\d+|[ivxl]+)$")
_FLOWING = (Zone.TEXT, Zone.FORMULA, Zone.TABLE)
_MAX_INTERRUPTION = 60
"""In regions."""


def find_paragraphs(regions: list[Region], body: BodyType) -> Iterator[Region]:
    """A displayed formula stays a region of its own, between the parts of its sentence."""
    flow: list[Region] = []
    waiting: dict[Line | None, list[Region]] = defaultdict(list)
    resumes = 0
    for index, region in enumerate(regions):
        if region.zone not in _FLOWING or index < resumes:
            waiting[flow[-1].lines[-1] if flow else None].append(region)
        else:
            flow.append(region)
            resumes = _resumption(regions, index, body)
    yield from waiting[None]
    held: list[Region] = []
    is_heading = False
    for paragraph in _Flow(flow, waiting, body).paragraphs():
        if not paragraph.continues and not is_heading:
            yield from held
            held = []
        yield paragraph
        is_heading = body.stands_out(paragraph.lines[-1])
        held += [aside for line in paragraph.lines for aside in waiting.get(line, ())]
    yield from held


def _resumption(regions: list[Region], index: int, body: BodyType) -> int:
    """Where a sentence goes on that breaks off at the end of a full line; 0 if none does."""
    region = regions[index]
    last, box = region.lines[-1], region.box
    is_full = len(last.text) > 25 and last.box.right > box.right - 0.2 * box.width
    if region.zone is not Zone.TEXT or not is_full or _is_closed(last) or not body.is_type_of(last):
        return 0
    is_sure = len(region.lines) > 1
    for position in range(index + 1, min(index + _MAX_INTERRUPTION, len(regions))):
        other = regions[position]
        line = other.lines[0]
        if other.zone not in _FLOWING:
            continue
        is_below = line.page == last.page and 0 < last.baseline - line.baseline < 3 * body.leading
        if line.page > last.page + 2 or (is_below and other.zone is Zone.FORMULA):
            break
        if other.zone is Zone.TEXT and body.is_type_of(line):
            is_prose = len(line.text) > 25 or shapes.ends_sentence(line.text)
            if line.text[0].islower() or (is_sure and is_prose):
                return position
            if is_prose:
                break
        is_sure &= body.is_small(line) and not body.stands_out(line)
    return 0


def _is_closed(line: Line) -> bool:
    """Whether a line ends a sentence, or announces what follows. A note's mark may come last."""
    text = "".join(part.text for part in line.fragments[-3:] if not line.is_raised(part))
    return shapes.ends_sentence(text) or text.endswith(":")


class _Flow:
    def __init__(
        self, regions: list[Region], interrupted: Container[Line | None], body: BodyType
    ) -> None:
        self._lines = [line for region in regions for line in region.lines]
        self._regions = {line: region for region in regions for line in region.lines}
        self._interrupted = interrupted
        self._body = body

    def paragraphs(self) -> Iterator[Region]:
        paragraph = None
        for index, line in enumerate(self._lines):
            region = self._regions[line]
            if paragraph and paragraph.zone is region.zone is Zone.TEXT:
                goes_on = not self._starts_paragraph(paragraph.lines[0], index)
            else:
                goes_on = line is not region.lines[0]
            if paragraph and goes_on:
                paragraph.lines.append(line)
                continue
            following = Region([line], region.zone)
            if paragraph:
                yield paragraph
                following.continues = self._is_one_sentence(paragraph, line, region.zone)
            paragraph = following
        if paragraph:
            yield paragraph

    def _is_one_sentence(self, paragraph: Region, line: Line, zone: Zone) -> bool:
        """Whether a sentence runs into a formula, or out of one."""
        last = paragraph.lines[-1]
        if Zone.TABLE in (zone, paragraph.zone) or any(map(self._body.stands_out, (last, line))):
            return False
        if zone is Zone.FORMULA:
            return not shapes.ends_sentence(last.text)
        is_inline = not self._body.is_apart(last, line) and not _is_closed(last)
        return paragraph.zone is Zone.FORMULA and (line.text[0].islower() or is_inline)

    def _starts_paragraph(self, first: Line, index: int) -> bool:
        """Whether the line at `index` starts a paragraph. `first` began the one before."""
        above, line = self._lines[index - 1], self._lines[index]
        closed, is_short = _is_closed(above), self._is_short(index - 1)
        runs_on = not closed and line.text[0].islower()
        gap = above.baseline - line.baseline
        in_column = line.page == above.page and gap > 0 and line.box.overlap(above.box) > -60
        in_column &= above not in self._interrupted
        is_apart = in_column and self._body.is_apart(above, line)
        is_listed = closed or shapes.starts_item(first.text) or not line.text[0].isascii()
        if LEADER.search(above.text[-20:]) or (is_listed and shapes.starts_item(line.text)):
            return True
        smaller, larger = sorted((line.font.size, above.font.size))
        is_other_type = larger > 1.06 * smaller or above.font.bold != line.font.bold
        if is_other_type and above.fragments[-1].font != line.fragments[0].font:
            is_heading = above is first and self._body.stands_out(above) and (is_apart or is_short)
            return not runs_on or is_heading or larger > 1.3 * smaller
        if runs_on:
            return False
        if self._body.stands_out(line) and in_column and not shapes.ends_sentence(above.text):
            return gap > 1.6 * line.font.size or line.text[0].isdigit()  # A heading of two lines.
        if is_apart and (closed or is_short or above is first or gap > 2 * self._body.leading):
            return True
        if shapes.breaks_off(above.text) or shapes.ends_in_abbreviation(above.text):
            return closed and in_column and self._is_indented(index)
        if is_short:
            return closed or self._stands_alone(first, index - 1)
        return closed and (self._is_indented(index) if in_column else not line.text[0].islower())

    def _stands_alone(self, first: Line, index: int) -> bool:
        """Whether a short line with no full stop is a title or an item, not beside a picture."""
        line, following = self._lines[index], self._lines[index + 1]
        is_named = shapes.is_title(line.text) or shapes.parse_heading(line.text)
        if (line is first and is_named) or shapes.starts_item(first.text):
            return True
        left, _, right, _ = line.box
        near = self._lines[max(index - 1, 0) : index + 2]
        is_ragged = all(abs(x.box.right - right) > 1 for x in near if x is not line)
        is_brief = right - left < 0.6 * (self._column_edge(index) - left)
        return is_brief and is_ragged and shapes.starts_sentence(following.text)

    def _is_short(self, index: int) -> bool:
        """Whether the next line's first word would have fitted on this one."""
        line, following = self._lines[index], self._lines[index + 1]
        word = (len(following.text.split()[0]) + 3) * 0.55 * line.font.size
        return line.box.right + word < self._column_edge(index)

    def _column_edge(self, index: int) -> float:
        line, near = self._lines[index], self._lines[max(index - 6, 0) : index + 7]
        return max(
            x.box.right for x in near if x.page == line.page and x.box.left <= line.box.right
        )

    def _is_indented(self, index: int) -> bool:
        line = self._lines[index]
        neighbours = [x for x in self._lines[index - 1 : index + 2] if x.page == line.page]
        lefts = [x.box.left for x in neighbours if x is not line and x.box.right > line.box.left]
        return bool(lefts) and line.box.left > min(lefts) + 0.7 * line.font.size
