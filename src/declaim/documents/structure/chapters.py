"""Groups a manuscript's blocks into chapters, and gives each its title."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from declaim.core.script import Chapter, Paragraph
from declaim.documents.manuscript import MINOR_HEADING, Block, Manuscript
from declaim.documents.structure import shapes
from declaim.languages.document_words import words

_MAX_TITLE_PAGE_LENGTH = 1000
_FRONT_MATTER = words("title_pages") | words("imprints") | words("contents")


def level_of_chapters(headings: Iterable[tuple[int, str]]) -> int | None:
    """Of levels with their titles, the highest that is used twice, parts aside."""
    counts = Counter(n for n, title in headings if shapes.label_of(title) not in shapes.DIVISIONS)
    return min((level for level, count in counts.items() if count > 1), default=None)


def has_chapters(manuscript: Manuscript) -> bool:
    """Whether the file's own contents or heading styles divide it."""
    return len(manuscript.starts) > 1 or _chapter_level(manuscript) is not None


def group_chapters(manuscript: Manuscript, fallback_title: str) -> tuple[Chapter, ...]:
    blocks = manuscript.blocks
    is_listed = len(manuscript.starts) > 1
    titles = manuscript.listed_chapters() if is_listed else _heading_starts(manuscript)
    titles = _without_front_matter(manuscript, titles, fallback_title)
    chapters = []
    start = 0
    for index, end in pairwise([*titles, len(blocks)]):
        # A heading with nothing under it, such as a part's, opens the next chapter.
        if end == len(blocks) or not all(block.level for block in blocks[index:end]):
            paragraphs = (
                _paragraph(block, not manuscript.line_starts) for block in blocks[start:end]
            )
            chapters.append(Chapter(titles[index], tuple(paragraphs)))
            start = end
    return tuple(chapters)


def _heading_starts(manuscript: Manuscript) -> dict[int, str]:
    levels = [block.level for block in manuscript.blocks if 0 < block.level < MINOR_HEADING]
    deepest = _chapter_level(manuscript) or min(levels, default=0)
    return {
        index: _title(manuscript, index)
        for index, block in enumerate(manuscript.blocks)
        if 0 < block.level <= deepest
    }


def _chapter_level(manuscript: Manuscript) -> int | None:
    headings = (block for block in manuscript.blocks if 0 < block.level < MINOR_HEADING)
    return level_of_chapters((block.level, manuscript.text_of(block)) for block in headings)


def _title(manuscript: Manuscript, index: int) -> str:
    """A heading that is only "Chapter 1" takes its name from the heading under it."""
    title = manuscript.text_of(manuscript.blocks[index]).strip("#*_= ")
    heading = shapes.parse_heading(title)
    for below in manuscript.blocks[index + 1 : index + 2]:
        name = manuscript.text_of(below) if below.level > manuscript.blocks[index].level else ""
        if heading and not heading.title and name and not shapes.parse_heading(name):
            return f"{title}{':' * title[-1].isalnum()} {name}"
    return title


def _without_front_matter(
    manuscript: Manuscript, titles: dict[int, str], fallback: str
) -> dict[int, str]:
    """Drop the starts of title pages and the like. Make one for an untitled opening."""
    starts = list(titles)
    for position, (index, following) in enumerate(pairwise(starts)):
        title = titles[index]
        is_front = (
            title.casefold() in _FRONT_MATTER
            or title.casefold() == (manuscript.title or "").casefold()
            or (
                _outranks_the_rest(manuscript, starts[position:])
                and not shapes.parse_heading(title)
            )
        )
        if not is_front or not _is_title_page(manuscript, following):
            break
        del titles[index]
    if not titles or not _is_title_page(manuscript, min(titles)):
        return {0: manuscript.title or fallback} | titles
    return titles


def _outranks_the_rest(manuscript: Manuscript, starts: list[int]) -> bool:
    first, *others = (manuscript.blocks[index].level for index in starts)
    return 0 < first < min(others)


def _is_title_page(manuscript: Manuscript, end: int) -> bool:
    """Whether the blocks before `end` are short, and hold neither a sentence nor a turn."""
    blocks = manuscript.blocks[:end]
    if sum(block.end - block.start for block in blocks) > _MAX_TITLE_PAGE_LENGTH:
        return False
    texts = (manuscript.text_of(block) for block in blocks if not block.level)
    has_prose = any(shapes.is_sentence(text) and not shapes.is_title(text[:-1]) for text in texts)
    return not has_prose and not any(block.opens_turn for block in blocks)


def _paragraph(block: Block, is_extracted: bool) -> Paragraph:
    return Paragraph(
        span=(block.start, block.end),
        speaker=block.speaker,
        heading=block.level > 0,
        pause_after=block.pause_after,
        speed=block.speed,
        hints=block.hints,
        passages=block.passages,
        clip=block.clip,
        place=block.place if is_extracted else "",
    )
