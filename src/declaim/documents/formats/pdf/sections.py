"""Which paragraphs are headings, and where the chapters start."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from declaim.documents.formats.pdf.page import BodyType, Bookmark
from declaim.documents.formats.pdf.regions import Region, Zone
from declaim.documents.manuscript import MINOR_HEADING, Block, Manuscript
from declaim.documents.structure import shapes
from declaim.documents.structure.chapters import level_of_chapters

_MAX_HEADING_LENGTH = 200
_NUMBERED = re.compile(r"(\d{1,2}|[IVX]{1,5})\.? +[^\W\d_]")
_SUBSECTION = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})+\.? +\S")
_USUAL_SECTION = re.compile(
    r"introduction|background|related work|(?:materials and )?methods?|results(?: and discussion)?"
    r"|discussion|conclusions?",
    re.I,
)
_SECTION_LEVEL = 6
"""Below every level that size gives, so that a book's chapters outrank its sections."""


class _Style(NamedTuple):
    size: float
    family: str
    bold: bool
    italic: bool
    capitals: bool


def mark_headings(paragraphs: list[Region], body: BodyType) -> None:
    """Rank large type by size, unless the sections of a paper show by their numbers or names."""
    texts = [x for x in paragraphs if x.zone is Zone.TEXT]
    styles = {x: _style(x) for x in texts if _may_be_heading(x, body)}
    section = _section_style(styles, texts)
    large = {x: round(styles[x].size) for x in styles if body.is_large(x.lines[0])}
    labels = {shapes.label_of(x.text) for x in large if styles[x] != section}
    if section and "chapter" not in labels:
        large = {x: large[x] for x in large if x.lines[0].page == 1 and styles[x] != section}
        large = dict(sorted(large.items(), key=lambda item: -item[1])[:1])  # Only the title.
    else:
        # The authors' names are large too, in a size that no later heading has.
        opening = next((n for n, x in enumerate(texts) if len(x.text) > 300), 0)
        byline = {x for x in texts[:opening] if x.lines[0].page == 1}
        sizes = {size for x, size in large.items() if x not in byline}
        sizes.add(max(large.values(), default=0))
        large = {x: size for x, size in large.items() if size in sizes}
    levels = {size: n for n, size in enumerate(sorted(set(large.values()), reverse=True), 1)}
    for heading, style in styles.items():
        is_subsection = _SUBSECTION.match(heading.text)
        if style == section and not is_subsection:
            heading.level = _SECTION_LEVEL
        elif heading in large:
            heading.level = min(levels[large[heading]], _SECTION_LEVEL - 1)
        elif body.stands_out(heading.lines[0]) or is_subsection:
            heading.level = MINOR_HEADING


def _may_be_heading(paragraph: Region, body: BodyType) -> bool:
    line, text = paragraph.lines[0], paragraph.text
    if len(text) > _MAX_HEADING_LENGTH or paragraph.continues or not line.fragments[0].upright:
        return False
    if body.is_large(line):
        return True
    is_set_apart = body.stands_out(line) or text.isupper() or line.font.italic
    is_numbered = _NUMBERED.match(text) or _SUBSECTION.match(text)
    is_brief = len(paragraph.lines) <= (3 if is_numbered else 1)
    return is_set_apart and is_brief and not text.endswith((".", ",", "”", '"'))


def _style(heading: Region) -> _Style:
    """Small capitals have the size of their initials."""
    line = heading.lines[0]
    is_capitals = sum(map(str.isupper, heading.text)) > 2 * sum(map(str.islower, heading.text))
    size = max(x.font.size for x in line.fragments) if is_capitals else line.font.size
    return _Style(size, line.font.family, line.font.bold, line.font.italic, is_capitals)


def _section_style(styles: dict[Region, _Style], texts: list[Region]) -> _Style | None:
    """The style of the headings that count up from one or have the usual names."""
    counts: Counter[_Style] = Counter()
    names: Counter[_Style] = Counter()
    for heading, style in styles.items():
        if match := _NUMBERED.match(heading.text):
            counts[style] += 0 < shapes.number_value(match[1]) - counts[style] <= 2
        names[style] += bool(_USUAL_SECTION.match(heading.text, match.end() - 1 if match else 0))
    if found := [x for x in names if counts[x] > 1 and names[x]]:
        return max(found)
    best = max((x for x in names if counts[x] > 1 or names[x] > 1), default=None)
    over_prose = (x for x, below in pairwise(texts) if x in styles and len(below.text) > 100)
    return best if best and sum(styles[x].size > best.size for x in over_prose) < 3 else None


def bookmarked_starts(
    manuscript: Manuscript, bookmarks: list[Bookmark]
) -> Iterator[tuple[int, str]]:
    """Each chapter's bookmark, at the heading that it names or else at the top of its page."""
    deepest = level_of_chapters((x.depth, x.title) for x in bookmarks)
    by_page: dict[str, list[Block]] = defaultdict(list)
    for block in manuscript.blocks:
        by_page[block.place].append(block)
    left_out = {(x.place, _letters(x.text)) for x in manuscript.omitted}
    for bookmark in bookmarks:
        place, title = f"page {bookmark.page}", _letters(bookmark.title)
        blocks = by_page[place]
        if deepest is None or bookmark.depth > deepest or not blocks or not bookmark.title:
            continue
        index = next((n for n, x in enumerate(blocks) if _is_named(x, title, manuscript)), None)
        if index is None and (place, title) in left_out:
            continue
        index = index or 0
        while index and blocks[index - 1].level:
            index -= 1
        yield blocks[index].start, bookmark.title


def checked_title(manuscript: Manuscript) -> str | None:
    """The printed title if the first page lacks the stated one, which may be a journal's."""
    opening = [x for x in manuscript.blocks[:20] if x.place == "page 1"]
    tops = [x for x in manuscript.blocks if x.level == 1]
    printed = "".join(_letters(manuscript.text_of(block)) for block in opening)
    if len(tops) != 1 or tops[0] not in opening or _letters(manuscript.title or "") in printed:
        return manuscript.title
    title = manuscript.text_of(tops[0])
    return manuscript.title if shapes.parse_heading(title) else title


def _is_named(block: Block, title: str, manuscript: Manuscript) -> bool:
    """A bookmark may lack its heading's number, and spell a formula in another way."""
    is_short = block.end - block.start <= _MAX_HEADING_LENGTH
    text = _letters(manuscript.text_of(block)) if is_short else ""
    return bool(text) and (text.endswith(title) or (block.level > 0 and text[:10] == title[:10]))


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text[:300].casefold()))
