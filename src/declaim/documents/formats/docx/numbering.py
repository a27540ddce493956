"""The numbers that Word shows before paragraphs but does not store."""

import re

from declaim.documents.formats import symbol_fonts
from declaim.documents.formats.docx.styles import child, is_on, value
from declaim.documents.formats.formulas.speech import ordinal
from declaim.documents.formats.tree import Element, integer

_MAX_LABEL_LENGTH = 50


class Numbering:
    """Lists that share a definition go on from one another, unless one overrides the start."""

    def __init__(self, root: Element) -> None:
        self._lists = {item.get("numId"): item for item in root.elements("num")}
        definitions = root.elements("abstractNum")
        by_style = {value(item, "styleLink") or "\0": item for item in definitions}
        self._definitions = {
            item.get("abstractNumId"): by_style.get(value(item, "numStyleLink") or "", item)
            for item in definitions
        }
        self._counts: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, list_id: str, depth: int | None, style: str) -> str:
        """The label of a list's next item, such as "3." or "Chapter 2"; nothing for a bullet.

        An item that gives no depth has that of the level which names its style.
        """
        listing = self._lists.get(list_id, Element(""))
        definition = self._definitions.get(value(listing, "abstractNumId") or "", Element(""))
        overrides = {integer(x.get("ilvl")): x for x in listing.elements("lvlOverride")}
        levels = {integer(x.get("ilvl")): x for x in definition.elements("lvl")}
        levels |= {n: level for n, x in overrides.items() if (level := child(x, "lvl"))}
        if depth is None:
            depth = next((n for n, x in levels.items() if value(x, "pStyle") == style), 0)
        if depth not in levels:
            return ""

        def start(n: int) -> int:
            override = value(overrides[n], "startOverride") if n in overrides else None
            return integer(override or value(levels.get(n, levels[depth]), "start"), 1)

        counts = self._counts.setdefault(definition, {})
        if (list_id, depth) not in self._begun:
            self._begun.add((list_id, depth))
            if depth in overrides and child(overrides[depth], "startOverride"):
                counts.pop(depth, None)
        counts[depth] = counts[depth] + 1 if depth in counts else start(depth)
        for n, level in levels.items():
            if depth < min(integer(value(level, "lvlRestart"), n), n):
                counts.pop(n, None)
        if value(levels[depth], "numFmt") == "bullet":
            return "No:" if _is_cross(levels[depth]) else ""

        def number(placeholder: re.Match[str]) -> str:
            n = int(placeholder[1]) - 1
            form = value(levels.get(n, levels[depth]), "numFmt") or ""
            return _format(counts.get(n, start(n)), "" if is_on(levels[depth], "isLgl") else form)

        pattern = (value(levels[depth], "lvlText") or "")[:_MAX_LABEL_LENGTH]
        return re.sub(r"%([1-9])", number, pattern).strip()


def _is_cross(level: Element) -> bool:
    """A cross for a bullet turns its item into what not to do."""
    fonts = child(level, "rPr", "rFonts") or Element("")
    return symbol_fonts.decode(value(level, "lvlText") or "", fonts.get("ascii")) in tuple("✗✘❌")


def _format(number: int, form: str) -> str:
    """Roman numerals are left as figures, which are said the same."""
    if form.endswith("Letter") and 1 <= number <= 780:  # Word goes on with AA, BB, up to 30 Zs.
        repeats, index = divmod(number - 1, 26)
        return chr(ord("A") + index) * (repeats + 1)
    if form.startswith("ordinal"):
        return ordinal(str(number))
    return "" if form == "none" else str(number)
