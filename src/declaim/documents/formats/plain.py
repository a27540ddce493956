"""Plain text: hard-wrapped, one paragraph a line, or all on one line."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from declaim.core.script import Hint, Kind, Reading
from declaim.documents.manuscript import SCENE_BREAK_SECONDS, Block, Manuscript, one_line, trim
from declaim.documents.structure import shapes

_LINE_END = re.compile(r"\r\r\n|\r\n|[\r\n\u2029]|\Z")
_HASHES = re.compile(r"(#{1,6}) +(?=[A-Z])")
_QUOTED = re.compile(r"^>[> ]*+[^\W\d].*\n>[> ]*+(?:[^\W\d]|\s)", re.M)
"""Two lines that an e-mail quotes."""
_QUOTE_MARKS = re.compile(r"^>[> ]*+(?![=\d$£€.])", re.M)
_WIDEST_WRAP = 135
_SHORT_SHARE = 0.65
"""A wrapped line that fills less of the width than this was ended on purpose."""


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    start: int
    indent: int
    number: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class _Layout:
    wrapped: bool
    width: int


def read_plain(text: str, keep: Collection[Kind] = ()) -> Manuscript:
    """Find the paragraphs of a text, which is kept as it is so that spans index it."""
    is_email = bool(_QUOTED.search(text))
    lines = list(_lines(text, is_email))
    layout = _measure(lines)
    blocks: list[Block] = []
    first = previous = None
    for line in lines:
        if not line.text:
            first = None
        elif shapes.RULE.fullmatch(line.text):
            _apply_rule(blocks, line, above=first if first is previous else None)
            first = None
        elif hashes := _HASHES.match(line.text):
            start = line.start + hashes.end()
            blocks.append(Block(start, line.end, f"line {line.number}", level=len(hashes[1])))
            first = None
        elif first and previous and not _starts_paragraph(first, previous, line, layout):
            blocks[-1].end = line.end
        else:
            start = line.start + len(shapes.bullet_of(line.text))
            blocks.append(Block(start, line.end, f"line {line.number}"))
            first = line
        previous = line
    for block in blocks if is_email else ():
        marks = _QUOTE_MARKS.finditer(text, block.start, block.end)
        block.add_hints(Hint(mark.span(), Reading.SILENT) for mark in marks)
    return Manuscript(text, blocks, keep, [line.start - line.indent for line in lines])


def _lines(text: str, is_email: bool) -> Iterator[_Line]:
    position = 0
    for number, line_end in enumerate(_LINE_END.finditer(text), 1):
        start, end = trim(text, position, line_end.start())
        if is_email and (marks := _QUOTE_MARKS.match(text, start, end)):
            start = marks.end()
        yield _Line(text[start:end], start, start - position, number)
        position = line_end.end()


def _measure(lines: list[_Line]) -> _Layout:
    joints = [(a, b) for a, b in pairwise(lines) if a.text and b.text]
    widths = sorted(line.indent + len(line.text) for line in lines if line.text)
    width = widths[len(widths) * 9 // 10] if widths else 0
    mid_sentence = sum(after.text[0].islower() for _, after in joints)
    return _Layout(mid_sentence > len(joints) / 5, width)


def _apply_rule(blocks: list[Block], rule: _Line, above: _Line | None) -> None:
    """A row of signs underlines the one line above it, or else breaks the scene."""
    if above and set(rule.text) in ({"="}, {"-"}) and abs(len(above.text) - len(rule.text)) <= 3:
        blocks[-1].level = 1 if rule.text[0] == "=" else 2
    elif blocks:
        blocks[-1].pause_after = SCENE_BREAK_SECONDS


def _starts_paragraph(first: _Line, line: _Line, following: _Line, layout: _Layout) -> bool:
    """Whether a new paragraph starts between two adjacent lines. `first` began this one."""
    closed = shapes.ends_sentence(line.text) and not shapes.ends_in_abbreviation(line.text)
    is_titled = line is first and _is_heading(line.text)
    if shapes.starts_item(following.text) and (
        closed or is_titled or line.text[-1] == ":" or shapes.starts_item(first.text)
    ):
        return True
    if shapes.BULLET.match(following.text) and not layout.wrapped:
        return True
    if not shapes.starts_sentence(following.text) or shapes.breaks_off(line.text):
        return False
    is_short = not layout.wrapped or line.indent + len(line.text) < _SHORT_SHARE * layout.width
    if closed:
        return is_short or following.indent > line.indent or _is_heading(following.text)
    if is_titled:
        return is_short or _is_heading(following.text) or not following.text.isupper()
    if shapes.ends_in_abbreviation(line.text):
        return _is_heading(following.text)
    if line is first and shapes.is_title(line.text):
        return is_short
    return not layout.wrapped and (layout.width > _WIDEST_WRAP or _is_heading(following.text))


def _is_heading(text: str) -> bool:
    """A bare number is left out: wrapping strands one on a line often enough."""
    heading = shapes.parse_heading(one_line(text[: 4 * shapes.MAX_HEADING_LENGTH]))
    return bool(heading and (heading.label or heading.title))
