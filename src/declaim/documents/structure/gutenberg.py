"""Project Gutenberg's header, credits and licence, in a book of any format."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from declaim.core.script import Span
from declaim.documents.draft import Draft, one_line

_START = re.compile(
    r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,400}\*\*\*"
    r"|\*END\*? ?THE SMALL PRINT![^\r\n]{0,100}",
    re.I,
)
_END = re.compile(
    r"\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG|^End of (?:the |this )?Project Gutenberg",
    re.I | re.M,
)
_FIRST_MENTION = re.compile(r"(?:The )?Project Gutenberg|This e-?book is for the use of", re.I)
_CREDIT = re.compile(r"(?:Produced|E-?text prepared|Transcribed|This e-?\w+ was \w+) (?:by|from)\b")
_PICTURE = re.compile(r"\[Illustration\b[^\[\]]{0,1000}\]")
_NAME = re.compile("Gutenberg|GUTENBERG")
_LONGEST_LICENCE_GAP = 4000
_LONGEST_LICENCE_TAIL = 600


def omit_boilerplate(draft: Draft) -> None:
    """Leave out all but the book. A file may hold several books, one after another."""
    if not _NAME.search(draft.text):
        return
    cuts = list(_boilerplate(draft))
    if cuts:
        header = draft.text[slice(*cuts[0][0])]
        draft.title = draft.title or _field("Title", header)
        draft.author = draft.author or _field("Author", header)
        draft.omit(cuts)
        pictures = [
            (match.span(), "picture")
            for block in draft.blocks
            for match in _PICTURE.finditer(draft.text, block.start, block.end)
        ]
        draft.omit(pictures)


def _boilerplate(draft: Draft) -> Iterator[tuple[Span, str]]:
    text, position = draft.text, 0
    for marker in _START.finditer(text):
        if marker.start() < position:
            continue
        opening = _END if position else _FIRST_MENTION
        found = opening.search(text, position, marker.start())
        position = _after_credits(draft, marker.end())
        yield ((found or marker).start(), position), "Project Gutenberg header"
    while end := _END.search(text, position):
        position = _licence_end(draft, end.end())
        yield (end.start(), position), "Project Gutenberg licence"


def _licence_end(draft: Draft, offset: int) -> int:
    """A licence names the project often, so text that goes on without doing so is the user's."""
    while mention := _NAME.search(draft.text, offset, offset + _LONGEST_LICENCE_GAP):
        offset = mention.end()
    if len(draft.text) - offset < _LONGEST_LICENCE_TAIL:
        return len(draft.text)
    index = bisect_left(draft.blocks, offset, key=lambda block: block.end)
    ends = [block.end for block in draft.blocks[index : index + 1]]
    return next((end for end in ends if end - offset < _LONGEST_LICENCE_TAIL), offset)


def _after_credits(draft: Draft, offset: int) -> int:
    index = bisect_left(draft.blocks, offset, key=lambda block: block.start)
    for block in draft.blocks[index : index + 1]:
        if block.end - block.start < 500 and _CREDIT.match(draft.text, block.start):
            return block.end
    return offset


def _field(name: str, header: str) -> str | None:
    match = re.search(rf"^{name}: *([^\r\n]{{1,300}})", header, re.M)
    return one_line(match[1]) if match else None
