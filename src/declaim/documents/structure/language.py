"""The language of a document and of its marked passages. A tag counts unless the text belies it."""

import re
from collections import defaultdict
from dataclasses import replace

from declaim.core.script import Hint, Passage, Reading
from declaim.documents.manuscript import Manuscript
from declaim.languages.detection import (
    SAMPLE_LENGTH,
    identify,
    language_of_tag,
    supported_languages,
)
from declaim.languages.document_words import alternatives
from declaim.languages.generic.table import load_table

_SAMPLED_BLOCKS = 80


def find_language(manuscript: Manuscript) -> str | None:
    """A code with no region; None if neither the text nor a tag tells."""
    blocks = manuscript.blocks[:: len(manuscript.blocks) // _SAMPLED_BLOCKS + 1]
    total = sum(block.end - block.start for block in blocks)
    # Each block counts by its length, so that headings do not outweigh the body.
    share = min(SAMPLE_LENGTH / max(total, 1), 1)
    sample = "\n".join(
        manuscript.text[block.start : block.start + round(share * (block.end - block.start))]
        for block in blocks
    )
    return identify(sample) or language_of_tag(manuscript.language)


def check_marked_languages(manuscript: Manuscript, main: str | None) -> None:
    """Keep a passage's language only if it is supported, and its text does not say otherwise.

    A word processor marks text with the language of the keyboard. So the passages of one tag are
    also judged together, for the sake of those that are too short to tell.
    """

    def text_of(passage: Passage) -> str:
        start, end = passage.span
        return manuscript.text[start : min(end, start + SAMPLE_LENGTH)]

    texts: dict[str, list[str]] = defaultdict(list)
    for passage in dict.fromkeys(each for block in manuscript.blocks for each in block.passages):
        if passage.language is not None:
            texts[passage.language].append(text_of(passage))
    believed = {
        tag: code
        for tag, marked in texts.items()
        if (code := language_of_tag(tag)) in (main, *supported_languages())
        and identify("\n".join(marked)) in (code, None)
    }

    def checked(passage: Passage) -> Passage:
        code = believed.get(passage.language or "")
        is_borne_out = code and identify(text_of(passage)) in (code, None)
        return replace(passage, language=code if is_borne_out else None)

    for block in manuscript.blocks if texts else ():
        block.passages = tuple(map(checked, block.passages))


def translate_formulas(manuscript: Manuscript, language: str | None) -> None:
    """Have the words of formulas said in the document's language, where its table has them."""
    terms = load_table(language or "").pairs("formulas")
    pattern = re.compile(rf"\b{alternatives(terms)}\b|(?<=\d)(?:st|nd|rd|th)\b")

    def translated(hint: Hint) -> Hint | None:
        if hint.reading is not Reading.FORMULA:
            return hint
        english = manuscript.text[slice(*hint.span)]
        said = pattern.sub(lambda term: terms.get(term[0], ""), english) if terms else english
        return None if said == english else Hint(hint.span, Reading.ALIAS, said)

    for block in manuscript.blocks:
        block.hints = tuple(filter(None, map(translated, block.hints)))
