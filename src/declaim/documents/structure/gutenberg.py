"""Project Gutenberg's header, credits and licence, in a book of any format."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from declaim.core.script import Span
from declaim.documents.manuscript import Manuscript, one_line

_NOT_QUOTED = r"(?<![\"“'‘`])(?<![a-z:] )"
_START = re.compile(
    rf"(?-i:{_NOT_QUOTED})"
    r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,400}\*\*\*"
    r"|\*END\*? ?THE SMALL PRINT![^\r\n]{0,100}",
    re.I,
)
_END = re.compile(
    rf"(?-i:{_NOT_QUOTED})"
    r"\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG"
    r"|^End of (?:the |this )?Project Gutenberg(?:['’]s| E-?(?:book|text))",
    re.I | re.M,
)
_HEADER_OPENING = re.compile(
    r"(?:The )?Project Gutenberg(?: E-?(?:book|text)(?: of|,)|['’]s [^.]{1,200}, by )"
    r"|This e-?book is for the use of",
    re.I,
)
_CREDIT = re.compile(r"(?:Produced|E-?text prepared|Transcribed|This e-?\w+ was \w+) (?:by|from)\b")
_PICTURE = re.compile(r"\[Illustration\b[^\[\]]{0,1000}\]")
_NAME = re.compile("Gutenberg|GUTENBERG")
_LEGAL_WORD = re.compile(r"terms|licen[cs]e|copyright|e-?book|e-?text|donat|http", re.I)
_LONGEST_LICENCE_GAP = 4000
_LONGEST_LICENCE_TAIL = 600


def omit_boilerplate(manuscript: Manuscript) -> None:
    """Leave out all but the book. A file may hold several books, one after another."""
    if not _NAME.search(manuscript.text):
        return
    if not (cuts := list(_boilerplate(manuscript))):
        return
    header = manuscript.text[slice(*cuts[0][0])]
    manuscript.title = manuscript.title or _field("Title", header)
    manuscript.author = manuscript.author or _field("Author", header)
    manuscript.omit(cuts)
    manuscript.omit(
        (match.span(), "picture")
        for block in manuscript.blocks
        for match in _PICTURE.finditer(manuscript.text, block.start, block.end)
    )


def _boilerplate(manuscript: Manuscript) -> Iterator[tuple[Span, str]]:
    text, position = manuscript.text, 0
    for marker in _START.finditer(text):
        if marker.start() < position:
            continue
        opening = _END if position else _HEADER_OPENING
        found = opening.search(text, position, marker.start())
        position = _after_credits(manuscript, marker.end())
        yield ((found or marker).start(), position), "Project Gutenberg header"
    while end := _END.search(text, position):
        if not position and not end[0].startswith("*"):
            return  # With neither header nor stars, it may be a sentence about the project.
        position = _licence_end(manuscript, end.end())
        yield (end.start(), position), "Project Gutenberg licence"


def _licence_end(manuscript: Manuscript, offset: int) -> int:
    """A licence names the project often, so text that goes on without doing so is the user's."""
    while mention := _NAME.search(manuscript.text, offset, offset + _LONGEST_LICENCE_GAP):
        offset = mention.end()
    if len(manuscript.text) - offset < _LONGEST_LICENCE_TAIL:
        for word in _LEGAL_WORD.finditer(manuscript.text, offset):
            offset = word.end()
    index = manuscript.index_at(offset - 1)
    ends = [block.end for block in manuscript.blocks[index : index + 1]]
    return next((end for end in ends if end - offset < _LONGEST_LICENCE_TAIL), offset)


def _after_credits(manuscript: Manuscript, offset: int) -> int:
    index = bisect_left(manuscript.blocks, offset, key=lambda block: block.start)
    for block in manuscript.blocks[index : index + 1]:
        if block.end - block.start < 500 and _CREDIT.match(manuscript.text, block.start):
            return block.end
    return offset


def _field(name: str, header: str) -> str | None:
    match = re.search(rf"^{name}: *([^\r\n]{{1,300}})", header, re.M)
    return one_line(match[1]) if match else None
