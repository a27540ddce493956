"""A PDF's text layer as lines with their places and sizes. Only this file calls PDFium."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from declaim.core.inputs import MAX_TEXT_BYTES, MEGABYTE
from declaim.documents.formats.notes import read_raised
from declaim.documents.limits import MAX_PAGES
from declaim.documents.manuscript import one_line
from declaim.errors import DocumentError

_PDFIUM = threading.Lock()
"""PDFium may be used by one thread at a time."""

_LINE_END_HYPHEN = "\x02"
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
_MAYBE_RAISED = re.compile(r"\d{1,3}(?:,\d{1,3}){0,9}|[*†‡]+")
_RAISED_SIZE = 0.85
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


@dataclass(slots=True, eq=False)
class Line:
    """Lengths are in points, from the bottom left of the page."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    marks: list[str] = field(default_factory=list)
    """Footnote marks, which are taken out of the text."""
    opens_note: bool = False


@dataclass(slots=True)
class Page:
    number: int
    height: float
    lines: list[Line]
    has_picture: bool


@dataclass(frozen=True, slots=True)
class Bookmark:
    title: str
    depth: int
    page: int


@dataclass(frozen=True, slots=True)
class Pdf:
    pages: list[Page]
    bookmarks: list[Bookmark]
    title: str
    author: str


def extract(data: bytes) -> Pdf:
    with _PDFIUM, closing(_open(data)) as document:
        if len(document) > MAX_PAGES:
            raise DocumentError(f"the PDF has more than {MAX_PAGES} pages; split it into parts")
        title, author = (one_line(document.get_metadata_value(key)) for key in ("Title", "Author"))
        return Pdf(list(_pages(document)), list(_bookmarks(document)), title, author)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise DocumentError("the PDF is encrypted; save a copy without a password") from error
        raise DocumentError("the PDF is broken or cut short; download or save it again") from error


def _bookmarks(document: pdfium.PdfDocument) -> Iterator[Bookmark]:
    for bookmark in document.get_toc():
        destination = bookmark.get_dest()
        if destination and (index := destination.get_index()) is not None:
            yield Bookmark(one_line(bookmark.get_title()), bookmark.level, index + 1)


def _pages(document: pdfium.PdfDocument) -> Iterator[Page]:
    allowance = MAX_TEXT_BYTES
    for number in range(1, len(document) + 1):
        try:
            with closing(document[number - 1]) as page, closing(page.get_textpage()) as layer:
                allowance -= layer.count_chars()
                if allowance < 0:
                    raise DocumentError(
                        f"page {number}: the PDF holds more than {MAX_TEXT_BYTES // MEGABYTE} MB"
                        " of text; split it into parts"
                    )
                lines = list(_TextLayer(layer.raw, number).lines())
                pictures = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]) if len(lines) < 5 else ()
                yield Page(number, page.get_height(), lines, any(True for _ in pictures))
        except pdfium.PdfiumError as error:
            raise DocumentError(f"page {number} is broken; download or save it again") from error


class _TextLayer:
    def __init__(self, handle: object, page: int) -> None:
        self._handle = handle
        self._page = page
        count = raw.FPDFText_CountChars(handle)
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
        self._text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)

    def lines(self) -> Iterator[Line]:
        """PDFium also ends a line at raised text, so pieces side by side are joined again."""
        start = end = 0
        for piece in _LINE.finditer(self._text):
            if end and not self._continues(start, end - 1, piece.start()):
                yield self._line(start, end)
                end = 0
            start = start if end else piece.start()
            end = piece.start() + len(piece[0].rstrip())
        if end:
            yield self._line(start, end)

    def _continues(self, first: int, last: int, following: int) -> bool:
        (last_x, last_y), (x, y) = self._origin(last), self._origin(following)
        size = max(self._size(first), self._size(following))
        level = abs(y - last_y) < 0.6 * min(size, 1.6 * self._size(following))
        return level and 0 <= x - last_x < 3 * size and self._text[last] != _LINE_END_HYPHEN

    def _line(self, start: int, end: int) -> Line:
        samples = [self._solid(start + (end - 1 - start) * n // 4) for n in range(5)]
        typical = sorted(samples, key=self._size)[2 if end - start > 4 else 4]
        size = self._size(typical)
        line = Line(
            text="",
            page=self._page,
            left=self._origin(start)[0],
            right=self._origin(end - 1)[0] + size / 2,
            baseline=self._origin(typical)[1],
            size=round(size, 1),
            bold=all(map(self._is_bold, samples)),
        )
        self._fill(line, start, end)
        return line

    def _fill(self, line: Line, start: int, end: int) -> None:
        text, position = "", start
        for match in _MAYBE_RAISED.finditer(self._text, start, end):
            first = next((n for n in range(*match.span()) if self._is_raised(n, line)), None)
            if first is not None:
                text += self._text[position:first].rstrip("\r\n")
                mark, position = self._text[first : match.end()], match.end()
                line.opens_note |= first == start
                written = read_raised(text, mark)
                line.marks += [mark] * (written is None)
                text += written or ""
        text = (text + self._text[position:end]).replace(_LINE_END_HYPHEN, "-")
        paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        line.text = one_line(re.sub(r"\r\n(?=[.,;:)])", "", paired).translate(_LIGATURES))

    def _is_raised(self, index: int, line: Line) -> bool:
        is_small = self._size(index) < _RAISED_SIZE * line.size
        return is_small and self._origin(index)[1] > line.baseline + 0.15 * line.size

    def _solid(self, index: int) -> int:
        """The nearest character that is no space, since PDFium invents spaces without a font."""
        while self._text[index].isspace():
            index -= 1
        return index

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        return x.value, y.value

    def _size(self, index: int) -> float:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        size: float = raw.FPDFText_GetFontSize(self._handle, index)
        return abs(size) * math.hypot(matrix.c, matrix.d)

    def _is_bold(self, index: int) -> bool:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
        return bool(re.search(rb"bold|black|cmbx|sfbx|-medi", name.value, re.I))
