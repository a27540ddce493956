"""Reading a PDF's text, drawings and bookmarks. Only this file calls PDFium."""

import ctypes
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from unicodedata import normalize

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from declaim.core.inputs import MAX_TEXT_BYTES, MEGABYTE
from declaim.documents.formats.pdf.figures import may_have_figure
from declaim.documents.formats.pdf.lines import find_lines
from declaim.documents.formats.pdf.page import UNKNOWN, Bookmark, Box, Font, Fragment, Page
from declaim.documents.formats.symbol_fonts import decode
from declaim.documents.manuscript import one_line
from declaim.errors import DocumentError

_PDFIUM = threading.Lock()
"""PDFium may be used by one thread at a time."""

_MAX_PAGES = 20_000
_LINE_END_HYPHEN = "\x02"
_WORD = re.compile(r"(?:[^\s\x02]|[\x0b\x0c\x1c-\x1f])+\x02?|\x02")
_ACCENTS = dict(zip("´`¨¸ˇ˜ˆ", "\u0301\u0300\u0308\u0327\u030c\u0303\u0302", strict=True))
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_JOINED = "\ufdd0"
"""Keeps the place of an accent that has joined its letter."""
_LONGEST_LINE = 150
_PLAIN_WORD = re.compile(r"[A-Za-z]+")
_BOLD = re.compile(r"bold|black|heavy|demi|cmbx|cmb\d|sfbx|-medi(?!um)|T[BZ]I?$", re.I)
_ITALIC = re.compile(r"ital|obli|cmti|cmsl|sfti|-it$|TI$", re.I)
_MATH = re.compile(r"math|(?:cm|tx|px|mt|lm)b?(?:mi|sy|ex)|ms[ab]m|eu[fs]m|rsfs", re.I)
_MONOSPACED = re.compile(
    r"mon[ol](?!type)|courier|(?:cm|sf|tx)(?:sl|i)?tt|consol|menlo|typewriter", re.I
)
_FAMILY = re.compile(r"(?:[A-Z]{6}\+)?(CMMI|CMSY|CM|SF|\w+?(?=PS|MT|Bold|Italic|\d|\b))")
_TEX_SYMBOLS = {"`": "ℓ", "\x0f": "ε", "0": "′", "h": "⟨", "i": "⟩", "k": "‖", "~": ""}
"""Glyphs of TeX's math fonts that PDFium cannot name. The last is the arrow over a vector."""
_BULLET_SIZE = 8
_TEX_LIGATURES = [*enumerate(("ff", "fi", "fl", "ffi", "ffl"))]
_CHARACTERS = {
    **dict.fromkeys(range(0x20), UNKNOWN),
    # TeX's bitmap fonts name no glyphs, and have their ligatures in place of control codes.
    **{first + n: letters for first in (0x0B, 0x1B, 0xFB00) for n, letters in _TEX_LIGATURES},
    ord(_LINE_END_HYPHEN): "-",
    ord(_JOINED): "",
}


@dataclass(frozen=True, slots=True)
class Pdf:
    pages: list[Page]
    bookmarks: list[Bookmark]
    title: str
    author: str


def extract(data: bytes) -> Pdf:
    with _PDFIUM, closing(_open(data)) as document:
        if len(document) > _MAX_PAGES:
            raise DocumentError(f"the PDF has more than {_MAX_PAGES} pages; split it into parts")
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
                yield _PageReader(page, layer.raw).read(number)
        except pdfium.PdfiumError as error:
            raise DocumentError(f"page {number} is broken; download or save it again") from error


@lru_cache(maxsize=1024)
def _font(name: str, size: float) -> Font:
    family = match[1] if (match := _FAMILY.match(name)) else ""
    return Font(family, size, *(bool(x.search(name)) for x in (_BOLD, _ITALIC, _MATH, _MONOSPACED)))


class _PageReader:
    """Measures a page as it is held to read most of its text. Directions are complex numbers."""

    def __init__(self, page: pdfium.PdfPage, layer: object) -> None:
        self._page = page
        self._layer = layer
        codes = (raw.FPDFText_GetUnicode(layer, n) for n in range(raw.FPDFText_CountChars(layer)))
        self._text = "".join(chr(code) if 0 < code < 0x110000 else UNKNOWN for code in codes)
        self._place_accents()
        self._settings: dict[bytes, object] = {}
        self._words = [word.span() for word in _WORD.finditer(self._text)]
        directions = Counter(
            self._style(start)[1] for start, _ in self._words[:: len(self._words) // 20 + 1]
        )
        self._direction = max(directions, key=directions.__getitem__, default=1)
        self._sheet = self._turn(*page.get_bbox())

    def read(self, number: int) -> Page:
        _, _, width, height = self._place(*self._page.get_bbox())
        page = Page(number, width, height, list(find_lines(self._fragments(), number)))
        if len(page.lines) < 5 or may_have_figure(page.lines):
            self._add_drawings(page, None, pdfium.PdfMatrix())
        return page

    def _place_accents(self) -> None:
        """Join each accent to the letter under it. PDFium may list it at the end of the line."""
        text, (accent, letter) = list(self._text), (raw.FS_RECTF(), raw.FS_RECTF())
        for at in (match.start() for match in _ACCENT.finditer(self._text)):
            raw.FPDFText_GetLooseCharBox(self._layer, at, accent)
            x, y = (accent.left + accent.right) / 2, (accent.bottom + accent.top) / 2
            for index in range(min(at + 1, len(text) - 1), max(at - _LONGEST_LINE, -1), -1):
                joined = normalize("NFC", text[index].replace("ı", "i") + _ACCENTS[text[at]])
                if len(joined) == 1 and joined.isalpha():
                    raw.FPDFText_GetLooseCharBox(self._layer, index, letter)
                    if letter.left < x < letter.right and letter.bottom < y < letter.top:
                        if not self._style(index)[0].math:
                            text[index], text[at] = joined, _JOINED
                        break
        self._text = "".join(text)

    def _fragments(self) -> Iterator[Fragment]:
        """Each word, in pieces where its font or its baseline changes."""
        x, y, bounds, last = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF(), None
        for start, end in self._words:
            space = " "
            for setting, first, stop in self._pieces(start, end):
                if setting != last:
                    last, (font, direction) = setting, self._style(first)
                raw.FPDFText_GetCharOrigin(self._layer, first, x, y)
                raw.FPDFText_GetLooseCharBox(self._layer, stop - 1, bounds)
                left, baseline, right, _ = self._place(x.value, y.value, x.value, y.value)
                if upright := direction == self._direction:
                    right = self._place(bounds.left, bounds.bottom, bounds.right, bounds.top).right
                if text := self._characters(first, stop, font):
                    yield Fragment(space + text, left, max(left, right), baseline, font, upright)
                    space = ""

    def _pieces(self, start: int, end: int) -> Iterator[tuple[object, int, int]]:
        """Each call to PDFium is slow, so a word of plain letters is measured only at its ends."""
        setting = self._setting(start)
        if _PLAIN_WORD.fullmatch(self._text, start, end) and setting == self._setting(end - 1):
            yield setting, start, end
            return
        for setting, group in groupby(range(start, end), self._setting):
            indices = list(group)
            yield setting, indices[0], indices[-1] + 1

    def _setting(self, index: int) -> object:
        """A value that is equal for characters in one font and size, on one baseline."""
        text = raw.FPDFText_GetTextObject(self._layer, index)
        if (address := bytes(text)) not in self._settings:
            matrix = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(text, matrix)
            font = bytes(raw.FPDFTextObj_GetFont(text))
            size = raw.FPDFText_GetFontSize(self._layer, index)
            self._settings[address] = font, size, matrix.d, matrix.f if matrix.a else matrix.e
        return self._settings[address]

    def _characters(self, start: int, end: int, font: Font) -> str:
        text = self._text[start:end]
        if font.math or font.family == "Symbol":
            # PDFium gives an unnamed glyph's code as its character: "$" for a slash, "1" for ")".
            known = _TEX_SYMBOLS if font.family in ("CMMI", "CMSY") else {}
            text = "".join(
                known.get(character, UNKNOWN)
                if raw.FPDFText_HasUnicodeMapError(self._layer, index)
                else character
                for index, character in enumerate(text, start)
            )
        if "\uf000" <= text < "\uf100":  # Word keeps the Symbol font's signs in a private range.
            text = decode(text, font.family)
        paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return paired.translate(_CHARACTERS)

    def _style(self, index: int) -> tuple[Font, complex]:
        """A character's font, and the direction of its writing to the nearest quarter turn."""
        matrix, buffer = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
        raw.FPDFText_GetMatrix(self._layer, index, matrix)
        raw.FPDFText_GetFontInfo(self._layer, index, buffer, len(buffer), None)
        size = raw.FPDFText_GetFontSize(self._layer, index)
        height = round(abs(size * complex(matrix.c, matrix.d)), 1)
        font = _font(buffer.value.decode("latin-1"), height)
        along = size * complex(matrix.a, matrix.b)
        return font, max((1, 1j, -1, -1j), key=lambda direction: (along / direction).real)

    def _turn(self, left: float, bottom: float, right: float, top: float) -> Box:
        a, b = complex(left, bottom) / self._direction, complex(right, top) / self._direction
        return Box(
            min(a.real, b.real), min(a.imag, b.imag), max(a.real, b.real), max(a.imag, b.imag)
        )

    def _place(self, *corners: float) -> Box:
        left, bottom, right, top = corners if self._direction == 1 else self._turn(*corners)
        x, y, _, _ = self._sheet
        return Box(left - x, bottom - y, right - x, top - y)

    def _add_drawings(self, page: Page, form: object, matrix: pdfium.PdfMatrix) -> None:
        """What covers half the page is a background, or a form that wraps the page's content."""
        for item in self._page.get_objects(max_depth=1, form=form):
            if item.type == raw.FPDF_PAGEOBJ_TEXT:
                continue
            box = self._place(*matrix.on_rect(*item.get_bounds()))
            is_large = box.width * box.height > page.width * page.height / 2
            page.has_picture |= item.type == raw.FPDF_PAGEOBJ_IMAGE
            if item.type == raw.FPDF_PAGEOBJ_FORM and (is_large or len(page.lines) < 5):
                self._add_drawings(page, item, item.get_matrix().multiply(matrix))
            elif not is_large and max(box.width, box.height) > _BULLET_SIZE:
                page.drawings.append(box)
