"""Parser rules for what MDX, Pandoc, Obsidian and site generators add to CommonMark."""

import re
from collections.abc import Iterator
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from declaim.documents.formats.formulas.latex import DELIMITED
from declaim.documents.formats.html.roles import FOOTNOTE_MARK
from declaim.documents.formats.tree import LATEX, OMIT

_STATEMENT = re.compile(
    r"""import (?:[\w$*, ]*(?:\{[\w$,\s]*\} )?(?<= )from )?(["'])[\w@.~][\w@./:~?!-]*\1;?$"""
    r"|export (?:(?:const|let|var) [\w$]+ = |(?:default )?(?:async )?function ?[\w$]*\().*(?<!\.)$"
    r"|export (?:default [\w$]+;|\{[\w$, ]+\}(?: from \S+)?;?)$|\\(?:new|clear)page$",
    re.M,
)
_MAX_STATEMENT_LINES = 200
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_COMPONENT = re.compile(
    rf"""<([A-Za-z][\w.]*+)(?:\s++[\w-]++(?:=(?:"[^"]*+"|'[^']*+'|{_BRACES}))?)++\s*+/?>"""
)
_TITLE = re.compile(r"""\s(?:title|label)=(["'])(.+?)\1""")
_MAX_MARKUP_LENGTH = 2048
_NOT_TEXT = {
    FOOTNOTE_MARK: re.compile(r"\[\^[\w-]{1,30}\](?!\(#)|\^\[[^\[\]]+\]"),
    "picture": re.compile(r"!\[\[[^\[\]]+\]\]"),
    "comment": re.compile(r"(?<!\S)%%[^%]+%%|\{/\*[^{}]+\*/\}"),
    "code": re.compile(
        r"\{\{[<%][^{}]+\}\}|\{%[^{}]+%\}|\{: ?[.#][a-z][^{}]*\}"
        r"|(?<=[^\d\s] )\^(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{6}$",  # Obsidian's name for a block.
        re.M,
    ),
}
"""By the reason to leave each out."""
# Pandoc's rule for one dollar sign: no space inside it, and no digit after the closing one.
_INLINE = re.compile(r"\$`([^$`]{1,2000})`\$|\$(?!\s)((?:\\.|[^$\\]){1,2000})(?<!\s)\$(?![\d$])")
_SCRIPT = re.compile(r"(?<=[\w)])([~^])([-+\w]{1,6})\1")
"""Pandoc's lowered and raised text: "H~2~O", "m^2^"."""
_NOTATION = re.compile(r"\\[A-Za-z]|[\^_=]")
_PROSE = re.compile(r"\s[^\W\d_]{3}|[^\W\d_]{3}\s|^\d.*\s[^\W\d_]{2}|[-–/,(]$")


def dialects_plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("lheading", "statement", _statement_rule)
    markdown.inline.ruler.before("escape", "dialects", _inline_rule)


def _omitted(text: str, reason: str) -> str:
    return f'<span {OMIT}="{reason}">{escape(text)}</span>'


def read_components(html: str) -> str:
    """An MDX component's title is text, and a tag that holds an expression is code."""

    def read(tag: re.Match[str]) -> str:
        title = _TITLE.search(tag[0]) if tag[1][:2].istitle() and tag[1][1:] else None
        shown = f" {title[2]}{'.' * title[2][-1].isalnum()} " if title else ""
        return (_omitted(tag[0], "code") if "={" in tag[0] else tag[0]) + shown

    return _COMPONENT.sub(read, html)


def _statement_rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An `import` or `export` is known by its syntax, and ends where its brackets close."""
    if state.level or not _STATEMENT.match(state.src, state.bMarks[start]):
        return False
    depth = 0
    for line in range(start, min(end, start + _MAX_STATEMENT_LINES)):
        text = state.src[state.bMarks[line] : state.eMarks[line]]
        depth += sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
        if depth <= 0:
            state.line = line + 1
            token = state.push("fence", "code", 0)
            token.info, token.map = "js", [start, state.line]
            token.content = state.getLines(start, state.line, 0, False)
            return True
    return False


def _inline_rule(state: StateInline, silent: bool) -> bool:
    for match, html in _inline_markup(state.src, state.pos, state.posMax):
        if not silent:
            state.push("html_inline", "", 0).content = html
        state.pos = match.end()
        return True
    return False


def _inline_markup(text: str, start: int, end: int) -> Iterator[tuple[re.Match[str], str]]:
    """Each way to read the markup that opens at `start`, with its HTML."""
    span = (text, start, min(end, start + _MAX_MARKUP_LENGTH))
    match = DELIMITED.match(*span) or _INLINE.match(*span)
    if match and _is_formula(match[0], latex := match[match.lastindex or 0]):
        yield match, f'<math {LATEX}="{escape(latex)}"></math>'
    if match := _SCRIPT.match(*span):
        tag = "sup" if match[1] == "^" else "sub"
        yield match, f"<{tag}>{match[2]}</{tag}>"
    if (match := _COMPONENT.match(*span)) and "={" in match[0]:
        yield match, match[0]
    for reason, pattern in _NOT_TEXT.items():
        if match := pattern.match(*span):
            yield match, _omitted(match[0], reason)


def _is_formula(written: str, latex: str) -> bool:
    """Markdown also has "\\[" for a plain bracket, and "$" for money."""
    if _NOTATION.search(latex):
        return True
    return not _PROSE.search(latex) and not written.startswith("\\[")
