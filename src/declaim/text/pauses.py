"""How long a narrator rests, in seconds. Takes have no silence of their own at either end."""

from declaim.script import Mark, Paragraph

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


def after_mark(mark: Mark) -> float:
    return _AFTER_MARK.get(mark, SENTENCE)


def between(last: Paragraph, mark: Mark, following: Paragraph, is_new_chapter: bool) -> float:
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
