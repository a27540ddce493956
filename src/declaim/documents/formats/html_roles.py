"""Which parts of a page a narrator leaves out, and why."""

import re

from declaim.core.script import Kind
from declaim.documents.formats.notes import NOTE_MARK
from declaim.documents.formats.tree import Element

OMIT = "data-declaim-omit"
"""An attribute by which a reader that builds its own tree gives a reason."""

FOOTNOTE_MARK = "footnote mark"
KINDS = {
    **dict.fromkeys([FOOTNOTE_MARK, "footnote", "endnote", "pronunciation note"], Kind.NOTES),
    **dict.fromkeys(["hidden text", "deleted text", "comment"], Kind.HIDDEN),
    "code": Kind.CODE,
    "picture": Kind.CAPTIONS,
    "table of contents": Kind.FRONT_MATTER,
}
"""The kind that each reason belongs to. All other reasons are furniture."""

_BY_TAG = {
    "nav": "navigation",
    "button": "form control",
    "select": "form control",
    "textarea": "form control",
    "dialog": "hidden text",
    "noscript": "hidden text",
    "del": "deleted text",
    "rt": "pronunciation note",
    "svg": "picture",
    "audio": "embedded media",
    "video": "embedded media",
    "iframe": "embedded media",
    "unfinished": "markup that is never closed",
}
# Values of epub:type, role (without "doc-") and class.
_NAMES = {
    FOOTNOTE_MARK: "noteref footnote-ref footnote-reference fnanchor footnoteref footnote-anchor"
    " msofootnotereference sdfootnoteanc",
    "footnote": "footnote footnotes endnote endnotes rearnote rearnotes footnotetext sidenote"
    " marginnote reflist mw-references-wrap",
    "page number": "pagebreak pagenum pageno page-number pagenumber x-ebookmaker-pageno",
    "line number": "linenum",
    "table of contents": "toc",
    "navigation": "navigation navbar navbox breadcrumb breadcrumbs skip-link headerlink"
    " mw-editsection mw-jump-link page-list landmarks cookie-banner",
    "Project Gutenberg licence": "pg-boilerplate",
}
_BY_NAME = {name: reason for reason, names in _NAMES.items() for name in names.split()}
_MAX_MARK_LENGTH = 30
_MARKS = (FOOTNOTE_MARK, "page number", "line number")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_CODE_CLASS = re.compile(r"highlight|source|lang|code|listing", re.I)
_NOTE_TARGET = re.compile(r"note|\b(?:fn|ftn)", re.I)
_AROUND_CONTENT = ("header", "footer", "aside")


def reason_to_omit(element: Element, before: str) -> str | None:
    """`before` is the text that the element follows in its paragraph."""
    if reason := element.get(OMIT) or _BY_TAG.get(element.tag):
        return reason
    if element.tag == "pre" and (element.find("code") or _CODE_CLASS.search(element.get("class"))):
        return "code"
    if not element.attributes or element.tag in ("html", "body", "main", "article"):
        return None
    if "hidden" in element.attributes or _HIDDEN.search(element.get("style")):
        return "hidden text"
    names = f"{element.get('epub:type')} {element.get('role')} {element.get('class')}"
    for name in names.lower().split():
        reason = _BY_NAME.get(name.removeprefix("doc-"))
        # A class such as "pagebreak" is also put on whole paragraphs, to start a page there.
        if reason and (reason not in _MARKS or _is_mark(element)):
            return reason
    return FOOTNOTE_MARK if element.tag == "a" and _links_to_note(element, before) else None


def mark_surroundings(page: Element) -> None:
    """Mark what a site puts around its article: banners, side bars and footers."""
    articles = list(page.find_all("main")) or list(page.find_all("article"))
    content = articles[0] if len(articles) == 1 else None
    waiting = [page]
    while waiting:
        for element in waiting.pop().elements():
            if element is content or element.tag in ("article", "main", "section", "blockquote"):
                continue
            is_furniture = element.tag == "footer" or (content and element.tag in _AROUND_CONTENT)
            if is_furniture and not _holds_content(element, content):
                element.attributes[OMIT] = "page furniture"
            elif not is_furniture:
                waiting.append(element)


def _holds_content(element: Element, content: Element | None) -> bool:
    if element.find("main", "article") and element.tag == "header":
        return True
    return bool(element.find("h1")) and not (content and content.find("h1"))


def _is_mark(element: Element) -> bool:
    text = element.text().strip()
    if element.tag in ("span", "a", "sup"):
        return len(text) <= _MAX_MARK_LENGTH
    return bool(re.fullmatch(r"\W?(?:(?:page|pg|p)\.? ?)?(?:\d*|[ivxlc]+)\W?", text, re.I))


def _links_to_note(link: Element, before: str) -> bool:
    """A link within the book whose text is "[1]", "*", or a number that clings to a word."""
    target = link.get("href")
    if not target or ":" in target.partition("#")[0]:
        return False
    text = link.text().strip()
    if not NOTE_MARK.fullmatch(text):
        return False
    clings = bool(before[-1:].strip()) and before[-1] not in "(§#-–"
    is_note = clings or _NOTE_TARGET.search(target)
    return not text[0].isalnum() or bool(link.find("sup") or (text.isdigit() and is_note))
