"""A DOCX's paragraphs, runs and tables as those of a page."""

import re
from collections.abc import Iterator
from itertools import groupby

from declaim.documents.formats import symbol_fonts
from declaim.documents.formats.archive import Archive
from declaim.documents.formats.docx.equations import to_mathml
from declaim.documents.formats.docx.numbering import Numbering
from declaim.documents.formats.docx.styles import Styles, child, is_on, value
from declaim.documents.formats.formulas.speech import TOO_HARD
from declaim.documents.formats.html.reader import PageReader
from declaim.documents.formats.tree import LABEL, OMIT, PROBLEM, Element, integer
from declaim.documents.manuscript import Manuscript, Writer, one_line

DOCUMENT = "word/document.xml"
_RELATIONSHIPS = "_rels/.rels"

_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_CHARACTER_CODE = re.compile("(?!D[89A-F]..)[0-9A-F]{1,4}", re.I)
_OMITTED_STYLES = {
    r"toc(?:\d|heading)|tableoffigures": "table of contents",
    r"index(?:\d|heading)": "index",
    r"bibliography": "reference list",
    r"sourcecode|code|htmlpreformatted": "code",
}
_OMITTED_GALLERIES = {
    "Table of Contents": "table of contents",
    "Bibliographies": "reference list",
}
_NOTES = {f"{kind}Reference": kind for kind in ("footnote", "endnote", "comment")}
_NOT_TEXT = frozenset("pPr rPr sdtPr tcPr sectPr Fallback moveFrom instrText delInstrText".split())
_OTHER_PARTS = {
    "word/header*.xml": "running head or foot",
    "word/footer*.xml": "running head or foot",
    "word/diagrams/data*.xml": "text in a drawing",
    "word/charts/chart*.xml": "text in a drawing",
}
_FORMAT_TAGS = ("i", "b", "sup", "sub", "span")
_MIN_SCRIPT_SHIFT = 5
"""In half points: a few characters that are raised or lowered so far are a power or an index."""
_STOCK_TITLES = ("", "Word Document", "Untitled document")

_Node = Element | str


def read_docx(archive: Archive, writer: Writer) -> Manuscript:
    styles = Styles(_part(archive, "word/styles.xml"))
    blocks = _Converter(archive, styles).blocks(archive.parse(_main_part(archive)))
    PageReader(writer, "paragraph").read(Element("body", children=[*blocks]))
    for pattern, reason in _OTHER_PARTS.items():
        for name in archive.names(pattern):
            parts = archive.parse(name).find_all("t", "v", "p", "tab")
            text = "".join({"t": x.text(), "v": f"{x.text()} "}.get(x.tag, " ") for x in parts)
            part = Element("p", {OMIT: reason}, [text], 1)
            PageReader(writer, f"{name}, line").read(Element("body", children=[part]))
    manuscript = writer.finish()
    properties = _part(archive, "docProps/core.xml")
    stated = {element.tag: one_line(element.text()) for element in properties.elements()}
    title, author = stated.get("title", ""), stated.get("creator")
    manuscript.title = None if title in _STOCK_TITLES else title
    manuscript.author = author or None
    manuscript.language = styles.language
    return manuscript


def _main_part(archive: Archive) -> str:
    for relationship in _part(archive, _RELATIONSHIPS).elements():
        target = relationship.get("Target").lstrip("/")
        if relationship.get("Type").endswith("/officeDocument") and target.startswith("word/"):
            return target
    return DOCUMENT


def _part(archive: Archive, name: str) -> Element:
    return archive.parse(name) if name in archive else Element("")


class _Converter:
    def __init__(self, archive: Archive, styles: Styles) -> None:
        self._styles = styles
        self._numbering = Numbering(_part(archive, "word/numbering.xml"))
        self._notes = {
            (kind, note.get("id")): note
            for kind in _NOTES.values()
            for note in _part(archive, f"word/{kind}s.xml").elements(kind)
        }
        self._count = 0
        self._in_note = False
        self._asides: list[tuple[Element, str]] = []
        """The text boxes and notes that follow the current paragraph, and why to omit each."""

    def blocks(self, parent: Element) -> Iterator[Element]:
        drop_cap: list[_Node] = []
        for element in parent.elements():
            if element.tag == "p":
                paragraph = self._paragraph(element)
                paragraph.children[:0], drop_cap = drop_cap, []
                frame = child(element, "pPr", "framePr")
                if frame and frame.get("dropCap") in ("drop", "margin"):
                    drop_cap = paragraph.children
                else:
                    yield paragraph
                yield from self._take_asides()
            elif element.tag == "tbl":
                yield self._table(element)
            elif element.tag == "altChunk":
                yield self._node("p", {PROBLEM: "it is embedded in another format"}, "A file")
            elif element.tag == "oMathPara":
                yield self._node("p", {}, *self._inline(element, element))
            elif element.tag == "sdt":
                yield self._node("div", _control_attributes(element), *self.blocks(element))
            elif element.tag not in _NOT_TEXT:
                yield from self.blocks(element)
        if drop_cap:
            yield self._node("p", {}, *drop_cap)

    def _take_asides(self) -> Iterator[Element]:
        asides, self._asides = self._asides, []
        for aside, reason in asides:
            was_in_note, self._in_note = self._in_note, self._in_note or bool(reason)
            blocks = list(self.blocks(aside))
            self._in_note = was_in_note
            yield self._node("div", {OMIT: reason}, *blocks)

    def _paragraph(self, paragraph: Element) -> Element:
        self._count += not self._in_note
        styles = self._styles
        level = styles.heading_level(paragraph)
        node = self._node(f"h{level}" if level else "p", {}, *self._inline(paragraph, paragraph))
        for pattern, reason in _OMITTED_STYLES.items():
            if re.fullmatch(pattern, styles.names(paragraph)[0]):
                node.attributes[OMIT] = reason
        list_id = styles.setting(paragraph, "numPr", "numId")
        if list_id and not child(paragraph, "pPr", "rPr", "del"):
            depth = styles.setting(paragraph, "numPr", "ilvl")
            style = value(paragraph, "pPr", "pStyle") or ""
            label = self._numbering.next_label(list_id, integer(depth) if depth else None, style)
            if label:
                node.attributes[LABEL] = label + "." * label[-1].isalnum()
        return node

    def _inline(self, parent: Element, paragraph: Element) -> list[_Node]:
        nodes: list[_Node] = []
        for element in parent.elements():
            if element.tag == "r":
                nodes += self._run(element, paragraph)
            elif element.tag == "oMath":
                nodes += [to_mathml(element), " " * (parent.tag == "oMathPara")]
            elif element.tag in ("del", "rt", "sdt"):
                attributes = _control_attributes(element)
                nodes.append(self._node(element.tag, attributes, *self._inline(element, paragraph)))
            elif element.tag == "docPr":
                nodes.append(self._node("span", {OMIT: "picture"}, element.get("descr")))
            elif element.tag == "OLEObject" and element.get("ProgID").startswith("Equation"):
                problem = {PROBLEM: "it is stored as a picture"}
                nodes.append(self._node("span", problem, "A formula"))
            elif element.tag == "instrText" and element.text().lstrip().startswith("EQ "):
                nodes.append(self._node("span", {PROBLEM: TOO_HARD}, element.text()))
            elif element.tag == "ffData":
                nodes.append(_form_answer(element))
            elif element.tag == "txbxContent":
                self._asides.append((element, ""))
            elif element.tag not in _NOT_TEXT:
                nodes += self._inline(element, paragraph)
        return _merged(nodes)

    def _run(self, run: Element, paragraph: Element) -> list[_Node]:
        properties = self._styles.run_properties(run, paragraph)
        font = fonts.get("ascii") if (fonts := child(properties, "rFonts")) else ""
        nodes: list[_Node] = []
        for element in run.elements():
            if element.tag in ("t", "delText"):
                nodes.append(symbol_fonts.decode(element.text(), font))
            elif element.tag == "sym" and _CHARACTER_CODE.fullmatch(element.get("char")):
                character = chr(int(element.get("char"), 16))
                nodes.append(symbol_fonts.decode(character, element.get("font")))
            elif element.tag in _CHARACTERS:
                nodes.append(_CHARACTERS[element.tag])
            elif element.tag in ("br", "cr"):
                nodes.append(Element("br"))
            elif (kind := _NOTES.get(element.tag)) and not self._in_note:
                self._asides.append((self._notes.pop((kind, element.get("id")), element), kind))
            else:
                nodes += self._inline(Element("", children=[element]), paragraph)
        is_brief = 0 < len(run.text().strip()) <= 3 and not run.find("object")
        formats = self._formats(properties, is_brief)
        for tag, attributes in formats if nodes and not run.find("r") else ():
            nodes = [self._node(tag, attributes, *nodes)]
        return nodes

    def _formats(self, properties: Element, is_brief: bool) -> Iterator[tuple[str, dict[str, str]]]:
        """The elements that a run's text goes in, from the inside out."""
        language = value(properties, "lang") or self._styles.language
        if is_on(properties, "vanish"):
            yield "span", {OMIT: "hidden text"}
        elif is_on(properties, "strike") or is_on(properties, "dstrike"):
            yield "span", {OMIT: "deleted text"}
        elif value(properties, "rStyle") == "PlaceholderText":
            yield "span", {OMIT: "placeholder"}
        elif (alignment := value(properties, "vertAlign")) in ("superscript", "subscript"):
            yield "sup" if alignment == "superscript" else "sub", {}
        elif abs(shift := integer(value(properties, "position"))) >= _MIN_SCRIPT_SHIFT and is_brief:
            yield "sup" if shift > 0 else "sub", {}
        else:
            yield from ((tag, {}) for tag in ("i", "b") if is_on(properties, tag))
            if language != self._styles.language:
                yield "span", {"lang": language}

    def _table(self, table: Element) -> Element:
        converted = Element("table", line=self._count + 1)
        above: dict[int, Element] = {}
        for row in _members(table, "tr"):
            tag = "th" if is_on(row, "trPr", "tblHeader") else "td"
            column = integer(value(row, "trPr", "gridBefore"))
            cells: list[_Node] = [Element(tag, {"colspan": str(column)})] * (column > 0)
            for cell in _members(row, "tc"):
                width = max(integer(value(cell, "tcPr", "gridSpan")), 1)
                blocks = list(self.blocks(cell))
                if value(cell, "tcPr", "vMerge") in ("", "continue") and column in above:
                    merged = above[column]
                    merged.attributes["rowspan"] = str(integer(merged.get("rowspan"), 1) + 1)
                    merged.children += blocks
                else:
                    above[column] = Element(tag, {"colspan": str(width)}, [*blocks])
                    cells.append(above[column])
                column += width
            converted.children.append(Element("tr", children=cells))
        return converted

    def _node(self, tag: str, attributes: dict[str, str], *children: _Node) -> Element:
        return Element(tag, attributes, list(children), self._count)


def _control_attributes(control: Element) -> dict[str, str]:
    """Whether a content control is left out."""
    if is_on(control, "sdtPr", "showingPlcHdr"):
        return {OMIT: "placeholder"}
    if child(control, "sdtPr", "citation"):
        return {OMIT: "citation"}
    gallery = value(control, "sdtPr", "docPartObj", "docPartGallery")
    return {OMIT: _OMITTED_GALLERIES[gallery]} if gallery in _OMITTED_GALLERIES else {}


def _form_answer(field: Element) -> str:
    """The state of an old form's box or list, which no run of text shows."""
    if box := child(field, "checkBox"):
        return "☑" if is_on(box, "checked" if child(box, "checked") else "default") else "☐"
    entries = [entry.get("val") for entry in field.find_all("listEntry")]
    chosen = integer(value(field, "ddList", "result") or value(field, "ddList", "default"))
    return "".join(entries[chosen : chosen + 1])


def _merged(nodes: list[_Node]) -> list[_Node]:
    """Join neighbors of one format. Word splits runs anywhere, even inside an exponent."""

    def form(node: _Node) -> object:
        if isinstance(node, str):
            return None
        return (node.tag, node.attributes) if node.tag in _FORMAT_TAGS else node

    merged: list[_Node] = []
    for _, group in groupby(nodes, form):
        same = list(group)
        if isinstance(same[0], str):
            merged.append("".join(map(str, same)))
            continue
        if same[0].tag in _FORMAT_TAGS:
            parts = [x for node in same if isinstance(node, Element) for x in node.children]
            same[0].children = _merged(parts)
        merged.append(same[0])
    return merged


def _members(parent: Element, tag: str) -> Iterator[Element]:
    """A table's rows or a row's cells, which content controls may wrap."""
    for element in parent.elements():
        if element.tag == tag:
            yield element
        else:
            yield from _members(element, tag)
