"""A project as the studio holds it in memory: parsed safely, cast, and readable from any word."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import dropwhile
from pathlib import Path
from typing import Any

from declaim.core.script import DIALOGUE, Paragraph, Phrase, Script
from declaim.narration.casting import speakers_in
from declaim.narration.sound_cues import tie_cues
from declaim.project import Book
from declaim.server.studio.parsing import parse_apart
from declaim.text.pauses import SENTENCE

_LONGEST_PARAGRAPH = 6000
_PIECE = re.compile(r".{2000,4000}?[a-z]{4}[.!?]\S?\s|.{4000}\S*\s", re.S)
_CHARACTERS_A_SECOND = 16


class GuardedBook(Book):
    """A book whose sources are parsed in another process, within the server's limits."""

    def __init__(self, *arguments: Any, **given: Any) -> None:
        self._parsed: dict[Path, tuple[object, set[str], Script]] = {}
        super().__init__(*arguments, **given)

    def _read(self, source: Path) -> Script:
        """Casting someone who already speaks is heard at once, since it parses nothing."""
        options = {name: getattr(self.options, name) for name in ("keep", "read_as", "characters")}
        cast = set(self.options.cast)
        if source in self._parsed:
            earlier_options, earlier_cast, script = self._parsed[source]
            known = {*earlier_cast, *speakers_in(script), *[DIALOGUE] * options["characters"]}
            if options == earlier_options and earlier_cast <= cast <= known:
                return tie_cues(script, self.options.clips)
        script = parse_apart(source, speakers=tuple(self.options.cast), **options)
        self._parsed[source] = options, cast, script
        return tie_cues(script, self.options.clips)


class OpenBook:
    """One revision of a book. Offsets count characters of `script.text`."""

    def __init__(self, book: Book) -> None:
        self.book, self.voices = book, book.voices()
        self.title = book.options.encoding.title or book.script.title or book.sources[0].stem
        self.author = book.options.encoding.author or book.script.author
        self.text_revision = _digest(book.script.text)
        project = json.dumps(asdict(book.project), sort_keys=True)
        self.revision = _digest(project + self.text_revision)
        self.script = book.script.with_paragraphs(partial(_in_pieces, book.script.text))
        """The book's script, in which no paragraph is too long to be read at once."""

    @property
    def seconds(self) -> float:
        """An estimate of its length, which is made without reading it."""
        seconds = sum(
            (paragraph.span[1] - paragraph.span[0]) / _CHARACTERS_A_SECOND / paragraph.speed
            + (paragraph.pause_after or 0)
            + sum(hint.seconds for hint in paragraph.hints)
            for paragraph in self.script.paragraphs
        )
        return seconds / self.book.options.delivery.speed

    def phrases(self, start: int, end: float = float("inf")) -> Iterator[Phrase]:
        """The phrases of each paragraph that lies in a range, wholly or in part."""
        script = self.script.with_paragraphs(
            lambda each: [each] if start < each.span[1] and each.span[0] < end else []
        )
        return self.book.narrator.phrases(script, self.voices)

    def phrases_from(self, offset: int) -> Iterator[Phrase]:
        """From the phrase of the first word that ends after an offset, to the book's end."""
        return dropwhile(
            lambda phrase: not phrase.words or phrase.words[-1].span[1] <= offset,
            self.phrases(offset),
        )


def _in_pieces(text: str, paragraph: Paragraph) -> Iterator[Paragraph]:
    """A long paragraph is cut, at the ends of sentences where those can be found."""
    start, end = paragraph.span
    while end - start > _LONGEST_PARAGRAPH and (piece := _PIECE.match(text, start, end)):
        yield replace(paragraph.part(*piece.span()), pause_after=SENTENCE)
        start = piece.end()
    yield paragraph if start == paragraph.span[0] else paragraph.part(start, end)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
