"""How long a narrator rests, in seconds. Takes have no silence of their own at either end."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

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


@dataclass(frozen=True, slots=True)
class Draft:
    """A phrase whose pause may yet give way to the layout, unless the writer asked for it."""

    phrase: Phrase
    paragraph: Paragraph
    is_pause_asked: bool = False


def after_mark(mark: Mark) -> float:
    return _AFTER_MARK.get(mark, SENTENCE)


def with_asked_pauses(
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


def settled(drafts: Iterable[Draft]) -> Iterator[Phrase]:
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
    pause = _between(draft.paragraph, mark, following.paragraph, is_new_chapter)
    is_ornament = not phrase.words and phrase.omitted and phrase.span[0] <= draft.paragraph.span[0]
    return max(pause, SCENE) if is_ornament else pause


def _between(last: Paragraph, mark: Mark, following: Paragraph, is_new_chapter: bool) -> float:
    """The rest between a paragraph that ends in `mark` and the next one that is heard."""
    if is_new_chapter:
        return CHAPTER
    if last.heading:
        return HEADING
    if following.heading:
        return SCENE
    if last.speaker != following.speaker:
        return CHANGE_OF_SPEAKER
    return SENTENCE if mark in (Mark.COMMA, Mark.COLON) else PARAGRAPH
