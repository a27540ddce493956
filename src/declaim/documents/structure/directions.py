"""A script's stage directions, sound cues and timings.

Brackets also hold asides that belong to the text, so a direction is known by its words.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from declaim.core.script import Span
from declaim.documents.manuscript import Block, Manuscript, one_line
from declaim.documents.structure.cues import is_cue
from declaim.documents.structure.names import is_note_label
from declaim.documents.structure.shapes import TIME, awaits_name, count_sentence_words
from declaim.languages.document_words import any_of, words

_MUSICAL_NOTE = "[♩-♬🎵🎶🎧🎼🔊🔔🔈🔉]\ufe0f?"
_STARS = r"[*_]{0,3}"
_SOUND_LABEL = rf"{any_of('sound_labels', 'doubtful_sound_labels')} ?[:—–]"
_MARKED = re.compile(
    rf"{_STARS}(?P<note>{_MUSICAL_NOTE} ?)?{_STARS}"
    r"(?:\[(?P<square>[^\[\]]{1,300})\]|\((?P<round>[^()]{1,300})\)"
    rf"|(?(note)(?:\w[\w ,:—–-]{{1,100}}+)|(?<=\*)(?P<starred>\w[\w ,]{{1,60}}+)(?=\*))"
    rf"|(?<![^\r\n*])(?:{_SOUND_LABEL.upper()}[^\r\n]{{1,300}}))"
    rf"{_STARS}(?: ?{_MUSICAL_NOTE}{_STARS})?"
)
_ANY_MARK = re.compile(r"[\[(*:\u2669-\U0010ffff]")
_LABELLED = re.compile(rf"\W*{_SOUND_LABEL}", re.I)
_DOUBTFULLY_LABELLED = re.compile(rf"[*_]*{any_of('doubtful_sound_labels')}[*_ ]*[:—–]", re.I)
_BARE_LINE = re.compile(r"[^\W\d_]+(?:,? [^\W\d_]+){2,8}")
_WORD = re.compile(r"[^\W\d_]+")
_SOUNDS, _ACTIONS = words("sounds"), words("actions")
_VOCABULARY = _SOUNDS | _ACTIONS | words("direction_words")
_MAX_INLINE_WORDS = 6

_TIMING = re.compile(
    rf"(?:[-–—|] )?[\[(]?(?<![\d:])(?P<start>{TIME})(?: ?[-–—] ?(?P<end>{TIME}))?[\])]?"
    r"(?: ?[-–—|:](?= ))?"
)
_MAX_TIMED_LINE = 100


class _Form(Enum):
    SQUARE = auto()
    """In square brackets, after a musical note, or labelled as in "SFX: a door"."""
    ROUND = auto()
    BARE = auto()
    """In italics or stars, or a paragraph without a full stop."""


@dataclass(frozen=True, slots=True)
class _Candidate:
    """Text that may be a direction, with the nearest character on each side of it."""

    span: Span
    form: _Form
    text: str
    words: list[str]
    before: str
    after: str

    @property
    def is_alone(self) -> bool:
        return self.before in "\r\n" and self.after in "\r\n"

    @property
    def is_between_sentences(self) -> bool:
        return not self.before.isalnum() and not self.after.islower()

    def has(self, listed: frozenset[str]) -> bool:
        return not listed.isdisjoint(self.words)

    @property
    def known_share(self) -> float:
        """The share of its words that directions are made of."""
        return sum(word in _VOCABULARY for word in self.words) / len(self.words)


def omit_directions(manuscript: Manuscript, is_script: bool) -> None:
    """A document without speakers is a script too if a sound cue has a line to itself."""
    found = [(block, list(_candidates(manuscript.text, block))) for block in manuscript.blocks]
    is_script = is_script or any(_is_sound_cue(each) for _, in_block in found for each in in_block)
    for block, in_block in found if is_script else ():
        spans = [candidate.span for candidate in in_block if _is_direction(candidate)]
        manuscript.silence(block, spans, "stage direction")
    _omit_timings(manuscript, is_script)


def _candidates(text: str, block: Block) -> Iterator[_Candidate]:
    for (start, end), form in _marked(text, block):
        written = one_line(text[start:end])
        found = _WORD.findall(written.lower())
        before = text[max(start - 20, block.start) : start].rstrip(" \t")
        after = text[end : min(end + 20, block.end)].lstrip(" \t")[:1]
        label, colon, _ = written.partition(":")
        is_note = colon and is_note_label(label) and _SOUNDS.isdisjoint(label.lower().split())
        is_text = count_sentence_words(written) or is_note
        is_button = written[1:-1].istitle() and written[0] == "[" and awaits_name(before)
        if found and not is_button and (not is_text or _LABELLED.match(written)):
            yield _Candidate((start, end), form, written, found, before[-1:], after)


def _marked(text: str, block: Block) -> list[tuple[Span, _Form]]:
    marked = []
    has_mark = _ANY_MARK.search(text, block.start, block.end)  # Far quicker than _MARKED.
    for match in _MARKED.finditer(text, block.start, block.end) if has_mark else ():
        if not is_cue(one_line(match["square"] or match["round"] or "")):
            form = (
                _Form.ROUND if match["round"] else _Form.BARE if match["starred"] else _Form.SQUARE
            )
            marked.append((match.span(), _Form.SQUARE if match["note"] else form))
    if marked:
        return marked
    if not (block.level or block.opens_turn) and _BARE_LINE.fullmatch(text, block.start, block.end):
        return [((block.start, block.end), _Form.BARE)]
    italics = (passage.span for passage in block.passages if passage.emphasis)
    return [(span, _Form.BARE) for span in italics if block.start <= span[0] < span[1] <= block.end]


def _is_sound_cue(candidate: _Candidate) -> bool:
    """Whether it could only stand in a script, as "[Intro music]" does."""
    if not candidate.is_alone or candidate.form is _Form.BARE:
        return False
    if _DOUBTFULLY_LABELLED.match(candidate.text):
        return False
    if candidate.form is _Form.ROUND and (len(candidate.words) == 1 or not candidate.has(_SOUNDS)):
        return False  # The record of a speech has "(Applause.)" too.
    is_plain = candidate.has(_SOUNDS | _ACTIONS) and candidate.known_share >= 2 / 3
    return is_plain or bool(_LABELLED.match(candidate.text))


def _is_direction(candidate: _Candidate) -> bool:
    """The plainer the brackets, the more of its words must be those of directions."""
    has_action, share = candidate.has(_ACTIONS), candidate.known_share
    has_either = has_action or candidate.has(_SOUNDS)
    is_apart = candidate.is_between_sentences
    if candidate.form is _Form.BARE:
        return share == 1 and is_apart and (has_action or (has_either and candidate.is_alone))
    is_tag = candidate.form is _Form.SQUARE and is_apart and len(candidate.words) == 1
    may_be_manner = is_tag or not candidate.before
    if _LABELLED.match(candidate.text) or (may_be_manner and _is_manner(candidate)):
        return True
    if candidate.form is _Form.ROUND:
        if candidate.is_alone:
            return (has_either and share >= 0.5) or (share == 1 and len(candidate.words) > 2)
        return share == 1 and (has_action or (has_either and is_apart))
    if candidate.is_alone:
        return has_either or share == 1
    is_brief = len(candidate.words) <= (_MAX_INLINE_WORDS if has_action or is_apart else 1)
    return has_either and is_brief


def _is_manner(candidate: _Candidate) -> bool:
    """Whether it says how a turn is spoken: "(excited)", "(turning to Ann)"."""
    text, first = candidate.text.lstrip("*_[("), candidate.words[0]
    if len(candidate.words) > _MAX_INLINE_WORDS or candidate.after.islower():
        return False
    has_ending = text[0].islower() and first.endswith(tuple(words("manner_endings")))
    is_listed = first in _ACTIONS or first in words("manners")
    return (has_ending or is_listed) and not any(map(str.isdigit, text))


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
            if not any(hint.span[0] <= match.start() < hint.span[1] for hint in block.hints):
                manuscript.silence(block, [match.span()], "time stamp")


def _is_timing(match: re.Match[str], block: Block) -> bool:
    """Whether it stands at either end of a heading, or of a line if it is a range or bracketed."""
    text = match.string
    before, after = text[block.start : match.start()], text[match.end() : block.end]
    is_at_edge = not before.strip("*_ ") or not after.strip("*_ ")
    return is_at_edge and bool(block.level or match["end"] or match[0].strip("-–—|: ")[0] in "[(")
