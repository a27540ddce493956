"""Formulas and fractions, rebuilt from the fonts and the places of their symbols."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from declaim.documents.formats.formulas.speech import TooHardError, tokenize
from declaim.documents.formats.pdf.lines import make_line
from declaim.documents.formats.pdf.page import UNKNOWN, Fragment, Line
from declaim.documents.formats.pdf.regions import FUNCTIONS
from declaim.documents.formats.tree import Element, node

_TOKEN = re.compile(r" ?(?:[-’']?[A-Za-zÀ-ÿ]+|\[\d[\d, –]{0,30}\]|\d+(?:\.\d+)?|\S)")
_NOT_MATH = frozenset('•◦†‡§¶♣♦□∎“”‘’"?–—')
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_GREEK = re.compile("[Α-Ω]")
_ACCENTS = tuple("ˆ˜¯˙")
_ACCENTED = re.compile(r"([ˆ˜¯˙][^\W\d]|[^\W\d] ?[ˆ˜¯˙](?!\w))")
_SLASHES = frozenset("/⁄∕")
_FRACTION_DROP = 0.31
"""In ems. TeX lowers a denominator by 0.345, and a subscript by 0.15 to 0.3."""


def find_formulas(fragments: list[Fragment], line: Line) -> Iterator[tuple[bool, list[Fragment]]]:
    """Cut a line into stretches, and say of each whether it is a formula."""
    fragments = _join_fractions(fragments, line)
    if not any(part.font.math for part in fragments):
        yield False, fragments
        return
    tokens = [replace(x, text=text) for x in fragments for text in _TOKEN.findall(x.text)]
    flags = [False] * len(tokens)
    for may_be, group in groupby(range(len(tokens)), lambda n: _may_be_math(tokens, n, line)):
        for index in _trimmed(list(group), tokens, line) if may_be else ():
            flags[index] = True
    for is_formula, pairs in groupby(zip(flags, tokens, strict=True), lambda pair: pair[0]):
        yield is_formula, [token for _, token in pairs]


def without_ornaments(tokens: list[Fragment], line: Line) -> list[Fragment]:
    """Leave out unnamed glyphs over or after a letter, such as a hat or a star."""
    return [
        token
        for before, token in pairwise([tokens[0], *tokens])
        if not (
            token.text.strip() == UNKNOWN
            and before.text[-1].isalpha()
            and line.is_raised(token)
            and (token.font.size < 0.9 * line.font.size or token.left < before.right - 1)
        )
    ]


def to_mathml(tokens: list[Fragment], line: Line) -> Element:
    """Raises TooHardError."""
    row: list[Element | str] = []
    for is_script, group in groupby(tokens, lambda x: _is_script(x, line)):
        parts = list(group)
        if not is_script:
            row += _symbols(parts)
            continue
        upper = [x for x in parts if x.baseline > line.baseline]
        lower = [x for x in parts if x.baseline <= line.baseline]
        if lower and line.baseline - lower[0].baseline > _FRACTION_DROP * line.font.size:
            if not upper or not _is_centered(upper, lower):
                raise TooHardError
            row.append(node("mfrac", _script(upper, line), _script(lower, line)))
        elif row and parts[0].font.size < 0.9 * line.font.size:
            row.append(node("msubsup", row.pop(), _script(lower, line), _script(upper, line)))
        else:
            raise TooHardError
    return node("mrow", *row)


def _join_fractions(fragments: list[Fragment], line: Line) -> list[Fragment]:
    """Write a raised number over another as one fraction, apart from a whole number before it."""
    joined: list[Fragment] = []
    for part in fragments:
        joined.append(part)
        for count in (3, 2):
            first, *rest = joined[-count:]
            text = "".join(x.text for x in rest).strip()
            if not (line.is_raised(first) and first.text.strip().isdecimal() and text):
                continue
            is_stacked = text.isdecimal() and line.is_lowered(part) and _is_centered([first], rest)
            before = joined[-count - 1].text[-1:] if len(joined) > count else ""
            is_free = first.text[0] == " " or not (before.isalpha() or before == ")")
            is_slashed = text[0] in _SLASHES and text[1:].lstrip()[:1].isdecimal()
            if is_free and (is_stacked or is_slashed):
                text = f" {first.text.strip()}⁄{text.lstrip('/⁄∕ ')}"
                font = line.font._replace(math=False)
                joined[-count:] = [Fragment(text, first.left, part.right, line.baseline, font)]
                break
    return joined


def _may_be_math(tokens: list[Fragment], index: int, line: Line) -> bool:
    token, before = tokens[index], tokens[max(index - 1, 0)]
    text = token.text.strip()
    if _is_script(token, line):
        # After a word or a full stop, it is a note's mark.
        is_mark = not _is_script(before, line) and (_is_word(before) or before.text[-1] in ".,;:")
        return text not in _ORDINAL_ENDINGS and (token.text[0] == " " or not is_mark)
    return not _is_word(token) and text not in _NOT_MATH and (token.font.math or text not in "aAI")


def _is_word(token: Fragment) -> bool:
    text = token.text.strip()
    if text[0] == "[" and text[-1] == "]":
        return text[1] != "0"  # A citation, unless it is an interval from zero.
    is_italic_pair = token.font.italic and len(text) == 2 and token.text[0] != " "
    is_variables = token.font.math or is_italic_pair
    is_name = text in FUNCTIONS or (is_variables and text.isalpha())
    return len(text) > 1 and text[-1].isalpha() and not is_name


def _trimmed(span: list[int], tokens: list[Fragment], line: Line) -> list[int]:
    """A formula's tokens without the sentence's own punctuation, or none if it has no symbol."""
    texts = Counter(tokens[index].text.strip() for index in span)
    for edge, inner, outer in ((0, "(", ")"), (-1, ")", "(")):
        while span and (text := tokens[span[edge]].text) != " -":
            sign = text.strip()
            is_unpaired = sign == outer or (sign == inner and texts[inner] > texts[outer])
            if sign not in (*",.;:-",) and not is_unpaired:
                break
            texts[sign] -= 1
            span.pop(edge)
    parts = [tokens[index] for index in span]
    symbols = (x for x in parts if x.font.math or _GREEK.search(x.text))
    has_symbol = any(x.text.strip() not in ",." for x in symbols)
    return span if has_symbol and not all(map(line.is_raised, parts)) else []


def _is_script(token: Fragment, line: Line) -> bool:
    """A root sign or an accent stands above the line that it is on."""
    is_on_line = token.text.strip() in ("√", *_ACCENTS) and token.font.size > 0.9 * line.font.size
    return not is_on_line and (line.is_raised(token) or line.is_lowered(token))


def _is_centered(upper: list[Fragment], lower: list[Fragment]) -> bool:
    a, b = (x[0].left + x[-1].right for x in (upper, lower))
    return abs(a - b) / 2 < 0.2 * upper[0].font.size


def _script(tokens: list[Fragment], line: Line) -> Element:
    return to_mathml(tokens, make_line(tokens[:1], line.page)) if tokens else node("mrow")


def _symbols(tokens: list[Fragment]) -> Iterator[Element]:
    """Tokens are joined and cut anew, since a number's point comes in a font of its own."""
    for is_name, group in groupby(tokens, _is_name):
        text = "".join(token.text for token in group)
        if UNKNOWN in text:
            raise TooHardError
        if is_name:
            yield from (node("mi", name) for name in text.split())
            continue
        for piece in _ACCENTED.split(re.sub(r"\|{2,3}", "‖", re.sub(": ?=", "≔", text))):
            if _ACCENTED.fullmatch(piece):
                letter, accent = sorted(piece.replace(" ", ""), key=_ACCENTS.__contains__)
                yield node("mover", *tokenize(letter + accent))
            else:
                yield from tokenize(piece)


def _is_name(token: Fragment) -> bool:
    """Two letters in italics are two variables."""
    text = token.text.strip()
    return text.isalpha() and len(text) > 1 + (token.font.math or token.font.italic)
