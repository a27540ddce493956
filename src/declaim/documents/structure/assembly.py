"""The steps that every format shares, from a reader's Manuscript to a Script."""

from collections.abc import Collection

from declaim.core.script import Script
from declaim.documents.manuscript import MINOR_HEADING, Manuscript
from declaim.documents.structure.chapters import group_chapters, has_chapters
from declaim.documents.structure.citations import omit_citations
from declaim.documents.structure.contents import omit_contents
from declaim.documents.structure.cues import apply_cues
from declaim.documents.structure.directions import omit_directions
from declaim.documents.structure.gutenberg import omit_boilerplate
from declaim.documents.structure.headings import find_headings
from declaim.documents.structure.language import (
    check_marked_languages,
    find_language,
    translate_formulas,
)
from declaim.documents.structure.matter import omit_listed_matter
from declaim.documents.structure.shapes import DIVISIONS, label_of
from declaim.documents.structure.speakers import assign_speakers


def interpret(manuscript: Manuscript, speakers: Collection[str], is_script: bool | None) -> None:
    """Find what the writer showed by convention and not by markup.

    `is_script` is None unless the user has said whether the document is a script.
    """
    omit_boilerplate(manuscript)
    omit_contents(manuscript)
    omit_listed_matter(manuscript)
    omit_citations(manuscript)
    has_speakers = assign_speakers(manuscript, speakers, is_script)
    if is_script is not False:
        omit_directions(manuscript, has_speakers or bool(is_script))
    apply_cues(manuscript, has_speakers)
    manuscript.title = manuscript.title or _sole_top_heading(manuscript)
    if not has_chapters(manuscript):
        find_headings(manuscript)


def assemble(manuscript: Manuscript, fallback_title: str) -> Script:
    """`fallback_title` labels a chapter that has no heading, in a document that has no title."""
    language = find_language(manuscript)
    check_marked_languages(manuscript, language)
    translate_formulas(manuscript, language)
    chapters = group_chapters(manuscript, fallback_title)
    return Script(
        manuscript.text,
        chapters,
        manuscript.title,
        manuscript.author,
        manuscript.cover,
        omitted=tuple(sorted(manuscript.omitted, key=lambda remark: remark.span or (0, 0))),
        problems=tuple(manuscript.problems),
        language=language,
    )


def _sole_top_heading(manuscript: Manuscript) -> str | None:
    if not manuscript.blocks or not 0 < (level := manuscript.blocks[0].level) < MINOR_HEADING:
        return None
    has_peer = any(0 < block.level <= level for block in manuscript.blocks[1:])
    title = manuscript.text_of(manuscript.blocks[0])
    return None if has_peer or label_of(title) in ("chapter", *DIVISIONS) else title
