"""XML and HTML as one kind of tree. Nothing that a document refers to is ever fetched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from xml.parsers import expat

from declaim.documents.limits import MAX_NESTING
from declaim.errors import DocumentError

VOID_TAGS = frozenset("area base br col embed hr img input link meta source track wbr".split())
BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main nav ol p pre
    section summary table tbody td tfoot th thead tr ul""".split()
)
HEADING_TAGS = frozenset("h1 h2 h3 h4 h5 h6".split())

_CELL_SCOPE = frozenset({"table", "td", "th", "button"})
# For a start tag: the open tags that it ends, and those that it does not look beyond.
_IMPLIED_ENDS = {
    "a": ({"a"}, BLOCK_TAGS),
    "li": ({"li"}, _CELL_SCOPE | {"ul", "ol"}),
    "dt": ({"dt", "dd"}, _CELL_SCOPE | {"dl"}),
    "dd": ({"dt", "dd"}, _CELL_SCOPE | {"dl"}),
    "tr": ({"tr"}, frozenset({"table"})),
    "td": ({"td", "th"}, frozenset({"tr", "table"})),
    "th": ({"td", "th"}, frozenset({"tr", "table"})),
    "option": ({"option"}, frozenset({"select"})),
    "rt": ({"rt", "rp"}, frozenset({"ruby"})),
}
_ENTITY_DECLARATION = re.compile(r"<!ENTITY\s", re.I)
_NO_SUCH_CHARACTER = re.compile(r"&#\d{20,};?")
_CONTENT = re.compile(r"<(?:html|body|p|div)[\s>]", re.I)


@dataclass(slots=True, eq=False)
class Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element | str"] = field(default_factory=list)
    line: int = 0

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    def elements(self, *tags: str) -> list["Element"]:
        """The children with one of these tags, or with any."""
        found = (child for child in self.children if isinstance(child, Element))
        return [child for child in found if not tags or child.tag in tags]

    def walk(self) -> Iterator["Element | str"]:
        """Everything inside, in the document's order."""
        waiting = self.children[::-1]
        while waiting:
            node = waiting.pop()
            yield node
            if isinstance(node, Element):
                waiting += node.children[::-1]

    def find_all(self, *tags: str) -> Iterator["Element"]:
        found = (node for node in self.walk() if isinstance(node, Element))
        return (element for element in found if not tags or element.tag in tags)

    def find(self, *tags: str) -> "Element | None":
        return next(self.find_all(*tags), None)

    def text(self) -> str:
        return "".join(
            node if isinstance(node, str) else " " * (node.tag in BLOCK_TAGS or node.tag == "br")
            for node in self.walk()
        )


def parse_xml(text: str) -> Element:
    """Return the root element. Tags and attributes lose their namespace prefixes."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    stack = [Element("")]

    def start(tag: str, attributes: dict[str, str]) -> None:
        local = {name.rpartition(":")[2]: value for name, value in attributes.items()}
        _push(stack, Element(tag.rpartition(":")[2], local, line=parser.CurrentLineNumber))

    def refuse_entity(*_: object) -> None:
        raise _entity_error(parser.CurrentLineNumber)

    def refuse_unknown(name: str, _: bool) -> None:
        raise DocumentError(f"line {parser.CurrentLineNumber}: &{name}; is unknown; write it out")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda data: stack[-1].children.append(data)
    parser.EntityDeclHandler = refuse_entity
    parser.SkippedEntityHandler = refuse_unknown
    try:
        parser.Parse(_with_declaration_first(text), True)
    except expat.ExpatError as error:
        inside = f" inside <{stack[-1].tag}> from line {stack[-1].line}" if stack[1:] else ""
        raise DocumentError(
            f"line {error.lineno}, column {error.offset + 1}: malformed XML"
            f" ({expat.ErrorString(error.code)}){inside}; close every tag, and write & as &amp;"
        ) from error
    return stack[0].elements()[0]


def parse_html(text: str) -> Element:
    """Parse as leniently as a browser. What never ends is left in an `unfinished` element."""
    content = _CONTENT.search(text)
    if declaration := _ENTITY_DECLARATION.search(
        text, 0, content.start() if content else len(text)
    ):
        raise _entity_error(text.count("\n", 0, declaration.start()) + 1)
    parser = _HtmlParser()
    # Closing the parser would retry every "<" that has no end, in quadratic time.
    parser.feed(re.sub(r"\r\n?", "\n", _NO_SUCH_CHARACTER.sub("\ufffd", text)) + "\n")
    root = parser.stack[0]
    if parser.rawdata.strip():
        root.children.append(Element("unfinished", {}, [parser.rawdata], parser.getpos()[0]))
    return root


class _HtmlParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.stack = [Element("")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in BLOCK_TAGS:
            self._end({"p", "title", *(HEADING_TAGS if tag in HEADING_TAGS else ())}, _CELL_SCOPE)
        if tag in _IMPLIED_ENDS:
            self._end(*_IMPLIED_ENDS[tag])
        attributes = {name: value or "" for name, value in attrs}
        _push(self.stack, Element(tag, attributes, line=self.getpos()[0]))
        if tag in VOID_TAGS:
            self.stack.pop()

    def handle_endtag(self, tag: str) -> None:
        self._end(HEADING_TAGS if tag in HEADING_TAGS else {tag}, frozenset({"table"}))

    def handle_data(self, data: str) -> None:
        self.stack[-1].children.append(data)

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """Keep the text of a CDATA section. The inherited method fails on other `<![`."""
        is_data = self.rawdata.startswith("<![CDATA[", i)
        closer = "]]>" if is_data else ">"
        end = self.rawdata.find(closer, i)
        if end < 0:
            return -1
        if is_data:
            self.handle_data(self.rawdata[i + len("<![CDATA[") : end])
        return end + len(closer)

    def _end(self, tags: set[str] | frozenset[str], scope: frozenset[str]) -> None:
        for depth in range(len(self.stack) - 1, 0, -1):
            if self.stack[depth].tag in tags:
                del self.stack[depth:]
                return
            if self.stack[depth].tag in scope:
                return


def _push(stack: list[Element], element: Element) -> None:
    if len(stack) > MAX_NESTING:
        raise nesting_error(element.line)
    stack[-1].children.append(element)
    stack.append(element)


def nesting_error(line: int) -> DocumentError:
    return DocumentError(f"line {line}: markup is nested more than {MAX_NESTING} deep; flatten it")


def _entity_error(line: int) -> DocumentError:
    return DocumentError(
        f"line {line}: entity declarations are refused, as they can expand without bound or"
        " name other files; write the text out"
    )


def _with_declaration_first(text: str) -> str:
    """XML allows no blank line above `<?xml`. Moving them below it keeps the line numbers."""
    return re.sub(r"\A(\s+)(<\?xml[^>]*>)", r"\2\1", text)
