"""What a Word document's styles say about a paragraph or a run."""

import re
from collections.abc import Iterator

from declaim.documents.formats.tree import Element, integer

_MAX_INHERITANCE = 20
_LEVELS = 9
_OFF = ("0", "false", "off", "none")


def child(parent: Element, *path: str) -> Element | None:
    """The element at the end of a path of children."""
    for tag in path:
        found = next((x for x in parent.children if isinstance(x, Element) and x.tag == tag), None)
        if not found:
            return None
        parent = found
    return parent


def value(parent: Element, *path: str) -> str | None:
    """The `val` of the element at a path of children: "" if it has none, None if it is absent."""
    found = child(parent, *path)
    return found.get("val") if found else None


def is_on(parent: Element, *path: str) -> bool:
    return value(parent, *path) not in (None, *_OFF)


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId"): style for style in root.elements("style")}
        self.language = value(root, "docDefaults", "rPrDefault", "rPr", "lang") or ""

    def names(self, paragraph: Element) -> list[str]:
        """A paragraph's style and those it is based on. Built-in names are English everywhere."""
        own = value(paragraph, "pPr", "pStyle") or ""
        names = [value(style, "name") or "" for style in self._lineage(own)] or [own]
        return [name.lower().replace(" ", "") for name in names]

    def setting(self, paragraph: Element, *path: str) -> str | None:
        """A paragraph's property, from itself or else from its styles."""
        holders = [paragraph, *self._lineage(value(paragraph, "pPr", "pStyle") or "")]
        found = (value(holder, "pPr", *path) for holder in holders)
        return next((setting for setting in found if setting is not None), None)

    def run_properties(self, run: Element, paragraph: Element) -> Element:
        """A run's own properties, then its style's, then those of its paragraph's style.

        What holds for the whole paragraph is no emphasis, so its italics and bold are left out.
        """
        own = [run, *self._lineage(value(run, "rPr", "rStyle") or "")]
        shared = self._lineage(value(paragraph, "pPr", "pStyle") or "")
        found = [x for holder in own for x in _properties(holder)]
        found += [x for holder in shared for x in _properties(holder) if x.tag not in ("i", "b")]
        return Element("rPr", children=[*found])

    def heading_level(self, paragraph: Element) -> int:
        """1 for the title, 2 for Heading 1, and so on to 6; 0 for body text."""
        names = self.names(paragraph)
        if names[0] == "title":
            return 1
        for name in names:
            if heading := re.fullmatch(r"heading([1-9])", name):
                return min(int(heading[1]) + 1, 6)
        outline = integer(self.setting(paragraph, "outlineLvl"), _LEVELS)
        return min(outline + 2, 6) if outline < _LEVELS else 0

    def _lineage(self, name: str) -> Iterator[Element]:
        for _ in range(_MAX_INHERITANCE):
            if name not in self._styles:
                return
            yield self._styles[name]
            name = value(self._styles[name], "basedOn") or "\0"


def _properties(holder: Element) -> list[Element]:
    return [x for properties in holder.elements("rPr") for x in properties.elements()]
