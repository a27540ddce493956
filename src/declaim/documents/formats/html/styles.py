"""The few styles that change what is read: hiding, italics and bold, raised text, numbering."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

from turbohtml.cssom import StyleSheet

from declaim.core.emphasis import is_stress
from declaim.documents.formats.tree import Element

_PROPERTIES = "display visibility font-style vertical-align list-style list-style-type".split()
_SIMPLE_SELECTOR = re.compile(r"(\w*)([.#][\w-]+)")
_NAME = re.compile(r"[.#][\w-]+")
_HIDING = {"display": "none", "visibility": "hidden"}
_NOT_STRESS = re.compile(r"title|name|cite|taxonomy|persona|direction|foreign|term", re.I)


def style(element: Element, name: str) -> str:
    """The last value that an element's `style` attribute gives a property."""
    declarations = element.get("style").lower()
    if name not in declarations:
        return ""
    values = re.findall(rf"""(?:^|;)\s*{name}\s*:\s*(["'][\w -]+|[\w-]+)""", declarations)
    return values[-1].lstrip("\"'") if values else ""


def is_hidden(element: Element) -> bool:
    hides = (style(element, name) == value for name, value in _HIDING.items())
    return "hidden" in element.attributes or any(hides)


def is_italic(element: Element) -> bool:
    is_styled = element.tag == "span" and style(element, "font-style") == "italic"
    return is_styled or element.tag in ("em", "i")


def is_stressed(element: Element, before: str, after: str) -> bool:
    """Whether an element stresses a few words. `before` and `after` are the text around it."""
    if not (is_italic(element) or element.tag in ("strong", "b")) or element.get("lang"):
        return False
    if _NOT_STRESS.search(element.get("epub:type") + element.get("class")) or element.find("cite"):
        return False
    return is_stress(element.text(), before, after)


def apply_stylesheets(page: Element, read_link: Callable[[str], str] = lambda _: "") -> None:
    """Put each element's rules before its own `style`. `read_link` gives a linked sheet's text."""
    sheets = [x for x in page.find_all("link", "style") if _is_for_screen(x)]
    texts = [read_link(x.get("href")) for x in sheets if x.get("rel").lower() == "stylesheet"]
    texts += [x.own_text() for x in sheets if x.tag == "style"]
    rules = _rules(tuple(texts), may_hide=not page.find("script"))
    for element in page.find_all() if rules else ():
        names = [*(f".{name}" for name in element.get("class").split()), f"#{element.get('id')}"]
        found = (rules.get(tag + name, {}) for name in names for tag in ("", element.tag))
        if added := "".join(f"{name}:{value};" for rule in found for name, value in rule.items()):
            element.attributes["style"] = added + element.get("style")


def _is_for_screen(sheet: Element) -> bool:
    return sheet.get("media").strip().lower() in ("", "all") or "screen" in sheet.get("media")


@lru_cache(maxsize=8)  # The pages of a book share their sheets.
def _rules(sheets: tuple[str, ...], may_hide: bool) -> dict[str, dict[str, str]]:
    """The rules that select by one class or id, which is how books and editors write them."""
    rules: dict[str, dict[str, str]] = defaultdict(dict)
    shown: set[str] = set()
    for rule in (rule for text in sheets for rule in StyleSheet(text).rules):
        values = {name: value for name in _PROPERTIES if (value := rule.style.get(name))}
        if any(values.get(name, value) != value for name, value in _HIDING.items()):
            shown.update(_NAME.findall(rule.selector_text))
        for selector in rule.selector_text.split(","):
            if values and _SIMPLE_SELECTOR.fullmatch(selector.strip()):
                rules[selector.strip()] |= values
    # What another rule or a script may reveal is read.
    for selector, values in rules.items():
        if not may_hide or shown.intersection(_NAME.findall(selector)):
            for name, value in _HIDING.items():
                values[name] = "inherit" if values.get(name, value) == value else values[name]
    return rules
