"""The steps that every format shares, from a reader's Draft to a Script."""

from collections.abc import Collection

from declaim.core.script import Script
from declaim.documents.draft import MINOR_HEADING, Draft
from declaim.documents.structure.chapters import group_chapters, has_chapters
from declaim.documents.structure.contents import omit_contents
from declaim.documents.structure.cues import apply_cues
from declaim.documents.structure.gutenberg import omit_boilerplate
from declaim.documents.structure.headings import find_headings
from declaim.documents.structure.language import check_language
from declaim.documents.structure.speakers import assign_speakers


def interpret(draft: Draft, speakers: Collection[str]) -> None:
    """Find what the writer showed by convention and not by markup."""
    omit_boilerplate(draft)
    omit_contents(draft)
    draft.title = draft.title or _sole_top_heading(draft)
    is_script = assign_speakers(draft, speakers)
    apply_cues(draft, is_script)
    if not has_chapters(draft):
        find_headings(draft)


def assemble(draft: Draft, fallback_title: str) -> Script:
    """`fallback_title` labels a chapter that has no heading, in a document that has no title."""
    check_language(draft)
    chapters = group_chapters(draft, fallback_title)
    return Script(
        draft.text, chapters, draft.title, draft.author, draft.cover, tuple(draft.omitted)
    )


def _sole_top_heading(draft: Draft) -> str | None:
    if not draft.blocks or not 0 < (level := draft.blocks[0].level) < MINOR_HEADING:
        return None
    has_peer = any(0 < block.level <= level for block in draft.blocks[1:])
    title = draft.text_of(draft.blocks[0])
    return None if has_peer or title.lower().startswith(("chapter ", "part ")) else title
