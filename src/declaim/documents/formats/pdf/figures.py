"""Captions, and the figures and tables that they belong to."""

import re
from collections import defaultdict
from itertools import pairwise

from declaim.documents.formats.pdf.lines import cells_of
from declaim.documents.formats.pdf.page import BodyType, Box, Line, enclose
from declaim.documents.formats.pdf.regions import MAX_REGIONS, Region, Zone, as_grid
from declaim.documents.structure.shapes import ends_sentence, starts_item

_CAPTION = re.compile(
    r"(?i:fig(?:ure|\.)?|table|tab\.|algorithm|chart|exhibit|scheme) ?"
    r"(?:[A-Z]?\.?\d{1,3}(?:[.-]\d{1,3})?[a-z]?|[IVX]{1,5})(?: ?[.:|—–](?!\d)|$| (?=[A-Z(]))"
)
_NUMBERED = re.compile(r"[\dIVX.]+ +[A-Z][A-Za-z]{2}")
_TINY = 0.75
"""The size of a diagram's labels, as a share of the text's."""
_MAX_CAPTIONS = 12
_MAX_DRAWINGS = 400
_REACH = 2.5
"""In ems: how far from a drawing its labels stand."""


def may_have_figure(lines: list[Line]) -> bool:
    """Whether a page's drawings, which are slow to list, are needed."""
    size = max(lines, key=lambda line: len(line.text)).font.size
    labels = sum(line.font.size < _TINY * size and len(line.text) < 25 for line in lines)
    return labels > 3 or any(_CAPTION.match(line.text) for line in lines)


def mark_figures(regions: list[Region], drawings: list[Box], body: BodyType) -> None:
    """Mark captions, and the labels and cells that no running text parts from one."""
    # A scatter plot has thousands of paths; its axes and frame are the large ones.
    drawings = sorted(drawings, key=lambda x: -x.width - x.height)[:_MAX_DRAWINGS]
    _mark_diagrams(regions, drawings, body)
    captions = [x for x in regions if _CAPTION.match(x.lines[0].text)][:_MAX_CAPTIONS]
    if not captions:
        return
    for caption in captions:
        caption.zone = Zone.CAPTION
        if caption.text.startswith("Algorithm"):
            _mark_algorithm(caption, regions, drawings)
    for caption, below in pairwise(regions):
        if caption.zone is Zone.CAPTION and _is_legend(below, caption, body):
            below.zone = Zone.CAPTION
    prose = {x for x in regions if _is_prose(x, body)}
    prose |= {x for x, below in pairwise(regions) if below in prose and _leads_to(x, below, body)}
    loose = [x for x in regions if x.zone not in (Zone.CAPTION, Zone.CODE) and x not in prose]
    walls = [x.box for x in regions if x in prose][:MAX_REGIONS]
    loose = [x for x in loose if not _is_numbered_heading(x, body)]
    figures: dict[Region, list[Region]] = defaultdict(list)
    for region in loose:
        for caption in sorted(captions, key=lambda x: _distance(x.box, region.box)):
            between = enclose([region.box, caption.box])
            if not any(between.touches(wall, -2) for wall in walls):
                figures[caption].append(region)
                break
    for caption, near in figures.items():
        labels = {x for x in near if _may_be_label(x, caption, drawings, body)}
        extent = enclose([x.box for x in (caption, *labels)])
        for region in near:
            # The name of an axis may be large, and further from the drawing than its numbers.
            is_among = region.box.touches(extent, 1) and len(region.text) < 60
            if (is_among or region in labels) and not _is_readable(region, caption, near):
                region.zone = Zone.FIGURE


def _mark_diagrams(regions: list[Region], drawings: list[Box], body: BodyType) -> None:
    """With no caption, it takes several short labels in tiny type, each on a drawing."""
    tiny = (x for x in regions if x.lines[0].font.size < _TINY * body.font.size)
    short = (x for x in tiny if len(x.lines[0].text) < 25 and not ends_sentence(x.text))
    areas = [x for x in drawings if x.height > 5]
    labels = [
        x for x in short if x.zone is not Zone.FORMULA and any(x.box.touches(y, 8) for y in areas)
    ]
    for label in labels if len(labels) > 3 else ():
        label.zone = Zone.FIGURE


def _mark_algorithm(caption: Region, regions: list[Region], drawings: list[Box]) -> None:
    """Pseudocode stands between the rule under its caption and the next rule as long."""
    title = caption.lines[0].box
    under = (x for x in drawings if x.top < title.top and x.height < 3)
    rules = sorted((x for x in under if x.overlap(title) > 0.9 * title.width), key=lambda x: -x.top)
    if len(rules) > 1 and title.bottom - rules[0].top < 30:
        for region in regions:
            if region is caption or region.box.touches(enclose(rules[:2]), -2):
                region.zone = Zone.CODE


def _is_readable(region: Region, caption: Region, others: list[Region]) -> bool:
    """Whether a region is the whole of a simple table."""
    is_table = region.zone is Zone.TABLE and caption.text[0] in "Tt" and bool(as_grid(region))
    return is_table and not any(x is not region and x.box.touches(region.box, 10) for x in others)


def _is_numbered_heading(region: Region, body: BodyType) -> bool:
    return body.stands_out(region.lines[0]) and bool(_NUMBERED.match(region.text))


def _is_legend(region: Region, caption: Region, body: BodyType) -> bool:
    """Whether a region goes on with a caption: its title under "Table 1", or its explanation."""
    line = region.lines[0]
    gap = caption.box.bottom - region.box.top
    is_close = 0 < gap < 1.5 * body.font.size and region.box.overlap(caption.box) > 0
    is_bare = len(caption.text) < 14
    explains = body.is_small(line) and ends_sentence(region.text) and len(region.text) > 40
    return is_close and region.zone is Zone.TEXT and (is_bare or explains)


def _is_prose(region: Region, body: BodyType) -> bool:
    line = region.lines[0]
    is_long = len(region.lines) > 8 and not body.is_small(line)
    is_body_type = is_long or any(map(body.is_type_of, region.lines))
    longest = max(len(cell[0].text) for x in region.lines for cell in cells_of(x))
    is_worded = longest > 30 or ends_sentence(region.text) or starts_item(line.text)
    return region.zone is Zone.TEXT and is_body_type and is_worded


def _leads_to(region: Region, prose: Region, body: BodyType) -> bool:
    """Whether a region is the heading of some prose, or a formula in it."""
    gap = region.box.bottom - prose.box.top
    is_heading = region.zone is Zone.TEXT and not body.is_small(region.lines[0])
    return (is_heading or region.zone is Zone.FORMULA) and -5 < gap < 1.6 * body.leading


def _may_be_label(region: Region, caption: Region, drawings: list[Box], body: BodyType) -> bool:
    line = region.lines[0]
    # A title or an author's name may stand just above a picture, and so may a short line of text.
    reach = _REACH * body.font.size * (not body.is_large(line) or line.page > 1)
    reach *= not body.is_type_of(line) or not line.text[0].isalpha()
    is_its_table = caption.text[0] in "Tt" or _distance(region.box, caption.box) < 60
    is_by_drawing = any(region.box.touches(x, reach) for x in drawings)
    if is_by_drawing or (region.zone is Zone.TABLE and is_its_table):
        return True
    return body.is_small(line) and not ends_sentence(region.text) and len(line.text) < 40


def _distance(a: Box, b: Box) -> float:
    return max(a.bottom - b.top, b.bottom - a.top) - 10 * min(a.overlap(b), 0)
