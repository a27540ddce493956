"""The few properties of CSS that change what is read: hiding, italics, raised text, numbering."""

import re
from collections import defaultdict
from collections.abc import Iterable

from turbohtml.cssom import StyleSheet

from declaim.documents.formats.tree import Element

_PROPERTIES = "display visibility font-style vertical-align list-style list-style-type".split()
_SIMPLE_SELECTOR = re.compile(r"(\w*)([.#][\w-]+)")
_NAME = re.compile(r"[.#][\w-]+")
_HIDING = {"display": "none", "visibility": "hidden"}


def style(element: Element, name: str) -> str:
    """The last value that an element's `style` attribute gives a property."""
    declarations = element.get("style").lower()
    if name not in declarations:
        return ""
    return ["", *re.findall(rf"(?:^|;)\s*{name}\s*:\s*([\w-]+)", declarations)][-1]


def is_hidden(element: Element) -> bool:
    hides = (style(element, name) == value for name, value in _HIDING.items())
    return "hidden" in element.attributes or any(hides)


def is_for_screen(sheet: Element) -> bool:
    """Whether a `style` or a `link` holds when the page is not printed."""
    return sheet.get("media").strip().lower() in ("", "all") or "screen" in sheet.get("media")


class Stylesheet:
    """The rules that select by one class or id, which is how books and editors write them."""

    def __init__(self, texts: Iterable[str], *, may_hide: bool = True) -> None:
        self._rules: dict[str, dict[str, str]] = defaultdict(dict)
        shown: set[str] = set()
        for rule in (rule for text in texts for rule in StyleSheet(text).rules):
            values = {name: value for name in _PROPERTIES if (value := rule.style.get(name))}
            if any(values.get(name, value) != value for name, value in _HIDING.items()):
                shown.update(_NAME.findall(rule.selector_text))
            for selector in rule.selector_text.split(","):
                if values and _SIMPLE_SELECTOR.fullmatch(selector.strip()):
                    self._rules[selector.strip()] |= values
        # What another rule or a script may reveal is read.
        for selector, values in self._rules.items():
            if not may_hide or shown.intersection(_NAME.findall(selector)):
                for name, value in _HIDING.items():
                    values[name] = "inherit" if values.get(name, value) == value else values[name]

    def apply(self, page: Element) -> None:
        """Put each element's rules before its own `style`."""
        for element in page.find_all() if self._rules else ():
            names = [f".{name}" for name in element.get("class").split()]
            names.append(f"#{element.get('id')}")
            found = (self._rules.get(tag + name, {}) for name in names for tag in ("", element.tag))
            rules = "".join(f"{name}:{value};" for rule in found for name, value in rule.items())
            if rules:
                element.attributes["style"] = rules + element.get("style")
