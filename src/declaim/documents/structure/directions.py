"""A script's stage directions, sound cues and timings.

Brackets also hold asides that belong to the text, so a direction is known by its words.
"""

import re
from collections.abc import Iterator

from declaim.core.script import Kind, Span
from declaim.documents.manuscript import Block, Manuscript, one_line
from declaim.documents.structure.cues import is_cue
from declaim.documents.structure.shapes import count_sentence_words
from declaim.languages.document_words import any_of, words

_NOTES = "[♩-♬🎵🎶🎧🎼🔊🔔🔈🔉]\ufe0f?"
_STARS = r"[*_]{0,3}"
_SOUND_LABEL = rf"{any_of('sound_labels')} ?[:—–]"
_CANDIDATE = re.compile(
    rf"{_STARS}(?P<note>{_NOTES} ?)?{_STARS}"
    r"(?:\[(?P<square>[^\[\]]{1,300})\]|\((?P<round>[^()]{1,300})\)"
    rf"|(?(note)(?P<sung>\w[\w ,:—–-]{{1,100}}+)|(?<=\*)(?P<starred>\w[\w ,]{{1,60}}+)(?=\*))"
    rf"|(?<![^\r\n*])(?P<labelled>{_SOUND_LABEL.upper()}[^\r\n]{{1,300}}))"
    rf"{_STARS}(?: ?{_NOTES}{_STARS})?"
)
_LABELLED = re.compile(rf"\W*{_SOUND_LABEL}", re.I)
_WORD = re.compile(r"[^\W\d_]+")
_SOUNDS, _ACTIONS = words("sounds"), words("actions")
_VOCABULARY = _SOUNDS | _ACTIONS | words("direction_words")
_MAX_INLINE_WORDS = 6

_TIME = r"\d{1,2}(?::\d\d){1,2}"
_TIMING = re.compile(
    rf"(?:[-–—|] )?[\[(]?(?<![\d:])(?P<start>{_TIME})(?: ?[-–—] ?(?P<end>{_TIME}))?[\])]?"
    r"(?: ?[-–—|:](?= ))?"
)
_MAX_TIMED_LINE = 100


def omit_directions(manuscript: Manuscript, is_script: bool) -> None:
    """A document without speakers is a script too if a sound cue has a line to itself."""
    text, blocks = manuscript.text, manuscript.blocks
    is_script = is_script or any(any(_directions(text, block, False)) for block in blocks)
    for block in blocks if is_script else ():
        spans = _directions(text, block, True)
        manuscript.silence(block, spans, Kind.DIRECTIONS, "stage direction")
    _omit_timings(manuscript, is_script)


def _directions(text: str, block: Block, is_script: bool) -> Iterator[Span]:
    for match in _CANDIDATE.finditer(text, block.start, block.end):
        form = match.lastgroup or ""
        is_pause = form in ("square", "round") and is_cue(one_line(match[form]))
        form = "square" if match["note"] else form
        if not is_pause and _is_direction(text, match.span(), block, form, is_script):
            yield match.span()
    for passage in block.passages:  # Markup has taken the stars from "*laughs*".
        start, end = passage.span
        is_italic = passage.emphasis and block.start <= start < end <= block.end
        if is_italic and _is_direction(text, passage.span, block, "starred", is_script):
            yield passage.span


def _is_direction(text: str, span: Span, block: Block, form: str, is_script: bool) -> bool:
    cue = one_line(text[slice(*span)])
    found = _WORD.findall(cue.lower())
    before = text[max(span[0] - 20, block.start) : span[0]].rstrip(" \t")
    after = text[span[1] : min(span[1] + 20, block.end)].lstrip(" \t")
    is_alone = before[-1:] in "\r\n" and after[:1] in "\r\n"
    is_between_sentences = not before[-1:].isalnum() and not after[:1].islower()
    has_sound, has_action = not _SOUNDS.isdisjoint(found), not _ACTIONS.isdisjoint(found)
    is_plain = (has_sound or has_action) and _VOCABULARY.issuperset(found)
    is_labelled = bool(_LABELLED.match(cue))
    if not found or (count_sentence_words(cue) and not is_labelled):
        return False
    if not is_script:
        is_cue_form = form == "square" or (form == "round" and has_sound and len(found) > 1)
        return is_alone and is_cue_form and (is_plain or is_labelled or "music" in found)
    if form == "starred":
        return is_plain and is_between_sentences and (has_action or is_alone)
    if is_labelled or (is_alone and (has_sound or has_action)):
        return True
    if form == "square":
        is_brief = len(found) <= _MAX_INLINE_WORDS
        if (is_brief and (has_sound or has_action)) or (is_alone and _VOCABULARY.issuperset(found)):
            return True
    if is_plain:
        return is_between_sentences or has_action
    return not before and _is_manner(cue.lstrip("*_[("), found)


def _is_manner(cue: str, found: list[str]) -> bool:
    """ "(excited)" or "(turning to Ann)", which says how a turn is spoken."""
    if len(found) > _MAX_INLINE_WORDS or any(map(str.isdigit, cue)):
        return False
    has_ending = cue[0].islower() and found[0].endswith(tuple(words("manner_endings")))
    return has_ending or found[0] in _ACTIONS or found[0] in words("manners")


def _omit_timings(manuscript: Manuscript, is_script: bool) -> None:
    """Times in headings count from zero. A timetable's do not, and they are spoken."""
    timed = [
        (block, match)
        for block in manuscript.blocks
        if block.end - block.start <= _MAX_TIMED_LINE and not block.literal
        for match in _TIMING.finditer(manuscript.text, block.start, block.end)
        if _is_timing(match, block)
    ]
    if not timed or timed[0][1]["start"].strip("0:"):
        return
    first_end = timed[0][1]["end"]
    if is_script or (first_end and int(first_end.split(":")[-2]) < 3):
        for block, match in timed:
            manuscript.silence(block, [match.span()], Kind.LABELS, "time stamp")


def _is_timing(match: re.Match[str], block: Block) -> bool:
    """Whether it stands at either end of a heading, or in brackets at either end of a line."""
    text = match.string
    before, after = text[block.start : match.start()], text[match.end() : block.end]
    is_at_edge = not before.strip("*_ ") or not after.strip("*_ ")
    return is_at_edge and bool(block.level or match[0].strip("-–—|: ")[0] in "[(")
