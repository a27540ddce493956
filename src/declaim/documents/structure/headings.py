"""Finds headings that have no markup, by their wording and their position."""

from itertools import pairwise

from declaim.documents.manuscript import FOUND_HEADING, MINOR_HEADING, Block, Manuscript
from declaim.documents.structure.contents import list_items
from declaim.documents.structure.shapes import (
    DIVISIONS,
    MAX_HEADING_LENGTH,
    SUBDIVISIONS,
    Heading,
    ends_sentence,
    is_title,
    parse_heading,
)

_MIN_CHAPTER_LENGTH = 400
"""Characters that must follow a title, where no number or label says that it is a chapter's."""

_Found = dict[int, Heading]
"""The lines that are worded like headings, by the index of their block."""


def find_headings(manuscript: Manuscript) -> None:
    """Give chapter headings the level FOUND_HEADING, and lesser ones MINOR_HEADING."""
    blocks = manuscript.blocks
    texts = [manuscript.text_of(block) if _may_be_heading(block) else "" for block in blocks]
    parsed = [parse_heading(text) for text in texts]
    in_lists = list_items(parsed, texts)
    found = {n: heading for n, heading in enumerate(parsed) if heading and n not in in_lists}
    counted = _counted(found, titled=False)
    chapters = _labelled(found) or _counted(found, titled=True) or counted or _titled(blocks, texts)
    named = [index for index, heading in found.items() if heading.number is None]
    if chapters or len(named) > 1:
        chapters += named
    if not chapters:
        chapters = [index for index, heading in found.items() if heading.label]
    # A lone "C" or "7" is no heading.
    worded = {index for index, heading in found.items() if heading.label or heading.title}
    _mark_minor(blocks, texts, {n: found[n] for n in {*worded, *counted} & found.keys()})
    for index in chapters:
        blocks[index].level = min(blocks[index].level or FOUND_HEADING, FOUND_HEADING)


def _mark_minor(blocks: list[Block], texts: list[str], found: _Found) -> None:
    for index, block in enumerate(blocks[:-1]):
        above, below = found.get(index - 1), found.get(index + 1)
        if above and below and above.label == below.label and index not in found:
            continue  # It is all the text that its chapter has.
        is_subtitle = bool(above and not above.title)
        names_a_part = above and above.label in DIVISIONS and below and 0 < len(texts[index]) < 60
        if index in found or names_a_part or _stands_alone(texts[index], is_subtitle):
            block.level = block.level or MINOR_HEADING


def _may_be_heading(block: Block) -> bool:
    is_short = block.end - block.start <= 2 * MAX_HEADING_LENGTH
    is_turn = block.opens_turn or block.clip or block.hints
    return is_short and not block.literal and not is_turn


def _stands_alone(text: str, is_subtitle: bool) -> bool:
    if is_subtitle:
        return is_title(text) or (0 < len(text) < 60 and text[-1].isalnum())
    return is_title(text) and not ends_sentence(text) and _is_more_than_a_word(text)


def _is_more_than_a_word(text: str) -> bool:
    return " " in text or (text.isupper() and len(text) > 3)


def _labelled(found: _Found) -> list[int]:
    """Headings such as "Chapter 6", and any "7. Title" that continues their count."""
    labelled = [n for n, heading in found.items() if heading.label not in ("", *SUBDIVISIONS)]
    chapters = list(labelled)
    for index, following in pairwise([*labelled, max(found, default=0) + 1]):
        last = found[index]
        resumed = found[following].number if following in found else None
        if last.label in DIVISIONS:
            inside = {n: found[n] for n in range(index + 1, following) if n in found}
            chapters += _counted(inside, titled=True) or _counted(inside, titled=False)
            continue
        for n in range(index + 1, following):
            heading = found.get(n)
            if heading and _carries_on(last, heading) and heading.number != resumed:
                chapters.append(n)
                last = heading
    return chapters


def _carries_on(last: Heading, heading: Heading) -> bool:
    alike = bool(heading.title and last.title) and heading.title.isupper() == last.title.isupper()
    return alike and not heading.label and heading.number == (last.number or 0) + 1


def _counted(found: _Found, titled: bool) -> list[int]:
    """Headings that count up by one: "1. Title" if `titled`, or else a bare "1"."""
    runs: list[list[int]] = []
    for index, heading in found.items():
        if heading.number is None or heading.label or bool(heading.title) != titled:
            continue
        if runs and found[runs[-1][-1]].number == heading.number - 1:
            runs[-1].append(index)
        elif not runs or heading.number == 1:
            runs.append([index])
    return [index for run in runs if len(run) > 1 for index in run]


def _titled(blocks: list[Block], texts: list[str]) -> list[int]:
    """Titles in capitals, or failing those in title case, each over a fair stretch of prose."""
    titles = [index for index, text in enumerate(texts) if _stands_alone(text, False)]
    for candidates in ([index for index in titles if texts[index].isupper()], titles):
        chapters = [
            index
            for index, following in pairwise([*candidates, len(blocks)])
            if blocks[following - 1].end - blocks[index].end >= _MIN_CHAPTER_LENGTH
        ]
        if len(chapters) > 1:
            return chapters
    return []
