"""Which italics and bold type a narrator stresses."""

import re

from declaim.core.emphasis import is_stress
from declaim.documents.formats.html.styles import style
from declaim.documents.formats.tree import Element

_NOT_STRESS = re.compile(r"title|name|cite|taxonomy|persona|direction|foreign|term", re.I)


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
