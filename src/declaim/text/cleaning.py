"""Normalises a paragraph's characters and spaces, and maps offsets back to the source.

In cleaned text a line break stands only before an item of a list.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile

from anyascii import anyascii

from declaim.core.script import Hint, Reading, Span
from declaim.languages.language import Language
from declaim.languages.unreadable import BULLETS
from declaim.text.offsets import Steps

_LINE_ENDS = "\r\n\x0b\x0c\x85\u2028\u2029"
_ENTITIES = dict(
    zip("amp nbsp quot apos lt gt mdash ndash hellip".split(), "& \"'<>—–…", strict=True)
)
_UNCLEAN = re.compile(
    rf"(?P<hyphen>[-‐\xad](?<=[^\W\d_].)[ \t]*+[{_LINE_ENDS}]\s*+(?=[^\W\d_]))"
    r"|(?P<space>[ ]\s++|[^\S ]\s*+)"
    r"|(?P<accent>[\u0300-\u036f]++)"
    rf"|(?P<entity>&(?:{'|'.join(_ENTITIES)});)"
    r"|(?P<colour>\x1b\[[\d;]{0,30}[A-Za-z])"
    r"|[^ -~]"
)
_LIST_MARKER = re.compile(
    rf"[{BULLETS}]|(?:[-*+–|]|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}}|[IVX]{{1,4}})[.)])[ \t]"
)
_MARKED_LINE = re.compile(rf"[\r\n][ \t]*+(?:{_LIST_MARKER.pattern})")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)(?<!\d{4})[\u202f\u2009\xa0]\d{3}(?!\d)")
_INSIDE_A_WORD = re.compile(r"(?<=[A-Za-z]).[A-Za-z]")
_VARIANTS = {
    "-": "‐‑﹣",
    "–": "‒",
    "—": "―⸺⸻",
    "'": "ʼ´′",
    "": "ʻ",
    '"': "″",
    "“": "„‟「『",
    "”": "」』",
    "‘": "‚‛",
    ".": "。।",
    ",": "、،",
    "?": "؟‽",
    "…": "⋯",
    "°": "º˚",
    "μ": "µ",
    "/": "∕",
}
_PLAIN_FORMS = {variant: plain for plain, variants in _VARIANTS.items() for variant in variants}
_KEPT = frozenset("…™℠№⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪⅫ")


class Cleaned:
    """The cleaned `text` of `source[span]`, with its hints and languages placed in that text."""

    def __init__(
        self, source: str, span: Span, languages: Steps[Language], hints: Iterable[Hint] = ()
    ) -> None:
        self.source = source
        self.hints: list[tuple[Span, Hint]] = []
        self.has_accents = False
        self._language_at = languages.at
        self._pieces: list[str] = []
        self._length = 0
        # One entry for each edit that moves offsets: its start here, and (end here, source span).
        self._edit_starts = [-1]
        self._edits = [(0, span[0], span[0])]
        self._is_list = _is_list(source, span)
        position = span[0]
        for hint in hints:
            self._clean(position, hint.span[0])
            self._add_hint(hint)
            position = hint.span[1]
        self._clean(position, span[1])
        self.text = "".join(self._pieces)
        self._pieces.clear()
        self.languages = Steps(languages.at(span[0]))
        for start, _, language in languages.within(*span):
            self.languages.change(self._offset_of(start), language)

    def source_span(self, start: int, end: int) -> Span:
        """Where `text[start:end]` came from."""
        if len(self._edits) == 1:
            return self._edits[0][2] + start, self._edits[0][2] + end
        edit_end, source_start, source_end = self._edits[bisect_right(self._edit_starts, start) - 1]
        first = source_start if start < edit_end else source_end + start - edit_end
        edit_end, _, source_end = self._edits[bisect_left(self._edit_starts, end) - 1]
        return first, max(first, source_end + max(end - edit_end, 0))

    def _offset_of(self, source_offset: int) -> int:
        index = bisect_right(self._edits, source_offset, key=lambda edit: edit[1]) - 1
        edit_end, _, source_end = self._edits[index]
        if source_offset < source_end:
            return self._edit_starts[index]
        return edit_end + source_offset - source_end

    def _add_hint(self, hint: Hint) -> None:
        start = self._length
        if hint.reading is Reading.SILENT:
            # Signs may stand inside a word, as emphasis does; anything longer parts words.
            has_letters = any(map(str.isalnum, self.source[slice(*hint.span)]))
            self._replace(hint.span, " " * has_letters)
            return
        if hint.reading is Reading.PAUSE:
            self._replace(hint.span, "  ")
            self.hints.append(((start + 1, start + 1), hint))
            return
        self._clean(*hint.span)
        self.hints.append(((start, self._length), hint))

    def _clean(self, start: int, end: int) -> None:
        for match in _UNCLEAN.finditer(self.source, start, end):
            at = match.start()
            if match.lastgroup == "accent" and at > start:
                # The accent goes with its letter, so that the word's span holds both.
                self._keep(start, at - 1)
                letter = self.source[at - 1]
                if self._language_at(at - 1).keeps_accents:
                    letter = unicodedata.normalize("NFC", letter + match[0])
                self._replace((at - 1, match.end()), letter)
            else:
                self._keep(start, at)
                self._replace(match.span(), self._replacement(match))
            start = match.end()
        self._keep(start, end)

    def _keep(self, start: int, end: int) -> None:
        self._pieces.append(self.source[start:end])
        self._length += end - start

    def _replace(self, span: Span, text: str) -> None:
        if not len(text) == span[1] - span[0] == 1:
            self._edit_starts.append(self._length)
            self._edits.append((self._length + len(text), *span))
        self._pieces.append(text)
        self._length += len(text)

    def _replacement(self, match: re.Match[str]) -> str:
        source, (start, end) = self.source, match.span()
        language = self._language_at(start)
        if match.lastgroup == "colour":
            return "❖"  # A terminal's code is decoration, and is listed as such.
        if match.lastgroup == "space":
            if _SPACED_THOUSANDS.match(source, start):
                return language.thousands_separator
            return "\n" if self._is_list and _starts_list_item(match) else " "
        if match.lastgroup == "hyphen":
            is_split = source[start] == "\xad" or _is_split_word(source, start, end, language)
            return "" if is_split else "-"
        if match.lastgroup == "entity":
            return _ENTITIES[match[0][1:-1]]
        if match.lastgroup == "accent":
            return ""
        if match[0] in "ʻʼ" and not _INSIDE_A_WORD.match(source, start):
            return match[0]
        plain = _plain_form(match[0], language)
        self.has_accents |= match[0].isalpha()
        if "⁄" in plain[1:] and source[start - 1 : start].isdigit():
            return " " + plain
        return plain.upper() if match[0].isupper() and source[end : end + 1].isupper() else plain


def _is_list(source: str, span: Span) -> bool:
    """One marked line may be wrapped prose, unless a colon or a bullet shows otherwise."""
    first = _MARKED_LINE.search(source, *span)
    if first is None:
        return False
    return bool(
        first[0][-1] in BULLETS
        or source[span[0] : first.start()].rstrip().endswith(":")
        or _LIST_MARKER.match(source[span[0] : first.start()].lstrip())
        or _MARKED_LINE.search(source, first.end(), span[1])
    )


def _starts_list_item(space: re.Match[str]) -> bool:
    has_break = any(character in _LINE_ENDS for character in space[0])
    return has_break and bool(_LIST_MARKER.match(space.string, space.end()))


def _is_split_word(source: str, start: int, end: int, language: Language) -> bool:
    """Whether the hyphen at a line's end was put there by the typesetter."""
    left = "".join(takewhile(str.isalpha, reversed(source[max(start - 30, 0) : start])))[::-1]
    right = "".join(takewhile(str.isalpha, source[end : end + 30]))
    if right[:1].isupper() and not left.isupper():
        return False
    left, right = ("".join(_plain_form(each, language) for each in part) for part in (left, right))
    return language.is_split_word(left.lower(), right.lower())


@lru_cache(maxsize=4096)
def _plain_form(character: str, language: Language) -> str:
    if character in language.character_forms:
        return language.character_forms[character]
    if character in _PLAIN_FORMS:
        return _PLAIN_FORMS[character]
    category = unicodedata.category(character)
    if category == "Cc":
        return " "
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    if category == "Nd":
        return str(unicodedata.digit(character))
    if character in _KEPT:
        return character
    is_latin = unicodedata.name(character, "").startswith("LATIN") and character.isalpha()
    if is_latin and not language.keeps_accents:
        return re.sub("[^A-Za-z]", "", anyascii(character)) or character
    compatible = unicodedata.normalize("NFKC", character)
    is_plain = all(part.isascii() or part in "°⁄£¥¢₩" for part in compatible)
    return compatible if is_plain else character
