"""A page's text as a tree: HTML by the WHATWG's rules, and XHTML as XML."""

import re
from html import escape

import turbohtml

from declaim.documents.formats import tree
from declaim.documents.formats.tree import BLOCK_TAGS, MAX_NESTING, PROBLEM, VOID_TAGS, Element

_OPTIONAL_END = VOID_TAGS | BLOCK_TAGS | frozenset("html head colgroup option rp rt".split())
_INLINE_TAGS = frozenset(
    """a abbr b big button cite code del em font i ins label mark nobr q s script select small span
    strike strong style sub sup textarea title tt u var""".split()
)
_XHTML = re.compile(r"<\?xml|xmlns=[\"']http://www.w3.org/1999/xhtml|<!ENTITY\s")
_PROLOG_LENGTH = 2000
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)
_SELF_CLOSED = re.compile(r"""<([a-z][\w:]*+)((?:\s[^<>]*["'\s])?)/>""", re.I)
_NO_END = re.compile(r"""<(?=[a-z](?:[^<>=]|=(?!\s*["']))*+(?:<|\Z))""", re.I)
_BARE_TAG = re.compile(r"<([a-z]\w*+)([ @.+][^<>=]*)?>", re.I)
_END_TAG = re.compile(r"</(\w+)")
_RAW_TEXT = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*(?<!/)>[^<]*", re.I)
_NOT_MARKUP = re.compile(
    r"(<!--.*?(?:-->|\Z)|<script\b[^<>]*(?<!/)>.*?(?:</script|\Z))", re.I | re.S
)
_FOREIGN_PREFIX = re.compile(r"^(?:m|mml|math|svg|epub):")


def parse_page(text: str) -> Element:
    """Parse a file that may be either HTML or XHTML."""
    return parse_xhtml(text) if _XHTML.search(text, 0, _PROLOG_LENGTH) else parse_html(text)


def parse_xhtml(text: str) -> Element:
    """Parse as XML or, like most reading systems, as HTML if it is not well-formed."""
    try:
        page = Element("", children=[tree.parse_xml(text)])
    except tree.MalformedXmlError:
        return parse_html(text)
    for element in page.find_all():
        element.tag = element.tag.lower()
    return page


def parse_html(text: str) -> Element:
    """Return a nameless element that holds `html`."""
    text = protect_words(text)
    document = turbohtml.parse(text, allow_declarative_shadow_roots=False)
    page = Element("", children=_convert(document, -2, 1))  # `html` and `body` do not count.
    for error in document.errors:
        if error.code == "eof-in-tag":
            rest = text[text.rfind("<", 0, max(text.rfind('"'), text.rfind("'"))) :]
            problem = {PROBLEM: "a tag that is never closed"}
            page.children.append(Element("div", problem, [rest], error.line))
    return page


def _convert(parent: turbohtml.Node, depth: int, line: int) -> list[Element | str]:
    children: list[Element | str] = []
    for node in parent.children:
        if isinstance(node, turbohtml.Text):
            children.append(node.data)
        elif isinstance(node, turbohtml.Element):
            line = node.source_line or line
            if depth >= MAX_NESTING:
                raise tree.nesting_error(line)
            attributes = {name.removeprefix("xml:"): node.attr(name) or "" for name in node.attrs}
            tag = _FOREIGN_PREFIX.sub("", node.tag.lower())
            children.append(Element(tag, attributes, _convert(node, depth + 1, line), line))
    return children


def protect_words(text: str) -> str:
    """Mend the slips of a writer's markup at which the standard throws words away."""
    closed = {tag.lower() for tag in _END_TAG.findall(text)}

    def close_empty(tag: re.Match[str]) -> str:
        return tag[0] if tag[1].lower() in VOID_TAGS else f"<{tag[1]}{tag[2]}></{tag[1]}>"

    def escape_words(tag: re.Match[str]) -> str:
        """The brackets of "<your name>" and "a<b and c>d" enclose no tag."""
        name, words = tag[1].lower(), (tag[2] or "").strip(" /")
        is_tag = name in closed or name in _OPTIONAL_END or (name in _INLINE_TAGS and not words)
        is_comparison = len(name) == 1 and len(words.split()) > 1 and "-" not in words
        return tag[0] if is_tag and not is_comparison and "@" not in words else f"&lt;{tag[0][1:]}"

    def close_raw_text(tag: re.Match[str]) -> str:
        return tag[0] if tag[1].lower() in closed else f"{tag[0]}</{tag[1]}>"

    def mend(markup: str) -> str:
        markup = _CDATA.sub(lambda section: escape(section[1], quote=False), markup)
        markup = _SELF_CLOSED.sub(close_empty, markup)
        return _BARE_TAG.sub(escape_words, _NO_END.sub("&lt;", markup))

    parts = _NOT_MARKUP.split(_RAW_TEXT.sub(close_raw_text, tree.without_open_comment(text)))
    return "".join(part if index % 2 else mend(part) for index, part in enumerate(parts))
