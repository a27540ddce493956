"""Markdown: CommonMark, with the tables, footnotes and front matter of GitHub and Pandoc."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from declaim.documents.formats.html.parsing import parse_html
from declaim.documents.formats.html.reader import PageReader
from declaim.documents.formats.markdown.blocks import keep_words_plugin
from declaim.documents.formats.markdown.dialects import dialects_plugin, read_components
from declaim.documents.formats.tree import (
    MAX_NESTING,
    OMIT,
    VOID_TAGS,
    nesting_error,
    without_open_comment,
)
from declaim.documents.manuscript import Manuscript, Writer, one_line

_FIELD = r"[\w-]+ ?[:=](?: .*)?\n"
_FRONT_MATTER = re.compile(
    rf"\s*(?:---[ \t]*\n(?:#.*\n)*+{_FIELD}(?:{_FIELD}|(?:[ \t#-].*)?\n){{0,200}}?(?:---|\.\.\.)"
    r"|\+\+\+\n(?:.*\n){1,200}?\+\+\+)[ \t]*$",
    re.M,
)
_FIELD_NAME = re.compile(r"^(?:[a-z][\w-]*|Title|Author|Date) ?[:=]", re.M)
_QUOTED = re.compile(r"""^(["'])(.*)\1$""")
_CALLOUTS = "note|tip|hint|info|important|warning|caution|danger|attention|error|example"
_CALLOUT = re.compile(
    rf"^(?:::+|!!!|\?\?\?\+?) ?\{{?\.?(?:callout-)?({_CALLOUTS})\b"
    r"(?: title=)?(.*)",
    re.M | re.I,
)
_CONTAINER = re.compile(
    r"^:::++ ?(?:\{.*\}|details\b|[a-z][\w-]*(?=[ :]*$))? ?:*|^\[(?:TOC|\[_?TOC_?\]|toc)\]$", re.M
)
_LABEL_LIKE_A_LINK = re.compile(
    r"^(?= {0,3}\[[^\^\[\]\n]{1,60}\]:(?!\s*\S*(?:[/#@](?!\d)|[a-z]:\w|\.[a-z]))) *", re.M
)
_TIMES_SIGN = re.compile(r"(?<=\d)\*(?=\d)|(?<=\b[^\W_])\*(?=[^\W_]\b)")
_SIGN_OF_A_NUMBER = re.compile(r"^(?=(?:>=?|~ )\$?\d)", re.M)
"""A line such as ">40" opens no quotation, and "~ 40" no definition."""
_HEADING_WITHOUT_SPACE = re.compile(r"^(#{2,6})(?=[A-Z])", re.M)

_ATTRIBUTES = re.compile(r" ?\{(?:[#.][A-Za-z]|-(?=\})|width=)[^{}]{0,200}\}")
_TASK_BOX = re.compile(r"^\[([ xX])\] ")
_ALERT = re.compile(r"^\[!(\w+)\][+-]?")
_WIKI_LINK = re.compile(r"(?<!!)\[\[(?:[^\[\]|]{1,200}\|)?([^\[\]|]{1,200})\]\]")
_HIGHLIGHT = re.compile(r"(?<!\w)==(?=\w)([^=]{1,300})(?<=\S)==")
_PLACEHOLDER = re.compile(r"<(?!\w \w+ \w)(\w[\w -]*)>\s*")
"""Not the middle of "a<b and c>d"."""
_CLOSING_TAG = re.compile(r"</(\w+)")


def read_markdown(text: str, writer: Writer) -> Manuscript:
    text = _to_commonmark(_take_front_matter(re.sub(r"\r\n?", "\n", text), writer))
    if (brackets := text.find("[" * MAX_NESTING)) >= 0:
        raise nesting_error(text.count("\n", 0, brackets) + 1)
    markdown = _parser()
    tokens = markdown.parse(text)
    closed = {*VOID_TAGS, *(tag.lower() for tag in _CLOSING_TAG.findall(text))}
    for token in tokens:
        _prepare(token, closed)
    page = parse_html(markdown.renderer.render(tokens, markdown.options, {}))
    line = 1
    for element in page.find_all():
        number = element.get("data-line")
        element.line = line = int(number) if number.isdecimal() and len(number) < 10 else line
    PageReader(writer, "line").read(page)
    return writer.finish()


def _parser() -> MarkdownIt:
    # Past maxNesting the parser drops text, so a document is refused just before that.
    markdown = MarkdownIt("commonmark", {"breaks": True, "maxNesting": MAX_NESTING + 1})
    markdown.enable(["table", "strikethrough"]).use(deflist_plugin).use(keep_words_plugin)
    return markdown.use(dialects_plugin).use(footnote_plugin, inline=False, move_to_end=False)


def _take_front_matter(text: str, writer: Writer) -> str:
    """Note the title and author, and leave blank lines so that line numbers hold."""
    match = _FRONT_MATTER.match(text)
    if not match or not _FIELD_NAME.search(match[0]):
        return text
    writer.manuscript.title = _field("title", match[0])
    writer.manuscript.author = _field("author", match[0])
    content = match[0].strip("-+.\n ")
    if not writer.omit(content, "front matter", "line 1"):
        for line in filter(None, map(str.strip, content.splitlines())):
            writer.add(line, "line 1", literal=True)
    return "\n" * match[0].count("\n") + text[match.end() :]


def _field(name: str, front_matter: str) -> str | None:
    """The value of a field in YAML or TOML, which may be quoted, folded or a list."""
    field = re.search(
        rf"^{name} ?[:=] *(?:[>|]-?$)?(.*(?:\n(?: |- ).*)*)", front_matter, re.I | re.M
    )
    value = field[1].strip() if field else ""
    if field and field[1].startswith("\n") and re.match(r"- |[a-z]+: ", value):
        items = re.findall(r"^ *(?:- |name: )+(.*)", value, re.M)
    else:
        items = value[1:-1].split(",") if value[:1] + value[-1:] == "[]" else [value]
    return ", ".join(_QUOTED.sub(r"\2", one_line(item)) for item in items) or None


def _to_commonmark(text: str) -> str:
    """Rewrite, line for line, other dialects and what CommonMark would take for markup."""
    text = _CALLOUT.sub(_callout_heading, without_open_comment(text))
    text = _LABEL_LIKE_A_LINK.sub(r"\\", _CONTAINER.sub("", text))
    text = _SIGN_OF_A_NUMBER.sub(r"\\", text)
    return _HEADING_WITHOUT_SPACE.sub(r"\1 ", _TIMES_SIGN.sub("×", text))


def _callout_heading(callout: re.Match[str]) -> str:
    title = callout[2].strip(" []{}\"'")
    return f"{callout[1].capitalize()}: {title}{'.' * title[-1:].isalnum()}"


def _prepare(token: Token, closed_tags: set[str]) -> None:
    """Make a token render as the HTML that says how it is read."""
    line = token.map[0] + 1 if token.map else 0
    if token.level >= MAX_NESTING - 1:
        raise nesting_error(line)
    if line and token.nesting == 1:
        token.attrSet("data-line", line)
    html = {
        "footnote_reference_open": f"<div data-line={line} {OMIT}=footnote>",
        "footnote_reference_close": "</div>",
    }.get(token.type)
    if token.type in ("fence", "code_block"):
        html = f"<pre data-line={line} {OMIT}=code>{escape(token.content)}</pre>"
    if html:
        token.type, token.content = "html_inline", html
    elif token.type == "html_block":
        _prepare_inline(token, False, closed_tags)
    for index, child in enumerate(token.children or ()):
        _prepare_inline(child, index == 0, closed_tags)


def _prepare_inline(token: Token, is_first: bool, closed_tags: set[str]) -> None:
    if token.type == "text":
        text = _ATTRIBUTES.sub("", token.content)
        if is_first:
            text = _ALERT.sub(lambda alert: f"{alert[1].capitalize()}:", text)
            text = _TASK_BOX.sub(lambda box: "☐ " if box[1] == " " else "☑ ", text)
        token.content = _HIGHLIGHT.sub(r"\1", _WIKI_LINK.sub(r"\1", text))
    elif token.type in ("s_open", "s_close"):
        token.tag = "del"
    elif token.type in ("html_inline", "html_block"):
        # "<your name>" parses as a tag, but is the writer's own words.
        words = _PLACEHOLDER.fullmatch(token.content)
        if words and words[1].split()[0].lower() not in closed_tags:
            token.content = f" {words[1]} "
        token.content = read_components(token.content)
