"""PDF with a text layer: its lines are joined into paragraphs again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from declaim.core.script import Kind
from declaim.documents.formats.html_roles import FOOTNOTE_MARK
from declaim.documents.formats.pdf_margins import omit_margins
from declaim.documents.formats.pdf_pages import Bookmark, Line, Page, extract
from declaim.documents.manuscript import MINOR_HEADING, Block, Manuscript, Writer
from declaim.documents.structure import shapes
from declaim.errors import DocumentError
from declaim.languages.en.pronunciation import is_known
from declaim.languages.en.pronunciation.dictionary import look_up

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"([^\W\d_]+)[-‐\xad]$")
_UNMAPPED = re.compile(r"[\x00-\x1f\ue000-\uf8ff\ufffd]")
_LEADER = re.compile(r"\. ?\. ?\. ?\. ?(?:\d+|[ivxl]+)$")
_FILE_NAME = re.compile(r"untitled|unspecified|anonymous|^Microsoft Word - |\.[a-z]{3,4}$", re.I)
_LONGEST_AFFIX = 3
_HEADING_SIZE = 1.12
_MAX_HEADING_LENGTH = 200


def read_pdf(data: bytes, writer: Writer) -> Manuscript:
    pdf = extract(data)
    lines = [line for page in pdf.pages for line in page.lines]
    body_size = _body_size(lines)
    pitch = _pitch(lines, body_size)
    omit_margins(pdf.pages, body_size, pitch, writer)
    _check_text_layer(pdf.pages, writer)
    lines = [line for page in pdf.pages for line in page.lines if line.text]
    paragraphs = list(_Layout(lines, pitch).paragraphs())
    _write(paragraphs, body_size, writer)
    manuscript = writer.finish()
    manuscript.starts = list(_chapter_starts(manuscript, pdf.bookmarks))
    manuscript.title, manuscript.author = (
        None if not text or _FILE_NAME.search(text) else text for text in (pdf.title, pdf.author)
    )
    return manuscript


def _body_size(lines: list[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10)


def _pitch(lines: list[Line], body_size: float) -> float:
    """The usual distance between two lines of one sentence."""
    gaps = Counter(
        round(above.baseline - below.baseline)
        for above, below in pairwise(lines)
        if above.size == below.size == body_size
        and 0 < above.baseline - below.baseline < 3 * body_size
        and not shapes.ends_sentence(above.text)
    )
    return max(gaps, key=gaps.__getitem__, default=1.25 * body_size)


def _check_text_layer(pages: list[Page], writer: Writer) -> None:
    scans = [page for page in pages if page.has_picture and not page.lines]
    written = [page for page in pages if page.lines]
    if len(scans) > len(written) or not written:
        first = scans[0].number if scans else 1
        raise DocumentError(
            f"page {first}: there is no text layer, as in a scanned PDF; add one with an OCR"
            " program such as OCRmyPDF"
        )
    for page in scans:
        writer.omit("A picture", Kind.FIGURES, "page with no text layer", f"page {page.number}")
    for page in written:
        text = "".join(line.text for line in page.lines)
        if len(text) > 100 and len(_UNMAPPED.findall(text)) > len(text) / 2:
            raise DocumentError(
                f"page {page.number}: the fonts do not say which letters they draw; make a new"
                " text layer with an OCR program such as OCRmyPDF"
            )


class _Layout:
    def __init__(self, lines: list[Line], pitch: float) -> None:
        self._lines = lines
        self._pitch = pitch

    def paragraphs(self) -> Iterator[list[Line]]:
        start = 0
        for index in range(1, len(self._lines)):
            if self._parts(self._lines[start], index):
                yield self._lines[start:index]
                start = index
        if self._lines:
            yield self._lines[start:]

    def _parts(self, first: Line, index: int) -> bool:
        """Whether the line at `index` starts a paragraph. `first` began the one before."""
        above, line = self._lines[index - 1], self._lines[index]
        closed = shapes.ends_sentence(above.text) or above.text.endswith(":")
        runs_on = not closed and line.text[0].islower()
        if _LEADER.search(above.text[-20:]):
            return True
        if shapes.starts_item(line.text) and (
            closed or shapes.starts_item(first.text) or not line.text[0].isascii()
        ):
            return True
        if abs(line.size - above.size) > 0.1 * line.size or above.bold != line.bold:
            return not runs_on or max(line.size, above.size) > 1.3 * min(line.size, above.size)
        gap = above.baseline - line.baseline
        in_column = line.page == above.page and gap > 0
        if runs_on:
            return False
        if in_column and gap > max(1.25 * self._pitch, 1.45 * line.size):
            return True
        if not in_column or self._is_short(index - 1):
            is_open = shapes.breaks_off(above.text) or shapes.ends_in_abbreviation(above.text)
            return not is_open and (closed or self._is_title(first, above))
        return closed and self._is_indented(index)

    def _is_title(self, first: Line, line: Line) -> bool:
        is_named = shapes.is_title(line.text) or shapes.parse_heading(line.text)
        return (line is first and bool(is_named)) or shapes.starts_item(first.text)

    def _is_short(self, index: int) -> bool:
        """Whether the next line's first word would have fitted on this one."""
        line, following = self._lines[index], self._lines[index + 1]
        word = (len(following.text.split()[0]) + 3) * 0.55 * line.size
        return line.right + word < max(other.right for other in self._column(index))

    def _is_indented(self, index: int) -> bool:
        line = self._lines[index]
        neighbours = [x for x in self._lines[index - 1 : index + 2] if x.page == line.page]
        lefts = [x.left for x in neighbours if x is not line and x.right > line.left]
        return bool(lefts) and line.left > min(lefts) + 0.7 * line.size

    def _column(self, index: int) -> list[Line]:
        line = self._lines[index]
        near = self._lines[max(index - 6, 0) : index + 7]
        return [line, *(x for x in near if x.page == line.page and x.left < line.right)]


def _write(paragraphs: list[list[Line]], body_size: float, writer: Writer) -> None:
    words = {word for x in paragraphs for line in x for word in _WORD.findall(line.text.lower())}
    sizes = {round(lines[0].size) for lines in paragraphs if _is_large(lines, body_size)}
    levels = {size: min(n, 6) for n, size in enumerate(sorted(sizes, reverse=True), 1)}
    for lines in paragraphs:
        for line in lines:
            for mark in line.marks:
                writer.omit(mark, Kind.NOTES, FOOTNOTE_MARK, f"page {line.page}")
        text = _join(lines, words)
        if shapes.RULE.fullmatch(text):
            writer.break_scene()
            continue
        level = levels[round(lines[0].size)] if _is_large(lines, body_size) else 0
        if len(lines) == 1 and lines[0].bold and not shapes.ends_sentence(text):
            level = level or MINOR_HEADING
        bullet = shapes.BULLET.match(text)
        writer.add(text[bullet.end() if bullet else 0 :], f"page {lines[0].page}", level=level)


def _is_large(lines: list[Line], body_size: float) -> bool:
    length = sum(len(line.text) for line in lines)
    return lines[0].size > _HEADING_SIZE * body_size and length <= _MAX_HEADING_LENGTH


def _join(lines: list[Line], words: set[str]) -> str:
    pieces = []
    for line, following in pairwise(lines):
        broken, rest = _BROKEN_WORD.search(line.text[-40:]), _WORD.match(following.text)
        if broken and rest:
            keeps = line.text[-1] != "\xad" and _is_compound(broken[1], rest[0], words)
            pieces.append(line.text if keeps else line.text[:-1])
        else:
            pieces.append(line.text + "\n")
    return "".join([*pieces, lines[-1].text])


def _is_compound(head: str, tail: str, words: set[str]) -> bool:
    """Whether a hyphen at the end of a line is the word's own, as in "well-worn"."""
    if tail[0].isupper() and not head.isupper():
        return True
    head, tail = head.lower(), tail.lower().partition("-")[0]
    if head + tail in words:
        return False
    if f"{head}-{tail}" in words:
        return True
    if look_up(head + tail) or not (is_known(head) and is_known(tail)):
        return False
    return min(len(head), len(tail)) > _LONGEST_AFFIX or not is_known(head + tail)


def _chapter_starts(manuscript: Manuscript, bookmarks: list[Bookmark]) -> Iterator[tuple[int, str]]:
    """Each chapter's bookmark, at the heading that it names or else at the top of its page."""
    counts = Counter(x.depth for x in bookmarks if not _is_division(x.title))
    deepest = min((depth for depth, count in counts.items() if count > 1), default=-1)
    by_page: dict[str, list[Block]] = defaultdict(list)
    for block in manuscript.blocks:
        by_page[block.place].append(block)
    for bookmark in bookmarks:
        blocks = by_page[f"page {bookmark.page}"]
        if bookmark.depth <= deepest and blocks and bookmark.title:
            named = (
                n for n, x in enumerate(blocks) if _names(bookmark.title, manuscript.text_of(x))
            )
            index = next(named, 0)
            while index and blocks[index - 1].level:
                index -= 1
            yield blocks[index].start, bookmark.title


def _is_division(title: str) -> bool:
    heading = shapes.parse_heading(title)
    return bool(heading and heading.label in shapes.DIVISIONS)


def _names(title: str, text: str) -> bool:
    wanted, found = ("".join(_WORD.findall(x[:300].casefold())) for x in (title, text))
    return bool(found) and len(text) <= _MAX_HEADING_LENGTH and found.endswith(wanted)
