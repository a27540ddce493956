"""What every reader produces: text cut into blocks, before chapters and speakers are known."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from declaim.core.script import Hint, Kind, Passage, Reading, Remark, Span
from declaim.documents.omissions import kind_of

FOUND_HEADING = 8
"""The level of a chapter's heading that no markup shows."""
MINOR_HEADING = 9
"""The level of a heading that never starts a chapter."""

SCENE_BREAK_SECONDS = 1.5
SEPARATOR = "\n\n"
"""What stands between the blocks of an extracted text."""


@dataclass(slots=True)
class Block:
    """A paragraph, heading, list item or table row."""

    start: int
    end: int
    place: str
    level: int = 0
    """1 for a top heading, 2 for the next, and so on; 0 for body text."""
    literal: bool = False
    """Whether "Name:" in it is certainly not a speaker, as in a table's row."""
    speaker: str | None = None
    opens_turn: bool = False
    """Whether a speaker's label stood before it."""
    pause_after: float | None = None
    speed: float = 1.0
    hints: tuple[Hint, ...] = ()
    """In the order of the text."""
    passages: tuple[Passage, ...] = ()
    clip: str | None = None

    def rest_after(self, seconds: float) -> None:
        self.pause_after = (self.pause_after or 0.0) + seconds

    def add_hints(self, hints: Iterable[Hint]) -> None:
        """Of hints that overlap, the one that starts first stays."""
        merged: list[Hint] = []
        for hint in sorted([*self.hints, *hints], key=lambda hint: hint.span[0]):
            if not merged or merged[-1].span[1] <= hint.span[0]:
                merged.append(hint)
        self.hints = tuple(merged)


@dataclass(slots=True)
class Manuscript:
    """A document's text as blocks, with what its reader found out about it."""

    text: str
    blocks: list[Block]
    keep: Collection[Kind] = ()
    """The kinds of text that the user wants spoken, though they are usually left out."""
    line_starts: Sequence[int] = ()
    """The offset of each line, if `text` is the file itself and was not taken out of markup."""
    omitted: list[Remark] = field(default_factory=list)
    problems: list[Remark] = field(default_factory=list)
    starts: list[tuple[int, str]] = field(default_factory=list)
    """The offset and title of each chapter, where the file lists them itself."""
    title: str | None = None
    author: str | None = None
    cover: bytes | None = None
    language: str = ""
    """The language tag that the file declares, which is often wrong."""

    def text_of(self, block: Block) -> str:
        return one_line(self.text[block.start : block.end])

    def place_of(self, offset: int) -> str:
        if self.line_starts:
            return f"line {bisect_right(self.line_starts, offset)}"
        index = bisect_right(self.blocks, offset, key=lambda block: block.start)
        return self.blocks[max(index - 1, 0)].place if self.blocks else ""

    def index_at(self, offset: int) -> int:
        """The index of the block that holds or follows an offset."""
        return bisect_right(self.blocks, offset, key=lambda block: block.end)

    def listed_chapters(self) -> dict[int, str]:
        """The title of each chapter that the file lists, by the index of its first block."""
        starts = sorted(self.starts, key=lambda start: start[0])
        titles = {self.index_at(offset): title for offset, title in starts}
        return {index: title for index, title in titles.items() if index < len(self.blocks)}

    def part(self, block: Block, start: int, end: int) -> list[Block]:
        """The stretch of a block between two offsets, trimmed; nothing if it is blank."""
        start, end = trim(self.text, max(start, block.start), min(end, block.end))
        if start >= end:
            return []
        pause = block.pause_after if end == block.end else None
        first = bisect_left(block.hints, start, key=lambda hint: hint.span[0])
        last = bisect_right(block.hints, end, key=lambda hint: hint.span[1])
        passages = tuple(x for x in block.passages if start < x.span[1] and x.span[0] < end)
        part = replace(block, hints=block.hints[first:last], passages=passages)
        part.start, part.end, part.pause_after = start, end, pause
        return [part]

    def _record(self, span: Span, reason: str) -> bool:
        """List a span as left out, and return True. Return False if the user keeps its kind."""
        if (kind := kind_of(reason)) in self.keep:
            return False
        if text := one_line(self.text[slice(*span)]).strip("*_: "):
            self.omitted.append(Remark(text, reason, span, self.place_of(span[0]), kind))
        return True

    def omit(self, cuts: Iterable[tuple[Span, str]]) -> None:
        """Take spans out of the blocks, unless they are kept. They are in order, and apart."""
        spans = [span for span, reason in cuts if self._record(span, reason)][::-1]
        kept = []
        for block in self.blocks:
            start = block.start
            while spans and spans[-1][0] < block.end:
                kept += self.part(block, start, spans[-1][0])
                start = max(start, spans[-1][1])
                if start > block.end:
                    break
                spans.pop()
            kept += [block] if start == block.start else self.part(block, start, block.end)
        self.blocks = kept

    def silence(self, block: Block, spans: Iterable[Span], reason: str) -> None:
        """Leave out spans of one block, unless they are kept, and keep its sentences whole."""
        left_out = [span for span in spans if self._record(span, reason)]
        block.add_hints(Hint(span, Reading.SILENT) for span in left_out)


class Writer:
    """Collects the extracted text of a format that has markup."""

    def __init__(self, keep: Collection[Kind] = ()) -> None:
        self.manuscript = Manuscript("", [], keep)
        self.offset = 0
        """Where the next block will start."""
        self._texts: list[str] = []

    def add(self, text: str, place: str, *, level: int = 0, literal: bool = False) -> Block:
        block = Block(self.offset, self.offset + len(text), place, level, literal)
        self.manuscript.blocks.append(block)
        self._texts.append(text)
        self.offset = block.end + len(SEPARATOR)
        return block

    def omit(self, text: str, reason: str, place: str, *, after: int = 0) -> bool:
        """List text as left out, and return True.

        Return False if the user keeps its kind: the reader then writes it like any other text.
        `after` counts the characters that stand before it in the block that is added next.
        """
        if (kind := kind_of(reason)) in self.manuscript.keep:
            return False
        if text := one_line(text):
            span = (self.offset + after,) * 2
            self.manuscript.omitted.append(Remark(text, reason, span, place, kind))
        return True

    def report(self, text: str, reason: str, place: str, *, after: int = 0) -> None:
        """List content that cannot be spoken, which makes the narration incomplete."""
        span = (self.offset + after,) * 2
        self.manuscript.problems.append(Remark(one_line(text), reason, span, place))

    def break_scene(self) -> None:
        if self.manuscript.blocks and not self.manuscript.blocks[-1].level:
            self.manuscript.blocks[-1].pause_after = SCENE_BREAK_SECONDS

    def finish(self) -> Manuscript:
        self.manuscript.text = SEPARATOR.join(self._texts)
        return self.manuscript


def one_line(text: str) -> str:
    return " ".join(text.split())


def trim(text: str, start: int, end: int) -> Span:
    """Narrow a span to leave out the white space at its ends."""
    while start < end and text[start].isspace():
        start += 1
    while end > start and text[end - 1].isspace():
        end -= 1
    return start, end
