"""Parser rules for formulas, and for raised and lowered text."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from declaim.documents.formats.formulas.latex import DELIMITED
from declaim.documents.formats.tree import LATEX

# Pandoc's rule for one dollar sign: no space inside it, and no digit after the closing one.
_INLINE = re.compile(r"\$`([^$`]{1,2000})`\$|\$(?!\s)((?:\\.|[^$\\]){1,2000})(?<!\s)\$(?![\d$])")
_SCRIPT = re.compile(r"(?<=[\w)])([~^])([-+\w]{1,6})\1")
"""Pandoc's lowered and raised text: "H~2~O", "m^2^"."""
_NOTATION = re.compile(r"\\[A-Za-z]|[\^_=]")
_PROSE = re.compile(r"\s[^\W\d_]{3}|[^\W\d_]{3}\s|^\d.*\s[^\W\d_]{2}|[-–/,(]$")


def math_plugin(markdown: MarkdownIt) -> None:
    """Render the formulas in Markdown as `math` elements, and leave prices alone."""
    markdown.inline.ruler.before("escape", "math", _math_rule)
    markdown.inline.ruler.before("escape", "script", _script_rule)


def _script_rule(state: StateInline, silent: bool) -> bool:
    match = _SCRIPT.match(state.src, state.pos, state.posMax)
    if match and not silent:
        tag = "sup" if match[1] == "^" else "sub"
        state.push("html_inline", "", 0).content = f"<{tag}>{match[2]}</{tag}>"
    state.pos = match.end() if match else state.pos
    return bool(match)


def _math_rule(state: StateInline, silent: bool) -> bool:
    span = (state.src, state.pos, state.posMax)
    match = DELIMITED.match(*span) or _INLINE.match(*span)
    if not match or not _is_formula(match[0], latex := match[match.lastindex or 0]):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = f'<math {LATEX}="{escape(latex)}"></math>'
    state.pos = match.end()
    return True


def _is_formula(written: str, latex: str) -> bool:
    """Markdown also has "\\[" for a plain bracket, and "$" for money."""
    if _NOTATION.search(latex):
        return True
    return not _PROSE.search(latex) and not written.startswith("\\[")
