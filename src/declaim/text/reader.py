"""A Script in, Phrases out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from declaim.core.script import DEFAULT_LANGUAGE, Chapter, Paragraph, Phrase, Script, Word
from declaim.errors import UsageError
from declaim.languages.language import Language
from declaim.languages.registry import load_language
from declaim.text.pauses import Draft, settled, with_asked_pauses

if TYPE_CHECKING:
    from declaim.text.lexicon import Lexicon

UNCUT = 10**9
"""A `max_phones` that leaves each sentence as it is written: whole, and with no breaths added."""
_BLANK_LINE = re.compile(r"(?>\r\n?|\n)[^\S\r\n]*+[\r\n]\s*+|\u2029")


def read_text(
    text: str, lexicon: Lexicon | None = None, *, max_phones: int = 200, language: str | None = None
) -> Iterator[Phrase]:
    """Read a plain string, in which blank lines part paragraphs. Spans index the string."""
    edges = [0, *(edge for blank in _BLANK_LINE.finditer(text) for edge in blank.span()), len(text)]
    paragraphs = tuple(map(Paragraph, zip(edges[::2], edges[1::2], strict=True)))
    return read_script(
        Script(text, (Chapter("", paragraphs),)), lexicon, max_phones=max_phones, language=language
    )


def spoken_words(text: str, *, language: str | None = None) -> tuple[Word, ...]:
    """The words of a plain string, without its phrases."""
    return tuple(word for phrase in read_text(text, language=language) for word in phrase.words)


def read_script(
    script: Script,
    lexicon: Lexicon | None = None,
    *,
    max_phones: int = 200,
    language: str | None = None,
) -> Iterator[Phrase]:
    """Yield a script's phrases lazily and in order, none with more than `max_phones` phones.

    `language` is a code such as "en-GB" or "fr". Without it, the script's own is used, and any
    English is then read as American.
    """
    if max_phones < 1:
        raise UsageError(f"max_phones {max_phones} is out of range; choose 1 or more")
    reading = load_language(language or _default_for(script.language))
    return settled(_drafts(script, lexicon, max_phones, reading))


def _default_for(tag: str | None) -> str:
    return tag if tag and _primary(tag) != _primary(DEFAULT_LANGUAGE) else DEFAULT_LANGUAGE


def _primary(tag: str) -> str:
    """The language of a tag, without its region."""
    return re.split("[-_]", tag.lower())[0]


def _drafts(
    script: Script, lexicon: Lexicon | None, max_phones: int, language: Language
) -> Iterator[Draft]:
    # These load on first use, since much that imports this package never reads.
    from declaim.text.hints import merge_hints
    from declaim.text.mojibake import mojibake_hints
    from declaim.text.paragraph import Lines, ParagraphReader

    lines = Lines(script.text)
    for index, chapter in enumerate(script.chapters):
        for paragraph in chapter.paragraphs:
            drafts: Iterable[Draft] = ()
            if paragraph.clip is None:
                from_lexicon = (
                    lexicon.hints(script.text, paragraph.span, language.code) if lexicon else []
                )
                written = (*paragraph.hints, *mojibake_hints(script.text, paragraph.span))
                hints = merge_hints(written, from_lexicon, paragraph.span)
                reader = ParagraphReader(script.text, paragraph, hints, index, lines, language)
                drafts = reader.drafts(max_phones, cuts=max_phones != UNCUT)
            yield from with_asked_pauses(drafts, paragraph, index)
