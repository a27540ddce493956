"""Which italics and bold type a narrator stresses."""

import re

from declaim.documents.formats.html.styles import style
from declaim.documents.formats.tree import Element

_TAGS = frozenset({"em", "i", "strong", "b"})
_NOT_STRESS = re.compile(r"title|name|cite|taxonomy|persona|direction|foreign|term", re.I)
_MAX_WORDS = 4
_SENTENCE_END = re.compile(r"(?:^|[.!?:\n])[\W_]*$")


def is_stressed(element: Element, before: str, after: str) -> bool:
    """Whether an element stresses a few words. `before` and `after` are the text around it."""
    is_italic = element.tag == "span" and style(element, "font-style") == "italic"
    if (element.tag not in _TAGS and not is_italic) or element.get("lang"):
        return False
    if _NOT_STRESS.search(element.get("epub:type") + element.get("class")) or element.find("cite"):
        return False
    text = element.text().strip()
    words = text.split()
    is_label = not before.strip() and (text.endswith(":") or after.strip()[:1] in ("", ":"))
    if not 0 < len(words) <= _MAX_WORDS or is_label:
        return False
    # A capital that does not start a sentence is a work's or a ship's.
    named = words[1:] if _SENTENCE_END.search(before) else words
    return not any(re.match("[A-Z][a-z]", word) for word in named)
