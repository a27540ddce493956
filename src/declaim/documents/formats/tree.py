"""The tree that XML and HTML are parsed into. Nothing that a document refers to is ever fetched."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.entities import html5
from xml.parsers import expat

from declaim.errors import DocumentError

MAX_NESTING = 200
VOID_TAGS = frozenset("area base br col embed hr img input link meta source track wbr".split())
HEADING_TAGS = frozenset("h1 h2 h3 h4 h5 h6".split())
BLOCK_TAGS = HEADING_TAGS | frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form header hgroup hr legend li main menu nav ol p pre section summary
    table tbody td tfoot th thead tr ul""".split()
)
NOT_TEXT_TAGS = frozenset("script style template title rp annotation annotation-xml".split())

# Attributes by which one step tells the reader what it has found out about an element.
OMIT = "data-declaim-omit"
"""The reason to leave it out."""
PROBLEM = "data-declaim-problem"
"""Why its text cannot be spoken."""
LABEL = "data-declaim-label"
"""The number or letter that is shown before a list's item."""
LATEX = "data-latex"
"""What a `math` element holds in place of MathML."""

_KEPT_PREFIXES = ("epub:", "ssml:")
_MAX_ENTITY_LENGTH = 1000
_MAX_ENTITY_GROWTH = 1_000_000
"""Characters that all of a file's own entities may add to it."""
_REFERENCE = re.compile(r"&([A-Za-z_][\w.-]*);")
_REFERENCE_OR_CDATA = re.compile(rf"{_REFERENCE.pattern}|<!\[CDATA\[.*?(?:\]\]>|\Z)", re.S)
_DECLARED = re.compile(r"<!ENTITY\s+([\w.-]+)")


class MalformedXmlError(DocumentError):
    """A mistake of syntax, which a parser of HTML would forgive."""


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
        return [x for x in self.children if isinstance(x, Element) and (not tags or x.tag in tags)]

    def find_all(self, *tags: str) -> Iterator["Element"]:
        """The elements inside with one of these tags, or with any, in the document's order."""
        waiting = self.elements()[::-1]
        while waiting:
            element = waiting.pop()
            if not tags or element.tag in tags:
                yield element
            waiting += element.elements()[::-1]

    def find(self, *tags: str) -> "Element | None":
        return next(self.find_all(*tags), None)

    def own_text(self) -> str:
        """The text that is not inside a child."""
        return "".join(child for child in self.children if isinstance(child, str))

    def text(self) -> str:
        """All the text inside, with spaces around blocks, and without scripts and the like."""
        pieces = []
        waiting = self.children[::-1]
        while waiting:
            child = waiting.pop()
            if isinstance(child, str):
                pieces.append(child)
            elif child.tag in BLOCK_TAGS or child.tag == "br":
                waiting += [" ", *child.children[::-1], " "]
            elif child.tag not in NOT_TEXT_TAGS:
                waiting += child.children[::-1]
        return "".join(pieces)


def node(tag: str, *children: Element | str) -> Element:
    return Element(tag, children=list(children))


def without_open_comment(markup: str) -> str:
    """A comment that is never closed would take the rest of the text with it."""
    before, end_of_comments, after = markup.rpartition("-->")
    return before + end_of_comments + after.replace("<!--", "")


def parse_xml(text: str) -> Element:
    """Return the root element. Names lose their prefixes, except EPUB's own attributes."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    stack = [Element("")]
    uses = Counter(_REFERENCE.findall(text))
    growth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_NESTING:
            raise nesting_error(parser.CurrentLineNumber)
        local = {
            name if name.startswith(_KEPT_PREFIXES) else name.rpartition(":")[2]: value
            for name, value in attributes.items()
        }
        element = Element(tag.rpartition(":")[2], local, line=parser.CurrentLineNumber)
        stack[-1].children.append(element)
        stack.append(element)

    def check_entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        nonlocal growth
        growth += uses[name] * len(value or "")
        is_nested = set(_REFERENCE.findall(value or "")) - {"amp", "lt", "gt", "quot", "apos"}
        is_large = len(value or "") > _MAX_ENTITY_LENGTH or growth > _MAX_ENTITY_GROWTH
        if value is None or is_parameter or is_nested or is_large:
            raise DocumentError(
                f"line {parser.CurrentLineNumber}: entity declarations are refused if they are"
                " large or nested, or name other files; write the text out"
            )

    def refuse_unknown(name: str, _: bool) -> None:
        raise MalformedXmlError(
            f"line {parser.CurrentLineNumber}: &{name}; is unknown; write it out"
        )

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda data: stack[-1].children.append(data)
    parser.EntityDeclHandler = check_entity
    parser.SkippedEntityHandler = refuse_unknown
    try:
        parser.Parse(mend_xml(text), True)
    except expat.ExpatError as error:
        inside = f" inside <{stack[-1].tag}> from line {stack[-1].line}" if stack[1:] else ""
        raise MalformedXmlError(
            f"line {error.lineno}, column {error.offset + 1}: malformed XML"
            f" ({expat.ErrorString(error.code)}){inside}; close every tag, and write & as &amp;"
        ) from error
    return stack[0].elements()[0]


def nesting_error(line: int) -> DocumentError:
    return DocumentError(f"line {line}: markup is nested more than {MAX_NESTING} deep; flatten it")


def integer(text: str | None, default: int = 0) -> int:
    """An attribute's value as a whole number."""
    return int(text) if text and re.fullmatch(r"\s*-?\d{1,9}\s*", text) else default


def _without_html_entities(text: str) -> str:
    """Write "&nbsp;" and its kin as numbers. XHTML declares them in a file that is not fetched."""
    declared = set(_DECLARED.findall(text))

    def numbered(match: re.Match[str]) -> str:
        characters = "" if match[1] in declared else html5.get(f"{match[1]};", "")
        return "".join(f"&#{ord(character)};" for character in characters) or match[0]

    return _REFERENCE_OR_CDATA.sub(numbered, text)


def mend_xml(text: str) -> str:
    """Without HTML's entities, and with no blank line above `<?xml`. Line numbers are kept."""
    return re.sub(r"\A(\s+)(<\?xml[^>]*>)", r"\2\1", _without_html_entities(text))
