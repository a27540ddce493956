"""The pauses between phrases, in seconds. Their audio has no silence of its own at either end."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from declaim.core.script import Mark, Paragraph, Phrase

FORCED_SPLIT = 0.12
CLAUSE = 0.25
SENTENCE = 0.5
CHANGE_OF_SPEAKER = 0.65
PARAGRAPH = 0.85
HEADING = 1.2
SCENE = 1.6
CHAPTER = 2.2

_AFTER_MARK = {
    Mark.NONE: FORCED_SPLIT,
    Mark.BREATH: FORCED_SPLIT,
    Mark.COMMA: CLAUSE,
    Mark.DASH: 0.3,
    Mark.COLON: 0.35,
    Mark.ELLIPSIS: 0.6,
    Mark.QUESTION: 0.55,
    Mark.WH_QUESTION: 0.55,
}


class Pending(NamedTuple):
    """A phrase whose pause still depends on what follows, unless the writer asked for it."""

    phrase: Phrase
    paragraph: Paragraph
    is_pause_asked: bool = False


def after_mark(mark: Mark) -> float:
    return _AFTER_MARK.get(mark, SENTENCE)


def at_change_of_voice(mark: Mark) -> float:
    """Where the speaker or the language changes within a sentence, only punctuation pauses."""
    return 0.0 if mark in (Mark.NONE, Mark.BREATH) else min(after_mark(mark), CLAUSE)


def with_asked_pauses(
    phrases: Iterable[Pending], paragraph: Paragraph, chapter: int
) -> Iterator[Pending]:
    """Put each pause on the phrase before it. A clip, or a pause alone, gets a wordless phrase."""
    last = None
    for pending in phrases:
        if last and pending.is_pause_asked and not (pending.phrase.words or pending.phrase.text):
            last = _with_asked_pause(last, pending.phrase.pause_after)
            continue
        if last:
            yield last
        last = pending
    if last is None and (paragraph.clip is not None or paragraph.pause_after is not None):
        phrase = Phrase("", paragraph.span, (), chapter, paragraph.speaker, clip=paragraph.clip)
        last = Pending(phrase, paragraph)
    if last and paragraph.pause_after is not None:
        last = _with_asked_pause(last, paragraph.pause_after)
    if last:
        yield last


def _with_asked_pause(pending: Pending, seconds: float) -> Pending:
    already = pending.phrase.pause_after if pending.is_pause_asked else 0.0
    return Pending(replace(pending.phrase, pause_after=already + seconds), pending.paragraph, True)


def settled(phrases: Iterable[Pending]) -> Iterator[Phrase]:
    """Settle each pause once it is known what follows. A pause that was asked for stands alone."""
    held: Pending | None = None
    paused = 0.0
    is_asked = True  # There is no pause before the first sound.
    for pending in phrases:
        if held:
            phrase = held.phrase
            if phrase.words or phrase.clip is not None:
                paused, is_asked = 0.0, False
            is_asked |= held.is_pause_asked
            if not is_asked:
                pause = round(max(_natural_pause(held, pending) - paused, 0.0), 3)
                if pause != phrase.pause_after:
                    phrase = replace(phrase, pause_after=pause)
            paused += phrase.pause_after
            yield phrase
        held = pending
    if held:
        yield held.phrase


def _natural_pause(pending: Pending, following: Pending) -> float:
    phrase, next_phrase = pending.phrase, following.phrase
    is_new_chapter = next_phrase.chapter != phrase.chapter
    is_pause_next = following.is_pause_asked and not next_phrase.words and next_phrase.clip is None
    if is_pause_next and not is_new_chapter:
        return 0.0
    if following.paragraph is pending.paragraph:
        return phrase.pause_after
    mark = phrase.words[-1].mark if phrase.words else Mark.STOP
    pause = _between(pending.paragraph, mark, following.paragraph, is_new_chapter)
    is_ornament = (
        not phrase.words and phrase.omitted and phrase.span[0] <= pending.paragraph.span[0]
    )
    return max(pause, SCENE) if is_ornament else pause


def _between(last: Paragraph, mark: Mark, following: Paragraph, is_new_chapter: bool) -> float:
    """The pause between a paragraph that ends in `mark` and the next one that is heard."""
    if is_new_chapter:
        return CHAPTER
    if last.heading:
        return HEADING
    if following.heading:
        return SCENE
    if last.speaker != following.speaker:
        return CHANGE_OF_SPEAKER
    return SENTENCE if mark in (Mark.COMMA, Mark.COLON) else PARAGRAPH
