"""What is printed on a PDF's page. Lengths are in points, from the bottom left."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from declaim.documents.structure.shapes import ends_sentence

UNKNOWN = "\ufffd"
"""Stands for a glyph whose font does not say which character it draws."""


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def overlap(self, other: "Box") -> float:
        """The width that two boxes share; negative if they are side by side."""
        return min(self.right, other.right) - max(self.left, other.left)

    def touches(self, other: "Box", margin: float = 0) -> bool:
        is_level = self.bottom - margin < other.top and other.bottom - margin < self.top
        return is_level and self.overlap(other) > -margin


def enclose(boxes: list[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


class Font(NamedTuple):
    family: str
    size: float
    bold: bool
    italic: bool
    math: bool
    monospaced: bool


@dataclass(slots=True)
class Fragment:
    """Text in one font on one baseline. It starts with a space if one stands before it."""

    text: str
    left: float
    right: float
    baseline: float
    font: Font
    upright: bool = True
    """False if it is turned against the rest of the page. Only its origin is known then."""


@dataclass(slots=True, eq=False)
class Line:
    """Fragments side by side, with the font and the baseline of most of them."""

    fragments: list[Fragment]
    page: int
    text: str
    font: Font
    baseline: float
    box: Box

    def is_raised(self, part: Fragment) -> bool:
        least = 0.15 if part.font.size < 0.9 * self.font.size else 0.25
        return part.baseline - self.baseline > least * self.font.size

    def is_lowered(self, part: Fragment) -> bool:
        least = 0.07 if part.font.size < 0.9 * self.font.size else 0.15
        return self.baseline - part.baseline > least * self.font.size


@dataclass(slots=True)
class Page:
    number: int
    width: float
    height: float
    lines: list[Line]
    drawings: list[Box] = field(default_factory=list)
    """Where paths and pictures are. They are looked for only where a figure or a scan may be."""
    has_picture: bool = False


@dataclass(frozen=True, slots=True)
class Bookmark:
    title: str
    depth: int
    page: int


@dataclass(frozen=True, slots=True)
class BodyType:
    """The type of the running text, against which all other text is judged."""

    font: Font
    leading: float
    """The usual distance between two lines of one sentence."""

    def is_small(self, line: Line) -> bool:
        return line.font.size < 0.95 * self.font.size

    def is_large(self, line: Line) -> bool:
        return line.font.size > 1.07 * self.font.size

    def is_type_of(self, line: Line) -> bool:
        is_same_size = abs(line.font.size - self.font.size) < 0.04 * self.font.size
        return is_same_size and line.font.family == self.font.family and not self.stands_out(line)

    def stands_out(self, line: Line) -> bool:
        """Whether a line is set as a heading might be."""
        return self.is_large(line) or (line.font.bold and not self.font.bold)

    def is_apart(self, above: Line, below: Line) -> bool:
        """Whether more space than usual parts two lines."""
        size = below.font.size
        usual = self.leading * min(size / self.font.size, 1) if self.font.size else 0
        return above.baseline - below.baseline > max(1.25 * usual, 1.45 * size)


def measure_body(lines: list[Line]) -> BodyType:
    """Take the commonest font, among those of the commonest size."""
    sizes: Counter[float] = Counter()
    fonts: Counter[Font] = Counter()
    for line in lines:
        sizes[line.font.size] += len(line.text)
        fonts[line.font] += len(line.text)
    font = max(fonts, key=lambda font: (sizes[font.size], fonts[font]))
    gaps = Counter(
        round(above.baseline - below.baseline)
        for above, below in pairwise(lines)
        if above.font.size == below.font.size == font.size
        and 0 < above.baseline - below.baseline < 3 * font.size
        and not ends_sentence(above.text)
    )
    return BodyType(font, max(gaps, key=gaps.__getitem__, default=1.25 * font.size))
