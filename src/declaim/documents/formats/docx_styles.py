"""What a Word document's styles and numbering say about a paragraph."""

import re
from collections.abc import Iterator

from declaim.documents.formats.tree import Element

_MAX_INHERITANCE = 20
_LEVELS = 9
_OFF = ("0", "false", "off", "none")


def value(parent: Element, *path: str) -> str | None:
    """The `val` of the element at a path of children: "" if it has none, None if it is absent."""
    for tag in path:
        found = parent.elements(tag)
        if not found:
            return None
        parent = found[0]
    return parent.get("val")


def is_on(parent: Element, *path: str) -> bool:
    return value(parent, *path) not in (None, *_OFF)


def integer(text: str | None, default: int = 0) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 7 else default


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId"): style for style in root.elements("style")}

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


class Numbering:
    """Counts the numbers that Word shows before paragraphs but does not store."""

    def __init__(self, root: Element) -> None:
        self._lists = {item.get("numId"): item for item in root.elements("num")}
        self._levels = {
            item.get("abstractNumId"): {integer(x.get("ilvl")): x for x in item.elements("lvl")}
            for item in root.elements("abstractNum")
        }
        self._counts: dict[str, dict[int, int]] = {}

    def next_label(self, list_id: str, depth: int) -> str:
        """ "3." or "Chapter 2" for a list's next item; nothing for a bullet."""
        listing = self._lists.get(list_id)
        levels = self._levels.get(value(listing, "abstractNumId") or "", {}) if listing else {}
        if depth not in levels or value(levels[depth], "numFmt") in ("bullet", "none"):
            return ""
        counts = {n: count for n, count in self._counts.get(list_id, {}).items() if n <= depth}
        counts[depth] = counts[depth] + 1 if depth in counts else _start(levels[depth])
        self._counts[list_id] = counts

        def number(placeholder: re.Match[str]) -> str:
            n = int(placeholder[1]) - 1
            level = levels.get(n, levels[depth])
            return _format(counts.get(n, _start(level)), value(level, "numFmt") or "")

        return re.sub(r"%([1-9])", number, (value(levels[depth], "lvlText") or "")[:50])


def _start(level: Element) -> int:
    return integer(value(level, "start"), 1)


def _format(number: int, style: str) -> str:
    """Roman numerals are left as figures, which are said the same."""
    if style.endswith("Letter") and 1 <= number <= 26:
        return chr(ord("A") + number - 1)
    return str(number)
