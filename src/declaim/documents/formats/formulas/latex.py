"""LaTeX, as it is written in Markdown and in web pages."""

import re
from html import unescape
from xml.etree import ElementTree

from declaim.documents.formats.formulas.speech import TooHardError, speak_formula
from declaim.documents.formats.runs import Run
from declaim.documents.formats.tree import Element

_MAX_LENGTH = 2000
DELIMITED = re.compile(
    r"\$\$([^$]{1,2000})\$\$|\\\(((?:(?!\\\().){1,2000}?)\\\)|\\\[((?:(?!\\\[).){1,2000}?)\\\]",
    re.S,
)
"""LaTeX between delimiters that prices do not have."""
_LABEL = re.compile(r"\\label\{[^{}]*\}|\\no(?:number|tag)")
_NUMBERED = re.compile(r"\{align\}")  # The library would number its lines from 1.
_DEFINITION = re.compile(r"\\(?:def|(?:re)?new(?:command|environment))")


def speak_latex(latex: str) -> list[Run]:
    """Raises TooHardError."""
    from latex2mathml.converter import convert_to_element

    # Macros can expand without bound. In a matrix, only the layout holds the meaning.
    if len(latex) > _MAX_LENGTH or _DEFINITION.search(latex) or "matrix" in latex:
        raise TooHardError
    try:
        math = _element(convert_to_element(_NUMBERED.sub("{align*}", _LABEL.sub("", latex))))
    except Exception as error:  # The library's errors have no common base.
        raise TooHardError from error
    return speak_formula(math)


def _element(source: ElementTree.Element) -> Element:
    text = unescape(source.text or "")
    if text.startswith("\\"):  # A command that the library does not know.
        raise ValueError(text)
    return Element(source.tag, dict(source.attrib), [text, *map(_element, source)])
