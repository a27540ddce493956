"""A Script in, Phrases out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from anyascii import anyascii

from declaim.script import Chapter, Mark, Paragraph, Phrase, Script, Word
from declaim.text.questions import question_mark

if TYPE_CHECKING:
    from declaim.text.lexicon import Lexicon

_WORD = re.compile(
    r"(?P<letter>(?<![\w'’])(?:[A-HJ-Z](?=\.)|I(?=\.[A-Z]\.)|(?<=\.)I(?=\.)|[a-z](?=\.[a-z]\.)"
    r"|(?<=\b[a-z]\.)[a-z](?=\.)))|[^\W\d_]+(?:['’][^\W\d_]+)*"
)
_TITLES = {"mr": "mister", "mrs": "missus", "dr": "doctor", "st": "saint"}
_MARKS = (
    (r"\?", Mark.QUESTION),
    (r"!", Mark.EXCLAMATION),
    (r"…|\.\s?\.\s?\.", Mark.ELLIPSIS),
    (r"\.", Mark.STOP),
    (r"[—–]|--|\s-|-\s", Mark.DASH),
    (r"[;:]", Mark.COLON),
    (r"[,()\[\]]", Mark.COMMA),
)
_FINAL = (Mark.QUESTION, Mark.EXCLAMATION, Mark.STOP)


@dataclass(slots=True)
class _Item:
    word: str
    written: str
    start: int
    end: int
    is_letter: bool
    mark: Mark = Mark.NONE
    opens: bool = False
    closes: bool = False


def read_text(
    text: str, lexicon: Lexicon | None = None, *, max_phones: int = 200
) -> Iterator[Phrase]:
    """Read a plain string, in which blank lines part paragraphs."""
    paragraphs = tuple(Paragraph(m.span()) for m in re.finditer(r"(?:[^\n]|\n(?!\s*\n))+", text))
    return read_script(Script(text, (Chapter("", paragraphs),)), lexicon, max_phones=max_phones)


def read_script(
    script: Script, lexicon: Lexicon | None = None, *, max_phones: int = 200
) -> Iterator[Phrase]:
    """Yield the phrases of a script, in order."""
    for index, chapter in enumerate(script.chapters):
        for paragraph in chapter.paragraphs:
            for sentence in _sentences(script.text, *paragraph.span):
                yield _phrase(script.text, sentence, index, paragraph)


def _sentences(text: str, start: int, end: int) -> Iterator[list[_Item]]:
    matches = list(_WORD.finditer(text, start, end))
    sentence: list[_Item] = []
    for index, match in enumerate(matches):
        is_last = index == len(matches) - 1
        before = text[matches[index - 1].end() if index else start : match.start()]
        gap = text[match.end() : end if is_last else matches[index + 1].start()]
        word = re.sub("[^a-z']", "", anyascii(match[0]).lower()) or "a"
        item = _Item(_TITLES.get(word, word), match[0], *match.span(), bool(match["letter"]))
        if (item.is_letter or word in _TITLES) and not is_last:
            gap = gap.removeprefix(".")
        item.mark = next((mark for sign, mark in _MARKS if re.search(sign, gap)), Mark.NONE)
        item.opens = bool(re.search(r"""[“‘«]|(?:[\s(—-]%s)["']+$""" % ("" if index else "|^"), before))
        inside = item.opens or any(other.opens for other in sentence) or item.mark is not Mark.NONE
        item.closes = bool(re.match(r"""[^\s"]*"(?:\W|$)|\S*[”»]""", gap + "x" * (not is_last)))
        item.closes |= inside and bool(re.match(r"""\S*['’](?:\W|$)""", gap + "x" * (not is_last)))
        sentence.append(item)
        if is_last or (item.mark in _FINAL and matches[index + 1][0][0].isupper()):
            if item.mark in (Mark.NONE, Mark.COMMA) and not gap.lstrip().startswith(","):
                item.mark = Mark.STOP
            yield sentence
            sentence = []


def _phrase(text: str, items: list[_Item], chapter: int, paragraph: Paragraph) -> Phrase:
    from declaim.text.pronunciation import Spoken, pronounce

    clauses: list[list[str]] = [[]]
    for item in items:
        if item.opens:
            clauses = [[]]
        clauses[-1].append(item.word)
        if item.mark is Mark.QUESTION:
            item.mark = question_mark(clauses)
        if item.mark is not Mark.NONE:
            clauses = [*clauses, []] if item.mark is Mark.COMMA else [[]]
    sounds = pronounce([Spoken(i.word, i.written, i.is_letter, i.mark) for i in items])
    words = tuple(
        Word(i.word, s.phones, (i.start, i.end), i.mark, i.opens, i.closes, s.guessed)
        for i, s in zip(items, sounds, strict=True)
    )
    span = items[0].start, items[-1].end
    source = " ".join(text[span[0] : span[1]].split())
    return Phrase(source, span, words, chapter, paragraph.speaker, 0.4)
