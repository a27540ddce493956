"""The type of a PDF's running text, against which all other text is judged."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from declaim.documents.formats.pdf.page import Font, Line
from declaim.documents.structure.shapes import ends_sentence


@dataclass(frozen=True, slots=True)
class BodyType:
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
