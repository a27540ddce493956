"""DOCX, turned into the tree of an HTML page, with tracked changes accepted."""

import re
from collections.abc import Iterator

from declaim.core.script import Kind
from declaim.documents.formats.archive import Archive
from declaim.documents.formats.docx_styles import Numbering, Styles, integer, is_on, value
from declaim.documents.formats.html import PageReader
from declaim.documents.formats.html_roles import OMIT
from declaim.documents.formats.tree import Element
from declaim.documents.manuscript import Manuscript, Writer, one_line

_RELATIONSHIPS = "_rels/.rels"
DOCUMENT = "word/document.xml"

_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_CONTENTS_STYLE = re.compile(r"toc(?:\d|heading)")
_CODE_STYLES = ("sourcecode", "code", "htmlpreformatted")
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_NOTES["commentReference"] = "comment"
_NOT_TEXT = ("pPr", "rPr", "sdtPr", "tcPr", "sectPr", "Fallback", "moveFrom", "instrText")
_STOCK_TITLES = ("", "Word Document", "Untitled document")
_FURNITURE = [f"word/{kind}{n}.xml" for kind in ("header", "footer") for n in range(1, 10)]

_Node = Element | str


def read_docx(archive: Archive, writer: Writer) -> Manuscript:
    document = archive.parse(_main_part(archive))
    page = Element("body", children=list(_Converter(archive).blocks(document)))
    PageReader(writer, "paragraph").read(page)
    for name in _FURNITURE:
        writer.omit(_text(_part(archive, name)), Kind.FURNITURE, "running head or foot", name)
    manuscript = writer.finish()
    properties = _part(archive, "docProps/core.xml")
    title, author = (_property(properties, tag) for tag in ("title", "creator"))
    manuscript.title = None if title in _STOCK_TITLES else title
    manuscript.author = author or None
    return manuscript


def _main_part(archive: Archive) -> str:
    for relationship in _part(archive, _RELATIONSHIPS).elements():
        target = relationship.get("Target").lstrip("/")
        if relationship.get("Type").endswith("/officeDocument") and target.startswith("word/"):
            return target
    return DOCUMENT


def _part(archive: Archive, name: str) -> Element:
    return archive.parse(name) if name in archive else Element("")


def _property(properties: Element, tag: str) -> str:
    element = properties.find(tag)
    return one_line(element.text()) if element else ""


def _text(element: Element) -> str:
    parts = element.find_all("t", "delText", "p", "tab")
    return "".join(" " if part.tag in ("p", "tab") else part.text() for part in parts)


class _Converter:
    def __init__(self, archive: Archive) -> None:
        self._styles = Styles(_part(archive, "word/styles.xml"))
        self._numbering = Numbering(_part(archive, "word/numbering.xml"))
        self._notes = {
            (kind, note.get("id")): _text(note)
            for kind in _NOTES.values()
            for note in _part(archive, f"word/{kind}s.xml").elements(kind)
        }
        self._count = 0
        self._boxes: list[Element] = []

    def blocks(self, parent: Element) -> Iterator[Element]:
        for element in parent.elements():
            if element.tag == "p":
                yield self._paragraph(element)
                boxes, self._boxes = self._boxes, []
                for box in boxes:
                    yield from self.blocks(box)
            elif element.tag == "tbl":
                yield self._table(element)
            elif element.tag == "altChunk":
                yield self._omitted("An inserted file", "embedded document")
            elif value(element, "sdtPr", "docPartObj", "docPartGallery") == "Table of Contents":
                yield self._omitted(_text(element), "table of contents")
            elif element.tag not in _NOT_TEXT:
                yield from self.blocks(element)

    def _paragraph(self, paragraph: Element) -> Element:
        self._count += 1
        style = self._styles.names(paragraph)[0]
        if _CONTENTS_STYLE.fullmatch(style):
            return self._omitted(_text(paragraph), "table of contents")
        if style in _CODE_STYLES:
            return self._omitted(_text(paragraph), "code")
        children = list(self._inline(paragraph))
        level = self._styles.heading_level(paragraph)
        list_id = self._styles.setting(paragraph, "numPr", "numId") or ""
        depth = integer(self._styles.setting(paragraph, "numPr", "ilvl"))
        if label := self._numbering.next_label(list_id, depth):
            children.insert(0, f"{label}{'.' * label[-1].isalnum()} ")
        return Element(f"h{level}" if level else "p", {}, children, self._count)

    def _inline(self, parent: Element) -> Iterator[_Node]:
        for element in parent.elements():
            if element.tag == "t":
                yield element.text()
            elif element.tag in _CHARACTERS:
                yield _CHARACTERS[element.tag]
            elif element.tag in ("br", "cr"):
                yield Element("br")
            elif element.tag == "r":
                yield from self._run(element)
            elif element.tag == "del":
                yield self._omitted(_text(element), "deleted text")
            elif kind := _NOTES.get(element.tag):
                yield self._omitted(self._notes.pop((kind, element.get("id")), ""), kind)
            elif element.tag == "docPr":
                yield self._omitted(element.get("descr"), "picture")
            elif element.tag == "txbxContent":
                self._boxes.append(element)
            elif element.tag not in _NOT_TEXT:
                yield from self._inline(element)

    def _run(self, run: Element) -> list[_Node]:
        if is_on(run, "rPr", "vanish"):
            return [self._omitted(_text(run), "hidden text")]
        if is_on(run, "rPr", "strike") or is_on(run, "rPr", "dstrike"):
            return [self._omitted(_text(run), "deleted text")]
        children = list(self._inline(run))
        if value(run, "rPr", "vertAlign") == "superscript" and run.elements("t"):
            return [Element("sup", {}, children, self._count)]
        return [Element("b", {}, children)] if is_on(run, "rPr", "b") else children

    def _table(self, table: Element) -> Element:
        converted = Element("table", line=self._count + 1)
        for row in _members(table, "tr"):
            tag = "th" if is_on(row, "trPr", "tblHeader") else "td"
            cells: list[_Node] = [
                Element(tag, {"colspan": value(x, "tcPr", "gridSpan") or ""}, [*self.blocks(x)])
                for x in _members(row, "tc")
            ]
            converted.children.append(Element("tr", children=cells))
        return converted

    def _omitted(self, text: str, reason: str) -> Element:
        return Element("span", {OMIT: reason}, [text], self._count)


def _members(parent: Element, tag: str) -> Iterator[Element]:
    """A table's rows or a row's cells, which content controls may wrap."""
    for element in parent.elements():
        if element.tag == tag:
            yield element
        else:
            yield from _members(element, tag)
