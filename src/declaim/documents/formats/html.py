"""HTML. EPUB, Markdown and DOCX are read through it too."""

import re
from collections.abc import Iterator

from declaim.core.script import Kind
from declaim.documents.formats.html_roles import (
    FOOTNOTE_MARK,
    KINDS,
    mark_surroundings,
    reason_to_omit,
)
from declaim.documents.formats.notes import read_raised
from declaim.documents.formats.plain import read_plain
from declaim.documents.formats.tables import read_rows
from declaim.documents.formats.tree import BLOCK_TAGS, HEADING_TAGS, Element, parse_html
from declaim.documents.manuscript import MINOR_HEADING, Manuscript, Writer, one_line
from declaim.documents.structure import shapes

_NOT_TEXT = frozenset("script style template title rp annotation annotation-xml".split())
_SPACES = re.compile(r"[ \t\n\r\f]+")
_BLANK_LINE = re.compile(r"\n\s*\n")
_MAX_PADDED_COLUMNS = 50


def read_html(text: str, writer: Writer) -> Manuscript:
    page = parse_html(text)
    mark_surroundings(page)
    PageReader(writer, "line").read(page)
    manuscript = writer.finish()
    meta = {tag.get("name") or tag.get("property"): tag for tag in page.find_all("meta")}
    title, root = page.find("title"), page.find("html")
    manuscript.title = (one_line(title.text()) if title else "") or None
    manuscript.author = (
        one_line(meta["author"].get("content")) if "author" in meta else ""
    ) or None
    manuscript.language = root.get("lang") if root else ""
    return manuscript


class PageReader:
    """Writes a tree's text as blocks. A place is `unit` and an element's `line`."""

    def __init__(self, writer: Writer, unit: str) -> None:
        self.anchors: dict[str, int] = {}
        """For each id in the page, the offset of the block that holds or follows it."""
        self._writer = writer
        self._unit = unit
        self._pieces: list[str] = []
        self._line = 0
        self._level = 0
        self._item_number = ""
        self._in_cell = False
        self._preformatted = False

    def read(self, page: Element) -> None:
        self._children(page)
        self._end_block()

    def _children(self, element: Element) -> None:
        for child in element.children:
            if isinstance(child, Element):
                self._element(child)
            elif child:
                self._pieces.append(child if self._preformatted else _SPACES.sub(" ", child))

    def _element(self, element: Element) -> None:
        if element.tag in _NOT_TEXT:
            return
        is_block = element.tag in BLOCK_TAGS
        if is_block:
            self._end_block()
            self._line = element.line
        self._note_anchor(element)
        reason = reason_to_omit(element, self._pieces[-1] if self._pieces else "")
        if reason and self._omit(element, reason):
            pass
        elif element.tag in HEADING_TAGS:
            self._heading(element)
        else:
            _SPECIAL.get(element.tag, PageReader._children)(self, element)
        if is_block:
            self._end_block()

    def _note_anchor(self, element: Element) -> None:
        if name := element.get("id") or element.get("name"):
            self.anchors.setdefault(name, self._writer.offset)

    def _omit(self, element: Element, reason: str) -> bool:
        for inner in element.find_all():
            self._note_anchor(inner)
        kind = KINDS.get(reason, Kind.FURNITURE)
        return self._writer.omit(element.text(), kind, reason, f"{self._unit} {element.line}")

    def _heading(self, element: Element) -> None:
        outer, self._level = self._level, int(element.tag[1])
        self._children(element)
        self._end_block()
        self._level = outer

    def _line_break(self, _: Element) -> None:
        self._pieces.append("\n")

    def _rule(self, _: Element) -> None:
        self._writer.break_scene()

    def _picture(self, element: Element) -> None:
        description = element.get("alt").strip()
        if len(description.lstrip("\"“‘'")) == 1:  # An ornamental first letter.
            self._pieces.append(description)
        else:
            self._writer.omit(description, Kind.CAPTIONS, "picture", f"{self._unit} {element.line}")

    def _quotation(self, element: Element) -> None:
        self._pieces.append("“")
        self._children(element)
        self._pieces.append("”")

    def _raised(self, element: Element) -> None:
        text = element.text()
        written = read_raised("".join(self._pieces[-3:]), text)
        links = [link.get("href") for link in element.find_all("a")]
        if written is None or any("#" in link for link in links):
            self._omit(element, FOOTNOTE_MARK)
        else:
            self._pieces.append(written)

    def _numbered_list(self, element: Element) -> None:
        number = _integer(element.get("start"), 1)
        for child in element.children:
            if isinstance(child, str):
                self._pieces.append(_SPACES.sub(" ", child))
                continue
            if child.tag == "li":
                number = _integer(child.get("value"), number)
                self._end_block()
                self._item_number = f"{number}. "
                number += 1
            self._element(child)
            self._item_number = ""

    def _preformatted_text(self, element: Element) -> None:
        outer, self._preformatted = self._preformatted, True
        self._children(element)
        self._end_block()
        self._preformatted = outer

    def _table(self, table: Element) -> None:
        rows = list(_rows(table))
        if self._in_cell or _is_layout(table, rows):
            self._children(table)
            return
        for caption in table.elements("caption"):
            self._element(caption)
        self._in_cell = True
        texts = self._cell_texts(rows)
        self._in_cell = False
        has_header = all(cell.tag == "th" or _is_bold(cell) for cell in rows[0])
        for row in read_rows(texts, has_header):
            if row:
                self._writer.add(row, f"{self._unit} {table.line}", literal=True)

    def _cell_texts(self, rows: list[list[Element]]) -> list[list[str]]:
        """Cells that span are padded, so that each column keeps its place."""
        texts = []
        covered_until: dict[int, int] = {}
        for number, cells in enumerate(rows):
            row: list[str] = []
            for cell in cells:
                while len(row) < _MAX_PADDED_COLUMNS and covered_until.get(len(row), 0) > number:
                    row.append("")
                covered_until[len(row)] = number + _integer(cell.get("rowspan"), 1)
                self._element(cell)
                row.append(one_line("".join(self._pieces)))
                row += [""] * (min(_integer(cell.get("colspan"), 1), _MAX_PADDED_COLUMNS) - 1)
                self._pieces.clear()
            texts.append(row)
        return texts

    def _end_block(self) -> None:
        if self._in_cell:
            self._pieces.append(" ")
            return
        text = "".join(self._pieces)
        self._pieces.clear()
        if self._preformatted:
            paragraphs = [text[block.start : block.end] for block in read_plain(text).blocks]
        else:
            paragraphs = _BLANK_LINE.split(text)
        is_first = True
        for paragraph in paragraphs:
            lines = [line for line in map(one_line, paragraph.split("\n")) if line]
            if lines:
                self._add(lines, self._level if is_first or not self._level else MINOR_HEADING)
                is_first = False

    def _add(self, lines: list[str], level: int) -> None:
        place = f"{self._unit} {self._line}"
        if level and len(lines) > 1 and shapes.parse_heading(lines[0]):
            self._writer.add(lines.pop(0), place, level=level)
            level = MINOR_HEADING
        text = "\n".join(lines)
        if shapes.RULE.fullmatch(text):
            self._writer.break_scene()
            return
        bullet = shapes.BULLET.match(text)
        text = self._item_number + text[bullet.end() if bullet else 0 :]
        self._writer.add(text, place, level=level, literal=bool(self._item_number))
        self._item_number = ""


_SPECIAL = {
    "br": PageReader._line_break,
    "hr": PageReader._rule,
    "img": PageReader._picture,
    "ol": PageReader._numbered_list,
    "pre": PageReader._preformatted_text,
    "q": PageReader._quotation,
    "sup": PageReader._raised,
    "table": PageReader._table,
}


def _rows(table: Element) -> Iterator[list[Element]]:
    for part in table.elements("tr", "thead", "tbody", "tfoot"):
        for row in [part] if part.tag == "tr" else part.elements("tr"):
            if cells := row.elements("td", "th"):
                yield cells


def _is_layout(table: Element, rows: list[list[Element]]) -> bool:
    """Whether a table only arranges the page, or has text that is in no cell."""
    if len(rows) < 2 or max(map(len, rows)) < 2 or table.get("role") == "presentation":
        return True
    if table.find("table", *HEADING_TAGS):
        return True
    cells = [cell for row in rows for cell in row]
    if any(len(cell.elements("p", "div")) > 3 for cell in cells):
        return True
    held = "".join(part.text() for part in [*table.elements("caption"), *cells])
    return len("".join(held.split())) != len("".join(table.text().split()))


def _is_bold(cell: Element) -> bool:
    bold = "".join(element.text() for element in cell.find_all("b", "strong"))
    return bold.split() == cell.text().split()


def _integer(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else default
