"""Reads a script, or a plain string, into phrases."""

import re
from collections.abc import Iterable, Iterator, Mapping

from declaim.core.script import Chapter, Paragraph, Phrase, Script, Word
from declaim.errors import UsageError
from declaim.text.lexicon import Lexicon
from declaim.text.offsets import Lines
from declaim.text.paragraph import ParagraphReader
from declaim.text.passages import LanguageChoice
from declaim.text.pauses import Pending, settled, with_asked_pauses

UNCUT = 10**9
"""A `max_phones` that leaves each sentence as it is written: whole, and with no breaths added."""
_BLANK_LINE = re.compile(r"(?>\r\n?|\n)[^\S\r\n]*+[\r\n]\s*+|\u2029")


def read_text(
    text: str, lexicon: Lexicon | None = None, *, max_phones: int = 200, language: str | None = None
) -> Iterator[Phrase]:
    """Read a plain string, in which blank lines part paragraphs. Spans index the string."""
    return read_script(plain_script(text), lexicon, max_phones=max_phones, language=language)


def plain_script(text: str, start: int = 0) -> Script:
    """A string from `start` on as paragraphs, with no search for chapters, speakers or cues."""
    blanks = _BLANK_LINE.finditer(text, start)
    edges = [start, *(edge for blank in blanks for edge in blank.span()), len(text)]
    paragraphs = tuple(map(Paragraph, zip(edges[::2], edges[1::2], strict=True)))
    return Script(text, (Chapter("", paragraphs),))


def spoken_words(text: str, *, language: str | None = None) -> tuple[Word, ...]:
    """The words of a plain string, without its phrases."""
    return tuple(word for phrase in read_text(text, language=language) for word in phrase.words)


def read_script(
    script: Script,
    lexicon: Lexicon | None = None,
    *,
    max_phones: int = 200,
    language: str | None = None,
    voice_languages: Mapping[str | None, str] | None = None,
) -> Iterator[Phrase]:
    """Yield a script's phrases lazily and in order, none with more than `max_phones` phonemes.

    `language` is a code such as "en-GB" or "fr", and overrides the script's own. Without it,
    English is American, except for a speaker whose voice is British in `voice_languages`; there,
    None stands for the narrator.
    """
    if max_phones < 1:
        raise UsageError(f"max_phones {max_phones} is out of range; choose 1 or more")
    choice = LanguageChoice(language, script.language, voice_languages or {})
    return settled(_pending_phrases(script, lexicon, max_phones, choice))


def _pending_phrases(
    script: Script, lexicon: Lexicon | None, max_phones: int, choice: LanguageChoice
) -> Iterator[Pending]:
    lines = Lines(script.text)
    for index, chapter in enumerate(script.chapters):
        for paragraph in chapter.paragraphs:
            phrases: Iterable[Pending] = ()
            if paragraph.clip is None:
                reader = ParagraphReader(script.text, paragraph, index, lines, lexicon, choice)
                phrases = reader.phrases(max_phones, cuts=max_phones != UNCUT)
            yield from with_asked_pauses(phrases, paragraph, index)
