"""Parser rules for what MDX, Pandoc, Obsidian and site generators add that is not text."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from declaim.documents.formats.html.roles import FOOTNOTE_MARK
from declaim.documents.formats.tree import OMIT

_STATEMENT = re.compile(
    r"""import (?:[\w$*, ]*(?:\{[\w$,\s]*\} )?(?<= )from )?(["'])[\w@.~][\w@./~?!-]*\1;?$"""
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
_MAX_MARKUP_LENGTH = 2000
_NOT_TEXT = {
    FOOTNOTE_MARK: re.compile(r"\[\^[\w-]{1,30}\]|\^\[[^\[\]]+\]"),
    "picture": re.compile(r"!\[\[[^\[\]]+\]\]"),
    "comment": re.compile(r"(?<!\S)%%[^%]+%%|\{/\*[^{}]+\*/\}"),
    "code": re.compile(
        r"\{\{[<%][^{}]+\}\}|\{%[^{}]+%\}|\{: ?[.#][a-z][^{}]*\}"
        r"|(?<=[^\d\s] )\^(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{6}$",  # Obsidian's name for a block.
        re.M,
    ),
}
"""By the reason to leave each out."""


def dialects_plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("lheading", "statement", _statement_rule)
    markdown.inline.ruler.before("html_inline", "not_text", _not_text_rule)


def omitted(text: str, reason: str) -> str:
    """The HTML that leaves some text out."""
    return f'<span {OMIT}="{reason}">{escape(text)}</span>'


def read_components(html: str) -> str:
    """An MDX component's title is text, and a tag that holds an expression is code."""

    def read(tag: re.Match[str]) -> str:
        title = _TITLE.search(tag[0]) if tag[1][:2].istitle() and tag[1][1:] else None
        shown = f" {title[2]}{'.' * title[2][-1].isalnum()} " if title else ""
        return (omitted(tag[0], "code") if "={" in tag[0] else tag[0]) + shown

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


def _not_text_rule(state: StateInline, silent: bool) -> bool:
    span = (state.src, state.pos, min(state.posMax, state.pos + _MAX_MARKUP_LENGTH))
    for reason, pattern in (*_NOT_TEXT.items(), ("", _COMPONENT)):
        if not silent and (match := pattern.match(*span)) and (reason or "={" in match[0]):
            html = omitted(match[0], reason) if reason else match[0]
            state.push("html_inline", "", 0).content = html
            state.pos = match.end()
            return True
    return False
