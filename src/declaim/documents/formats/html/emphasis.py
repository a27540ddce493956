"""Which italics and bold type a narrator stresses."""

import re

from declaim.core.emphasis import is_stress
from declaim.documents.formats.html.styles import style
from declaim.documents.formats.tree import Element

_TAGS = frozenset({"em", "i", "strong", "b"})
_NOT_STRESS = re.compile(r"title|name|cite|taxonomy|persona|direction|foreign|term", re.I)


def is_stressed(element: Element, before: str, after: str) -> bool:
    """Whether an element stresses a few words. `before` and `after` are the text around it."""
    is_italic = element.tag == "span" and style(element, "font-style") == "italic"
    if (element.tag not in _TAGS and not is_italic) or element.get("lang"):
        return False
    if _NOT_STRESS.search(element.get("epub:type") + element.get("class")) or element.find("cite"):
        return False
    return is_stress(element.text(), before, after)
