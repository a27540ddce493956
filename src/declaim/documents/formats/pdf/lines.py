"""Words to lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from declaim.documents.formats.pdf.page import UNKNOWN, Box, Font, Fragment, Line

CELL_GAP = 0.9
"""In ems: the least space between a table's cells. Words that are further apart stay apart."""


def find_lines(words: Iterable[Fragment], page: int) -> Iterator[Line]:
    """Join words in the order in which they are drawn, which nearly always follows the line."""
    fragments: list[Fragment] = []
    for word in words:
        if fragments:
            last, size = fragments[-1], word.font.size
            if abs(word.left - last.right) < 0.15 * size < abs(word.baseline - last.baseline):
                word.text = word.text.lstrip()  # PDFium ends a line at raised text.
        if fragments and _is_drop_capital(fragments, word):
            anchor = fragments[0] = replace(fragments[0], baseline=word.baseline, font=word.font)
            word.text = word.text.lstrip() if anchor.text[-1] not in "AIO" else word.text
        if fragments and not _continues(anchor, fragments[-1], word):
            yield make_line(fragments, page)
            fragments = []
        if not fragments or _outweighs(word, anchor):
            anchor = word
        if fragments and _extends(fragments[-1], word):
            fragments[-1].text += word.text
            fragments[-1].right = word.right
        else:
            fragments.append(word)
    if fragments:
        yield make_line(fragments, page)


def make_line(fragments: list[Fragment], page: int) -> Line:
    fonts: dict[Font, float] = defaultdict(float)
    baselines: dict[float, float] = defaultdict(float)
    sizes = (x.font.size for x in fragments if x.text[-1].isalnum() and not x.font.monospaced)
    largest = max(sizes, default=0)
    for part in fragments:
        # A long power must not outweigh its base, nor small capitals their initial.
        weight = len(part.text.strip()) * (1 if part.font.size >= 0.9 * largest else 0.2)
        fonts[part.font] += weight * (0.2 if part.font.math or part.font.monospaced else 1)
        baselines[round(part.baseline, 1)] += weight
    font, baseline = max(fonts, key=fonts.__getitem__), max(baselines, key=baselines.__getitem__)
    words = [x for x in fragments if not x.font.math and re.search("[A-Za-z]", x.text)]
    font = font._replace(bold=font.bold and all(x.font.bold for x in words[:1] + words[-1:]))
    left, right = min(part.left for part in fragments), max(part.right for part in fragments)
    box = Box(left, baseline - 0.2 * font.size, right, baseline + 0.7 * font.size)
    text = "".join(part.text for part in fragments).strip()
    return Line(fragments, page, text, font, baseline, box)


def cells_of(line: Line) -> list[list[Fragment]]:
    """A line's fragments, in groups that wide gaps part."""
    cells: list[list[Fragment]] = []
    for part in line.fragments:
        if not cells or part.left - cells[-1][-1].right > CELL_GAP * line.font.size:
            cells.append([])
        cells[-1].append(part)
    return cells


def _is_drop_capital(fragments: list[Fragment], word: Fragment) -> bool:
    first = fragments[0]
    is_initial = len(fragments) == 1 and len(first.text) <= 3 and first.text[-1].isupper()
    is_beside = first.left < word.left < first.right + 2 * word.font.size
    is_sunk = -1 < word.baseline - first.baseline < first.font.size
    return is_initial and is_beside and is_sunk and first.font.size > 1.8 * word.font.size


def _continues(anchor: Fragment, last: Fragment, word: Fragment) -> bool:
    """Whether a word is on the line whose baseline `anchor` shows. A fraction steps back."""
    if not (word.upright and last.upright):
        offset = min(abs(word.left - last.left), abs(word.baseline - last.baseline))
        return word.upright == last.upright and offset < 1
    size = max(anchor.font.size, word.font.size)
    offset, gap = abs(word.baseline - anchor.baseline) / size, (word.left - last.right) / size
    if word.text[-1] == UNKNOWN and word.font.math:
        return offset < 1.9 and -2 < gap < 1.5  # A large bracket or a wide accent.
    if word.font.math or last.font.math or word.font.size < 0.9 * size:
        return offset < 0.2 or (offset < 0.95 and -6 < gap < 1.5 and word.left > anchor.left - size)
    return offset < 0.6 and word.left > last.left - size


def _outweighs(word: Fragment, anchor: Fragment) -> bool:
    """Whether a word shows the line's baseline. Large symbols hang from above it."""
    return word.font.size >= 0.9 * anchor.font.size and word.text[-1].isalnum()


def _extends(last: Fragment, word: Fragment) -> bool:
    is_alike = word.font == last.font and abs(word.baseline - last.baseline) < 0.3
    return is_alike and word.left - last.right <= CELL_GAP * word.font.size
