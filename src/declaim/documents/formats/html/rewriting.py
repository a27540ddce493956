"""Rewrites the many ways in which pages mark up one thing into the one that the reader knows."""

import re
from collections import Counter

from declaim.documents.formats.formulas.latex import DELIMITED
from declaim.documents.formats.html.roles import FOOTNOTE_MARK
from declaim.documents.formats.html.styles import is_hidden, style
from declaim.documents.formats.symbol_fonts import decode
from declaim.documents.formats.tree import HEADING_TAGS, LABEL, LATEX, OMIT, Element, integer

_TAG_BY_ALIGNMENT = {"super": "sup", "sub": "sub"}
_MATH_CLASS = re.compile(r"\b(?:math|latex|tex|arithmatex|equation)\b", re.I)
_MATH_SCRIPT = re.compile(r"mathjax|katex", re.I)
_UNFOLDS = re.compile(r"accordion|collapsible|faq|question", re.I)
_TITLES = HEADING_TAGS | {"summary", "dt", "th"}
_CODE = ("code", "pre", "script", "style", "textarea", "math")
_MATHML = "http://www.w3.org/1998/Math/MathML"


def rewrite(page: Element) -> None:
    has_latex = any(_MATH_SCRIPT.search(x.get("src") + x.text()) for x in page.find_all("script"))
    buttons = (x for x in page.find_all() if "aria-expanded" in x.attributes)
    panels = {name for button in buttons for name in button.get("aria-controls").split()}
    _mark_noted_numbers(page)
    waiting = [(page, has_latex, False)]
    while waiting:
        element, has_latex, in_title = waiting.pop()
        has_latex |= bool(_MATH_CLASS.search(element.get("class")))
        in_title |= element.tag in _TITLES
        if element.get("id") in panels or _is_folded(element):
            _reveal(element)
        if element.tag in _CODE:
            continue
        for child in element.elements():
            _rename(child)
        if has_latex:
            _find_latex(element)
        if element.tag == "ol":
            _number_items(element)
        if element.tag == "switch":
            _choose_case(element)
        _drop_pictures_of_formulas(element)
        _join_fractions(element)
        _mark_buttons(element, in_title)
        _show_choices(element)
        waiting += [(child, has_latex, in_title) for child in element.elements()]


def _mark_noted_numbers(page: Element) -> None:
    """A raised number that opens a note, and stands once elsewhere, is a mark and no power."""
    starts = (x.children[:2] for x in page.find_all("p", "li", "div") if x.children[1:])
    notes = {first for first, rest in starts if _digits(first, "sup") and _opens_note(rest)}
    numbers = {_digits(note, "sup") for note in notes}
    marks = [x for x in page.find_all("sup") if x not in notes] if notes else []
    counts = Counter(_digits(mark, "sup") for mark in marks)
    for mark in marks:
        if (number := _digits(mark, "sup")) in numbers and counts[number] == 1:
            mark.attributes.setdefault(OMIT, FOOTNOTE_MARK)


def _opens_note(text: Element | str) -> bool:
    return isinstance(text, str) and bool(re.match(r" \w|[A-Z][a-z]", text))


def _letter(number: int) -> str:
    """An item's letter: a to z, then aa, ab."""
    rest, last = divmod(number - 1, 26)
    return (_letter(rest) if rest > 0 else "") + chr(ord("a") + last)


def _is_folded(element: Element) -> bool:
    """Whether hidden text is only waiting for a click."""
    return element.get("hidden") == "until-found" or element.get("role") == "tabpanel"


def _reveal(element: Element) -> None:
    for name in ("hidden", "style"):
        element.attributes.pop(name, None)


def _rename(element: Element) -> None:
    latex = ""
    if font := style(element, "font-family") or element.get("face"):
        element.children = [decode(x, font) if isinstance(x, str) else x for x in element.children]
    if element.tag == "span":
        element.tag = _TAG_BY_ALIGNMENT.get(style(element, "vertical-align"), "span")
    elif element.tag == "script" and element.get("type").startswith("math/tex"):
        latex = element.text()
    elif element.tag == "img":
        is_formula = _MATH_CLASS.search(element.get("class")) or "\\" in element.get("alt")[:2]
        is_words = re.fullmatch(r"[A-Za-z ]{4,}", element.get("alt"))
        latex = element.get("alt").strip("$") if is_formula and not is_words else ""
    if latex:
        element.tag, element.children = "math", []
        element.attributes[LATEX] = latex


def _find_latex(element: Element) -> None:
    children: list[Element | str] = []
    for child in element.children:
        if isinstance(child, Element):
            children.append(child)
            continue
        end = 0
        for match in DELIMITED.finditer(child):
            formula = Element("math", {LATEX: match[match.lastindex or 0]}, line=element.line)
            children += [child[end : match.start()], formula]
            end = match.end()
        children.append(child[end:])
    element.children = children


def _drop_pictures_of_formulas(element: Element) -> None:
    """A formula is often drawn for the eye, beside MathML that is hidden from it."""
    parts = element.elements()
    if len(parts) != 2 or element.own_text().strip():
        return
    for drawn, source in (parts, parts[::-1]):
        is_drawn = drawn.get("aria-hidden") == "true" or (drawn.tag == "img" and is_hidden(source))
        inside = source.elements() if not source.own_text().strip() else []
        if is_drawn and [x.tag for x in inside] == ["math"]:
            element.children = [*inside]


def _number_items(listing: Element) -> None:
    items = listing.elements("li")
    step = -1 if "reversed" in listing.attributes else 1
    number = integer(listing.get("start"), len(items) if step < 0 else 1)
    kind = style(listing, "list-style-type") or style(listing, "list-style") or listing.get("type")
    for item in items:
        number = integer(item.get("value"), number)
        own = style(item, "list-style-type") or item.get("type") or kind
        is_lettered = number > 0 and (own.lower() == "a" or own.endswith(("alpha", "latin")))
        if own not in ("none", "disc", "circle", "square"):
            item.attributes[LABEL] = f"{_letter(number) if is_lettered else number}."
        number += step


def _choose_case(switch: Element) -> None:
    """`epub:switch` holds the same content in several notations."""
    known = [x for x in switch.elements("case") if x.get("required-namespace") == _MATHML]
    if chosen := known or switch.elements("default"):
        switch.children = [chosen[0]]


def _join_fractions(element: Element) -> None:
    """A raised number, a slash and a lowered number are a fraction."""
    if not element.elements("sub"):
        return
    children: list[Element | str] = []
    for child in element.children:
        above, slash = ["", "", *children[-2:]][-2:]
        is_slash = (slash if isinstance(slash, str) else slash.text()).strip() in ("/", "⁄", "∕")
        if is_slash and (top := _digits(above, "sup")) and (bottom := _digits(child, "sub")):
            children[-2:] = [f" {top}⁄{bottom}"]
        else:
            children.append(child)
    element.children = children


def _digits(node: Element | str, tag: str) -> str:
    text = node.text().strip() if isinstance(node, Element) and node.tag == tag else ""
    return text if text.isdecimal() else ""


def _show_choices(parent: Element) -> None:
    """A list to choose from that stands in a sentence says its chosen option."""
    for choice in parent.elements("select"):
        options = list(choice.find_all("option"))
        if options and len(parent.own_text().split()) > 1:
            chosen = next((x for x in options if "selected" in x.attributes), options[0])
            choice.tag = "span"
            for option in set(options) - {chosen}:
                option.attributes[OMIT] = "form control"


def _mark_buttons(parent: Element, in_title: bool) -> None:
    """A button is a control unless it is a word of a sentence, or a heading that unfolds."""
    buttons = parent.elements("button")
    if buttons and not in_title and not parent.own_text().strip():
        for button in buttons:
            text = button.text().strip()
            is_words = text.endswith(("?", ".")) or len(text.split()) > 3
            unfolds = "aria-expanded" in button.attributes or _UNFOLDS.search(button.get("class"))
            if not is_words and not unfolds:
                button.attributes.setdefault(OMIT, "form control")
