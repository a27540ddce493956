"""Front and back matter: references, an index, a copyright page and a colophon.

Each is known by its heading together with text to match, since "Sources" or "Copyright" may also
head a chapter of prose.
"""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from declaim.core.script import Span
from declaim.documents.manuscript import SEPARATOR, Manuscript
from declaim.documents.omissions import kind_of
from declaim.documents.structure.shapes import (
    SECTION_NUMBER,
    YEAR,
    count_sentence_words,
    parse_heading,
)
from declaim.languages.document_words import any_of, words

_MAX_HEADING_LENGTH = 40
_DATED = re.compile(rf"\b{YEAR}|https?://|\bdoi\b|\bn\.d\.")
_CITED = re.compile(
    r"^\[\d+\] |^(?:\d+\. )?[A-Z][\w'’-]+, [A-Z]|\b[A-Z]\. ?[A-Z]|\(\d{4}[a-z]?\)"
    r"|[.,] \d{4}[a-z]?(?:[.;]|$)|https?://|\bdoi\b|\bet al\b"
)
_ENTRY_OPENING = re.compile(
    r"\[|(?:\d+\. )?(?:[A-Z][\w'’-]+(?:, [A-Z][a-z]*\.| [A-Z]{1,2}, )|(?:[A-Z]\. )+[A-Z]\w+,)"
)
"""A number or an author. What follows is an entry, even if its title is a sentence."""
_CONTACT = re.compile(r"\w@\w|\d{3}[ .-]\d{3}[ .-]\d{4}")
"""An e-mail address or a phone number, as the references of a job's applicant have."""
_INDEXED = re.compile(r"(?:, |\s\s|\t)\d{1,4}(?:[–-]\d{1,4})?[a-z]{0,2}[.;]?$|[,.] [Ss]ee \w")
_IMPRINT = re.compile(rf"(?:^|(?<=[.\n])|(?<=\. )){any_of('imprint_phrases')}", re.I)
_IMPRINT_PROOF = re.compile(any_of("imprint_proofs"), re.I)
_MAX_GAP = 3
"""So many short lines that match nothing may stand between entries."""
_MAX_GAP_LINE_LENGTH = 100


@dataclass(frozen=True, slots=True)
class _Matter:
    headings: frozenset[str]
    reason: str
    count_entries: Callable[[str], int]
    fewest_entries: int


def _count_references(text: str) -> int:
    is_prose = count_sentence_words(text) > 1 + len(_DATED.findall(text)) // 2
    is_entry = _ENTRY_OPENING.match(text) or not (is_prose or _CONTACT.search(text))
    return bool(is_entry and _DATED.search(text) and _CITED.search(text))


def _count_index_entries(text: str) -> int:
    lines = (line.strip() for line in text.splitlines())
    return sum(
        bool(_INDEXED.search(line[-60:])) for line in lines if not count_sentence_words(line)
    )


def _count_imprint_phrases(text: str) -> int:
    return len(_IMPRINT.findall(text))


_MATTER = (
    _Matter(words("references"), "reference list", _count_references, 1),
    _Matter(words("indexes"), "index", _count_index_entries, 2),
    _Matter(words("imprints"), "copyright page", _count_imprint_phrases, 2),
    _Matter(words("colophons"), "colophon", _count_imprint_phrases, 1),
)
_BY_HEADING = {heading: matter for matter in _MATTER for heading in matter.headings}


def omit_listed_matter(manuscript: Manuscript) -> None:
    manuscript.omit(list(_cuts(manuscript)))


def _cuts(manuscript: Manuscript) -> Iterator[tuple[Span, str]]:
    blocks = manuscript.blocks
    listed = manuscript.listed_chapters()
    already_left_out = {(x.span[0], x.kind) for x in manuscript.omitted if x.span}
    done = 0
    for index, block in enumerate(blocks):
        is_short = block.end - block.start <= _MAX_HEADING_LENGTH
        headed = _matter_of(manuscript.text_of(block)) if is_short else None
        matter = headed or _matter_of(listed.get(index, ""))
        if not matter or index < done:
            continue
        first = index + bool(headed)
        end, count = _entries(manuscript, first, matter, listed)
        is_last = first == len(blocks) or blocks[first].level > 0
        below = (block.end + len(SEPARATOR), kind_of(matter.reason))
        is_orphan = headed and is_last and below in already_left_out
        if matter.reason == "copyright page" and count:
            count *= bool(_IMPRINT_PROOF.search(manuscript.text, block.start, blocks[end - 1].end))
        if count >= matter.fewest_entries or is_orphan:  # Markup has taken an orphan's entries.
            yield (block.start, blocks[end - 1].end), matter.reason
            done = end


def _matter_of(heading: str) -> _Matter | None:
    return _BY_HEADING.get(SECTION_NUMBER.sub("", heading.strip("#*_:. ")).casefold())


def _entries(
    manuscript: Manuscript, first: int, matter: _Matter, chapter_starts: Container[int]
) -> tuple[int, int]:
    """The block after the last entry of a list that starts at `first`, and the entries' number."""
    end, total = first, 0
    for index in range(first, len(manuscript.blocks)):
        block = manuscript.blocks[index]
        text = manuscript.text[block.start : block.end]
        is_heading = len(text) > 1 and (block.level or parse_heading(text) is not None)
        count = 0 if block.level else matter.count_entries(text)
        if (index > first and index in chapter_starts) or _matter_of(text[:_MAX_HEADING_LENGTH]):
            break
        if count:
            end, total = index + 1, total + count
        elif is_heading or index - end >= _MAX_GAP or not _is_brief(text):
            break
    return end, total


def _is_brief(text: str) -> bool:
    return len(text) <= _MAX_GAP_LINE_LENGTH and not count_sentence_words(text)
