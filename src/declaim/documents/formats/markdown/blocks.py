"""Parser rules for the places where CommonMark would lose or change a writer's words."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from declaim.documents.formats.plain import read_plain
from declaim.documents.structure.shapes import ends_sentence, is_sentence, starts_sentence
from declaim.languages.document_words import any_of

_PROSE_FENCES = ("text", "txt", "plain", "plaintext", "markdown", "md")
_MAX_OPEN_FENCES = 10
"""Each costs a search of the whole document. Past these, the rest is listed as code."""
_WORDS = re.compile(
    rf"^[\"“]?(?:[A-Z][a-z'’]+|[AI]),? [A-Za-z]|(?<!\S){any_of('articles')} [a-z]{{3}}"
    r"|\b[A-Z][a-z]+ [A-Z][a-z]+\b"
)
_CODE_SIGN = re.compile(
    r"[{}]\s*$|\w\((?!e?s\))|[\w\]] [-+*/:]?= \S|\w=[\w\"']|[a-z\d]_[a-z\d]|^\s*(?:\$|>>>) "
    r"|[=-]>|</|&&| \| | --?[a-z][\w-]*+(?<!-)|\w[/\\]\w+[/\\.]\w"
    r"|^\s*(?:import|def|sudo|pip|npm|git|cd) \w"
)


def keep_words_plugin(markdown: MarkdownIt) -> None:
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    markdown.block.ruler.at("fence", _fence_or_scene_break, {"alt": interrupts})
    markdown.core.ruler.after("block", "keep_words", _keep_words)


def _fence_or_scene_break(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Writers part scenes with "~~~", which would open a block of code."""
    line = state.src[state.bMarks[start] : state.eMarks[start]].strip()
    if line.startswith("~~~") and line.strip("~ ") and line.endswith("~"):
        return False  # An ornament around a title.
    if not fence(state, start, end, silent):
        return False
    if silent:
        return True
    token = state.tokens[-1]
    if not line.strip("~ ") and not _is_code(token.content):
        token.type, token.tag, token.content = "hr", "hr", ""
        state.line = start + 1
    elif token.markup not in state.getLines(max(state.line - 1, start + 1), state.line, 0, False):
        _end_at_prose(state, start)
    return True


def _end_at_prose(state: StateBlock, start: int) -> None:
    """A fence that is never closed would take the rest of the document for code."""
    state.env["open_fences"] = state.env.get("open_fences", 0) + 1
    if state.env["open_fences"] > _MAX_OPEN_FENCES:
        return
    token = state.tokens[-1]
    lines = token.content.split("\n")
    for index, (above, line) in enumerate(pairwise(lines), 1):
        is_prose = starts_sentence(line[:1]) and not _is_code(line)
        if not above.strip() and (is_prose or line.startswith("##")):
            token.content, state.line = "\n".join(lines[:index]), start + 1 + index
            return


def _keep_words(state: StateCore) -> None:
    lines = state.src.split("\n")
    tokens: list[Token] = []
    lists: list[list[Token]] = []
    for token in state.tokens:
        if token.type in ("fence", "code_block") and _holds_prose(token):
            tokens += _paragraphs(token)
            continue
        tokens.append(token)
        if token.type == "tr_open":
            row_start = len(tokens)
        elif token.type == "tr_close":
            _join_surplus_cells(tokens[row_start - 1 :], lines)
        elif token.type == "ordered_list_open":
            lists.append([])
        elif token.type == "list_item_open" and token.info:
            lists[-1].append(token)
        elif token.type == "ordered_list_close":
            _keep_numbers(lists.pop())
    state.tokens = tokens


def _holds_prose(block: Token) -> bool:
    """An indent is often an accident, and a fence with no language often holds a quotation."""
    if language := block.info.strip().lower():
        return language in _PROSE_FENCES
    text = block.content.strip()
    is_worded = block.type != "fence" or ends_sentence(text) or bool(_WORDS.search(text))
    return is_worded and not _is_code(text)


def _is_code(text: str) -> bool:
    """Whether a third of the lines look like code and not like sentences."""
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    signs = sum(bool(_CODE_SIGN.search(line)) and not is_sentence(line) for line in lines)
    return 3 * signs >= len(lines) > 0


def _paragraphs(block: Token) -> Iterator[Token]:
    line = (block.map or [0])[0] + (block.type == "fence")
    position = 0
    for paragraph in read_plain(block.content).blocks:
        line += block.content.count("\n", position, paragraph.start)
        position, tag = paragraph.start, f"h{paragraph.level}" if paragraph.level else "p"
        content = block.content[paragraph.start : paragraph.end]
        yield Token("paragraph_open", tag, 1, map=[line, line + 1])
        yield Token("inline", "", 0, children=[], content=content)
        yield Token("paragraph_close", tag, -1)


def _join_surplus_cells(row: list[Token], lines: list[str]) -> None:
    """A row may have more cells than its table has headings."""
    cells = [token for token in row if token.type == "inline"]
    source = lines[(row[0].map or [0])[0]].lstrip("> \t").removeprefix("|")
    surplus = filter(None, map(str.strip, escapedSplit(source)[len(cells) :]))
    cells[-1].content = "; ".join([cells[-1].content, *surplus]).removeprefix("; ")


def _keep_numbers(items: list[Token]) -> None:
    """Only a list that repeats one number asks to be counted: "3. 2. 1." does not."""
    if len({item.info for item in items}) > 1:
        for item in items:
            item.attrSet("value", int(item.info))
