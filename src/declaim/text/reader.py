"""A Script in, Phrases out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from declaim.errors import UsageError
from declaim.script import Chapter, Mark, Paragraph, Phrase, Script
from declaim.text import pauses
from declaim.text.hints import merge_hints
from declaim.text.paragraph import Draft, Lines, ParagraphReader

if TYPE_CHECKING:
    from declaim.text.lexicon import Lexicon

_BLANK_LINE = re.compile(r"(?>\r\n?|\n)[^\S\r\n]*+[\r\n]\s*+|\u2029")


def read_text(
    text: str, lexicon: Lexicon | None = None, *, max_phones: int = 200
) -> Iterator[Phrase]:
    """Read a plain string, in which blank lines part paragraphs. Spans index the string."""
    edges = [0, *(edge for blank in _BLANK_LINE.finditer(text) for edge in blank.span()), len(text)]
    paragraphs = tuple(map(Paragraph, zip(edges[::2], edges[1::2], strict=True)))
    return read_script(Script(text, (Chapter("", paragraphs),)), lexicon, max_phones=max_phones)


def read_script(
    script: Script, lexicon: Lexicon | None = None, *, max_phones: int = 200
) -> Iterator[Phrase]:
    """Yield a script's phrases lazily and in order, none with more than `max_phones` phones."""
    if max_phones < 1:
        raise UsageError(f"max_phones {max_phones} is out of range; choose 1 or more")
    return _with_pauses(_drafts(script, lexicon, max_phones))


def _drafts(script: Script, lexicon: Lexicon | None, max_phones: int) -> Iterator[Draft]:
    lines = Lines(script.text)
    for index, chapter in enumerate(script.chapters):
        for paragraph in chapter.paragraphs:
            drafts: Iterable[Draft] = ()
            if paragraph.clip is None:
                from_lexicon = lexicon.hints(script.text, paragraph.span) if lexicon else []
                hints = merge_hints(paragraph.hints, from_lexicon, paragraph.span)
                reader = ParagraphReader(script.text, paragraph, hints, index, lines)
                drafts = reader.drafts(max_phones)
            yield from _with_asked_pauses(drafts, paragraph, index)


def _with_asked_pauses(
    drafts: Iterable[Draft], paragraph: Paragraph, chapter: int
) -> Iterator[Draft]:
    """Put each pause on the draft before it. A clip, or a pause alone, gets a wordless draft."""
    last = None
    for draft in drafts:
        if last and draft.is_pause_asked and not (draft.phrase.words or draft.phrase.text):
            last = _resting(last, draft.phrase.pause_after)
            continue
        if last:
            yield last
        last = draft
    if last is None and (paragraph.clip is not None or paragraph.pause_after is not None):
        phrase = Phrase("", paragraph.span, (), chapter, paragraph.speaker, clip=paragraph.clip)
        last = Draft(phrase, paragraph)
    if last:
        yield last if paragraph.pause_after is None else _resting(last, paragraph.pause_after)


def _resting(draft: Draft, seconds: float) -> Draft:
    already = draft.phrase.pause_after if draft.is_pause_asked else 0.0
    return Draft(replace(draft.phrase, pause_after=already + seconds), draft.paragraph, True)


def _with_pauses(drafts: Iterable[Draft]) -> Iterator[Phrase]:
    """Settle each pause once it is known what follows. A pause that was asked for stands alone."""
    held: Draft | None = None
    rested = 0.0
    is_rest_asked = True  # Nothing rests before the first sound.
    for draft in drafts:
        if held:
            phrase = held.phrase
            if phrase.words or phrase.clip is not None:
                rested, is_rest_asked = 0.0, False
            is_rest_asked |= held.is_pause_asked
            if not is_rest_asked:
                pause = round(max(_natural_pause(held, draft) - rested, 0.0), 3)
                phrase = (
                    phrase if pause == phrase.pause_after else replace(phrase, pause_after=pause)
                )
            rested += phrase.pause_after
            yield phrase
        held = draft
    if held:
        yield held.phrase


def _natural_pause(draft: Draft, following: Draft) -> float:
    phrase, next_phrase = draft.phrase, following.phrase
    is_new_chapter = next_phrase.chapter != phrase.chapter
    is_pause_next = following.is_pause_asked and not next_phrase.words and next_phrase.clip is None
    if is_pause_next and not is_new_chapter:
        return 0.0
    if following.paragraph is draft.paragraph:
        return phrase.pause_after
    mark = phrase.words[-1].mark if phrase.words else Mark.STOP
    pause = pauses.between(draft.paragraph, mark, following.paragraph, is_new_chapter)
    is_ornament = not phrase.words and phrase.omitted and phrase.span[0] <= draft.paragraph.span[0]
    return max(pause, pauses.SCENE) if is_ornament else pause
