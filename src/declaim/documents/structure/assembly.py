"""The steps that every format shares, from a reader's Manuscript to a Script."""

from collections.abc import Collection

from declaim.core.script import Script
from declaim.documents.manuscript import MINOR_HEADING, Manuscript
from declaim.documents.structure.chapters import group_chapters, has_chapters
from declaim.documents.structure.contents import omit_contents
from declaim.documents.structure.cues import apply_cues
from declaim.documents.structure.gutenberg import omit_boilerplate
from declaim.documents.structure.headings import find_headings
from declaim.documents.structure.language import check_language
from declaim.documents.structure.speakers import assign_speakers


def interpret(manuscript: Manuscript, speakers: Collection[str]) -> None:
    """Find what the writer showed by convention and not by markup."""
    omit_boilerplate(manuscript)
    omit_contents(manuscript)
    manuscript.title = manuscript.title or _sole_top_heading(manuscript)
    is_script = assign_speakers(manuscript, speakers)
    apply_cues(manuscript, is_script)
    if not has_chapters(manuscript):
        find_headings(manuscript)


def assemble(manuscript: Manuscript, fallback_title: str) -> Script:
    """`fallback_title` labels a chapter that has no heading, in a document that has no title."""
    check_language(manuscript)
    chapters = group_chapters(manuscript, fallback_title)
    return Script(
        manuscript.text,
        chapters,
        manuscript.title,
        manuscript.author,
        manuscript.cover,
        omitted=tuple(manuscript.omitted),
        problems=tuple(manuscript.problems),
    )


def _sole_top_heading(manuscript: Manuscript) -> str | None:
    if not manuscript.blocks or not 0 < (level := manuscript.blocks[0].level) < MINOR_HEADING:
        return None
    has_peer = any(0 < block.level <= level for block in manuscript.blocks[1:])
    title = manuscript.text_of(manuscript.blocks[0])
    return None if has_peer or title.lower().startswith(("chapter ", "part ")) else title
