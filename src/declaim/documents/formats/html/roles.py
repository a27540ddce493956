"""Which parts of a page its markup declares not to be content, and why."""

import re

from declaim.documents.formats.html.styles import is_hidden
from declaim.documents.formats.raised import NOTE_MARK
from declaim.documents.formats.tree import OMIT, Element
from declaim.documents.structure.shapes import is_sentence
from declaim.languages.document_words import any_of

FOOTNOTE_MARK = "footnote mark"

_BY_TAG = {
    "nav": "navigation",
    "select": "form control",
    "textarea": "form control",
    "noscript": "hidden text",
    "del": "deleted text",
    "rt": "pronunciation note",
    "svg": "text in a drawing",
    "audio": "embedded media",
    "video": "embedded media",
    "iframe": "embedded media",
}


def _by_name(names: dict[str, str]) -> dict[str, str]:
    return {name: reason for reason, group in names.items() for name in group.split()}


_BY_CLASS = _by_name(
    {
        FOOTNOTE_MARK: "noteref footnote-ref footnote-reference fnanchor footnoteref"
        " footnote-anchor msofootnotereference sdfootnoteanc backlink footnote-back",
        "footnote": "footnote footnotes endnote endnotes rearnote rearnotes footnotetext sidenote"
        " marginnote",
        "reference list": "reflist mw-references-wrap csl-bib-body",
        "page number": "pagebreak pagenum pageno page-number pagenumber x-ebookmaker-pageno",
        "line number": "ln linenum lnum lineno line-no line-num line-number linenumber versenum"
        " verse-num verse-number",
        "table of contents": "toc",
        "navigation": "navigation navbar navbox breadcrumb breadcrumbs skip-link headerlink"
        " mw-editsection mw-jump-link page-list landmarks cookie-banner",
        "Project Gutenberg notice": "pg-boilerplate",
    }
)
BY_ROLE = _BY_CLASS | _by_name(
    {
        "copyright page": "copyright-page",
        "imprint": "imprint",
        "index": "index",
        "colophon": "colophon",
        "reference list": "bibliography",
        "table of contents": "loi lot",
        "citation": "biblioref",
    }
)
"""By the values of `epub:type` and `role`. Unlike a class, these have one meaning."""

_MARKS = (FOOTNOTE_MARK, "page number", "line number", "citation")
_MARK = re.compile(
    r"\W{0,3}(?:(?:page|pg|p|note|fn|l)\.? ?)?(?:[\d,–. -]{0,15}[a-z]?|[ivxlc]{1,9})\W{0,3}", re.I
)
_CODE_CLASS = re.compile(r"highlight|source|lang|code|listing", re.I)
_CODE_LINE_END = re.compile(r"(?:[{}]|[)}];)$", re.M)
_NOTE_TARGET = re.compile(r"note|\b(?:fn|ftn)", re.I)
_CITATION_TARGET = re.compile(r"#.*(?:cite|bib|ref)", re.I)
_NAMES_A_NOTE = re.compile(
    rf"(?<!\w)(?:(?:see|in|of|by|from|note|equation|item|step) |{any_of('before_numbers')})$", re.I
)


def roles(element: Element) -> list[str]:
    """An element's `epub:type` and `role`, without prefixes such as "doc-"."""
    names = f"{element.get('epub:type')} {element.get('role')}".lower().split()
    return [name.removeprefix("doc-").rpartition(":")[2] for name in names]


def reason_to_omit(element: Element, before: str) -> str | None:
    """`before` is the text that the element follows in its paragraph."""
    if reason := element.get(OMIT) or _BY_TAG.get(element.tag):
        return reason
    if element.tag == "pre" and _is_code(element):
        return "code"
    if element.tag == "dialog" and "open" not in element.attributes:
        return "hidden text"
    if not element.attributes:
        return None
    reasons = [BY_ROLE.get(name) for name in roles(element)]
    if element.tag not in ("html", "body", "main", "article"):
        if is_hidden(element):
            return "hidden text"
        reasons += [_BY_CLASS.get(name) for name in element.get("class").lower().split()]
    for reason in filter(None, reasons):
        # Such a name is also put on words: on a link's, or on a paragraph that starts a page.
        is_mark = reason in _MARKS or (element.tag == "a" and reason == "footnote")
        if (
            reason == "navigation"
            and not element.find("a", "button")
            and is_sentence(element.text().strip())
        ):
            continue
        if not is_mark or _MARK.fullmatch(element.text().strip()):
            return reason
    return _linked_mark(element, before) if element.tag == "a" else None


def _is_code(pre: Element) -> bool:
    is_marked = pre.find("code") or _CODE_CLASS.search(pre.get("class"))
    return bool(is_marked) or len(_CODE_LINE_END.findall(pre.text())) > 1


def _linked_mark(link: Element, before: str) -> str | None:
    """The reason to omit a link within the book that reads "[1]" or "*", or clings to a word."""
    target, text = link.get("href"), link.text().strip()
    if not target or ":" in target.partition("#")[0] or not NOTE_MARK.fullmatch(text):
        return None
    clings = bool(before[-1:].strip()) and before[-1] not in "(§#-–" and not before[-1].isdigit()
    is_set_apart = link.find("sup") or not (text[0].isalnum() or text[0] == "(")
    is_mark = is_set_apart or (not text.isalpha() and (clings or _NOTE_TARGET.search(target)))
    if not is_mark or _NAMES_A_NOTE.search(before):
        return None
    return mark_reason(link)


def mark_reason(link: Element) -> str:
    """Whether a mark leads to a source or to a note."""
    target = link.get("href")
    is_citation = _CITATION_TARGET.search(target) and not re.search("fn|ftn|footnote", target)
    return "citation" if is_citation else FOOTNOTE_MARK
