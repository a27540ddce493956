"""Finds sentences in a book's page and wraps them in spans, leaving its own markup as it is."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from enum import Enum, auto
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

import turbohtml

from declaim.documents.formats.html.parsing import protect_words
from declaim.documents.formats.tree import VOID_TAGS, mend_xml

ACTIVE_CLASS = "-epub-media-overlay-active"
WORD = re.compile(r"(?:[^\W\d_]|[\xad\u0300-\u036f])+|\d+")

_PIECE = re.compile(rf"(?P<word>{WORD.pattern})|(?P<space>[ \t\n]+)|.", re.S)
_STYLE = f"<style>.{ACTIVE_CLASS} {{ background-color: #ffe58a; color: #000; }}</style>"
_NAMESPACES = {
    "xmlns": "http://www.w3.org/1999/xhtml",
    "xmlns:epub": "http://www.idpf.org/2007/ops",
}
_SEALED = frozenset("head math ruby script select style svg textarea".split())
"""No span may stand inside these."""
_INLINE = frozenset(
    """a abbr acronym b bdi bdo big br cite code del dfn em font i img ins kbd mark math q ruby s
    samp small span strike strong sub sup svg time tt u var wbr""".split()
)
_NEAR_WORDS, _OPENING_WORDS = 40, 8


class _Kind(Enum):
    WORD = auto()
    SPACE = auto()
    SIGN = auto()
    """Punctuation, or anything inside a sealed element."""
    OPENING = auto()
    CLOSING = auto()
    BLOCK = auto()
    """Either tag of an element that no span may hold."""


class Page:
    """XHTML as a list of pieces: tags, words, spaces and signs. Sentences are found in order."""

    def __init__(self, text: str) -> None:
        self.tags: set[str] = set()
        self._pieces: list[str] = []
        self._kinds: list[_Kind] = []
        self._keys: list[str] = []  # These three have an item for each word.
        self._word_pieces: list[int] = []
        self._lines: list[int] = []
        self._places = defaultdict[str, list[int]](list)
        self._next_word = self._next_piece = 0
        try:
            self._parse(mend_xml(text))
        except expat.ExpatError:
            self._parse(turbohtml.parse(protect_words(text)).serialize(turbohtml.Html(xml=True)))
            self._lines.clear()  # They are no longer those of the file.

    def find(self, words: Sequence[str], first_line: int, last_line: float) -> dict[int, int]:
        """The piece that holds each of a sentence's words, by index; nothing if it is not here.

        The page may have more, such as a note's mark, or less, such as a table's headings again.
        """
        keys = [_key(word) for word in words]
        start = max(self._next_word, bisect_left(self._lines, first_line))
        stop = bisect_right(self._lines, last_line) if self._lines else len(self._keys)
        found = self._match(keys, start, stop)
        if keys and not found:  # It may follow much that is not spoken.
            opening, places = keys[:_OPENING_WORDS], self._places[keys[0]]
            places = places[bisect_left(places, start) : bisect_left(places, stop)]
            alike = (at for at in places if self._keys[at : at + len(opening)] == opening)
            found = self._match(keys, next(alike, stop), stop)
        self._next_word = max(found.values(), default=self._next_word - 1) + 1
        return {index: self._word_pieces[at] for index, at in found.items()}

    def stretches(self, first: int, last: int) -> Iterator[range]:
        """The pieces of a sentence, from its first and last words, in runs that a span can hold.

        There are several only where it crosses the edge of an element.
        """
        kinds, opened, cuts = self._kinds, [], []
        while first > self._next_piece and kinds[first - 1] is not _Kind.BLOCK:
            first -= 1
        while kinds[first] is _Kind.SPACE:
            first += 1
        while kinds[last + 1] not in (_Kind.WORD, _Kind.SPACE, _Kind.BLOCK):
            last += 1
        self._next_piece = last + 1
        for at in range(first, last + 1):
            if kinds[at] is _Kind.OPENING:
                opened.append(at)
            elif kinds[at] is _Kind.CLOSING and opened:
                opened.pop()
            elif kinds[at] in (_Kind.CLOSING, _Kind.BLOCK):
                cuts += [*opened, at]
                opened = []
        for cut in [*cuts, *opened, last + 1]:
            yield range(first, cut)
            first = cut + 1

    def wrap(self, pieces: range, name: str) -> None:
        self._pieces[pieces[0]] = f'<span id="{name}">{self._pieces[pieces[0]]}'
        self._pieces[pieces[-1]] += "</span>"

    def xhtml(self) -> str:
        markup = "".join(self._pieces).replace("</head>", f"{_STYLE}</head>", 1)
        return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE html>\n{markup}\n'

    def _match(self, keys: list[str], start: int, stop: int) -> dict[int, int]:
        if self._keys[start : start + len(keys)] == keys:
            return {index: start + index for index in range(len(keys))}
        near = self._keys[start : min(start + len(keys) + _NEAR_WORDS, stop)]
        runs = SequenceMatcher(None, keys, near, autojunk=False).get_matching_blocks()
        found = {run.a + at: start + run.b + at for run in runs for at in range(run.size)}
        return found if 2 * len(found) > len(keys) or start in found.values() else {}

    def _parse(self, text: str) -> None:
        sealed = [False]
        for event, name, attributes, line in _events(text):
            tag = name.rpartition(":")[2].lower()
            if event == "text":
                self._add_text(name, line, sealed[-1])
                continue
            if event == "start":
                self.tags.add(tag)
                given = attributes if self._pieces else _NAMESPACES | attributes
                markup = "".join(f" {key}={quoteattr(value)}" for key, value in given.items())
                markup = f"<{name}{markup}{'/' * (name in VOID_TAGS)}>"
                if tag == "meta" and {"charset", "http-equiv"} & attributes.keys():
                    markup = ""  # The page is now UTF-8, and EPUB 3 refuses EPUB 2's forms.
                kind, is_inside = _Kind.OPENING, sealed[-1]
                sealed.append(is_inside or tag in _SEALED)
            else:
                sealed.pop()
                kind, is_inside = _Kind.CLOSING, sealed[-1]
                markup = "" if name in VOID_TAGS else f"</{name}>"
            self._pieces.append(markup)
            self._kinds.append(_Kind.SIGN if is_inside else kind if tag in _INLINE else _Kind.BLOCK)

    def _add_text(self, text: str, line: int, is_sealed: bool) -> None:
        for piece in _PIECE.finditer(text):
            kind = _Kind.SIGN if is_sealed else _Kind[(piece.lastgroup or "sign").upper()]
            if kind is _Kind.WORD:
                self._places[_key(piece[0])].append(len(self._keys))
                self._keys.append(_key(piece[0]))
                self._word_pieces.append(len(self._pieces))
                self._lines.append(max([line, *self._lines[-1:]]))
            line += piece[0].count("\n")
            self._pieces.append(escape(piece[0]))
            self._kinds.append(kind)


def _events(text: str) -> list[tuple[str, str, dict[str, str], int]]:
    """Each tag and text, with its line. Unlike the reader's tree, this keeps prefixes."""
    parser = expat.ParserCreate()
    parser.buffer_text, parser.buffer_size = True, 1 << 20
    events: list[tuple[str, str, dict[str, str], int]] = []

    def note(event: str, name: str, attributes: dict[str, str]) -> None:
        line = parser.CurrentLineNumber - name.count("\n")  # Text is told at its end.
        events.append((event, name, attributes, line))

    parser.StartElementHandler = lambda name, attributes: note("start", name, attributes)
    parser.EndElementHandler = lambda name: note("end", name, {})
    parser.CharacterDataHandler = lambda data: note("text", data, {})
    parser.Parse(text, True)
    return events


def _key(word: str) -> str:
    return unicodedata.normalize("NFKC", word.replace("\xad", "")).casefold()
