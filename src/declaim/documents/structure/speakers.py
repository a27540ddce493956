"""`NAME:` labels, which give each turn of a script to a speaker.

A label that is taken for a speaker is not spoken, so it must be cast, a role or a person's name.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile

from declaim.core.script import Span
from declaim.documents.manuscript import Block, Manuscript, one_line
from declaim.documents.structure import names, shapes
from declaim.documents.structure.names import Likeness
from declaim.documents.structure.shapes import TIME, ends_sentence, is_title, label_of
from declaim.languages.document_words import any_of, words

_TIME = rf"[\[(]?{TIME}[\])]?"
_EMOJI = (
    r"[\u2600-\u27bf\U0001f300-\U0001faff][\u200d\ufe0f\u2600-\u27bf\U0001f300-\U0001faff]{0,8}"
)
_NAME = r"[^\W\d_][\w.'’&#-]{0,30}(?: [\w.'’&#-]{1,30}){0,3}?"
_ASIDE = r"\([^()\r\n]{1,60}\)|\[[^\[\]\r\n]{1,60}\]|, [A-Z][A-Z. -]{2,50}"
_GAP_BEFORE_TIME = r"(?: {2,4}|\t| (?=[\[(0]))"  # "John 3:16" has no time stamp.
_BOLD = r"[*_]{0,3}"
_LABEL = re.compile(
    rf"(?:^|(?<=\r))[ \t]{{0,20}}(?:\x1b\[[\d;]{{0,30}}m)?{_BOLD}(?:{_EMOJI} ?)?"
    rf"(?:{_TIME}{_BOLD} {{1,3}})?{_BOLD}(?P<bracket>\[)?(?P<name>{_NAME})(?(bracket)\])"
    rf"{_BOLD}(?:{_GAP_BEFORE_TIME}(?P<time>{_TIME}))?(?P<aside> ?{_BOLD}(?:{_ASIDE}){_BOLD})?"
    r"(?:[ \u202f]?(?P<colon>:)(?:[*_]{1,3}(?=\s|$))?(?=\s|$|[A-Z\"“][a-z ])"
    r"|(?=[ \t]*[\r\n]|\Z)|(?<=[\]*])(?= ))",
    re.M,
)
_TALK = re.compile(rf"\?|(?<![\w'’]){any_of('talk', 'greetings')}(?![\w'’])", re.I)
_ADDRESS = re.compile(rf"\?\W{{0,3}}$|\b{any_of('greetings')}\b", re.I)
"""A greeting, or a question that another turn must answer."""
_SHOW_PHRASE = re.compile(rf"\b{any_of('show_phrases')}\b", re.I)
_OPENING_BLOCKS = 12
_MIN_SHARE = 0.25
"""Of the blocks of a document that does not open as a script, so many must start a turn."""


@dataclass(frozen=True, slots=True)
class _Label:
    name: str
    aside: str
    """What stands in brackets after the name: another name, or a direction."""
    block: int
    span: Span
    aside_start: int
    speech: str
    """The start of what follows, to the next label or the end of the paragraph."""

    @property
    def key(self) -> str:
        return self.name.casefold()

    @property
    def alias(self) -> str | None:
        """The other half of "Host (Sam)" or "Sam (Host)"."""
        return self.aside if names.are_one_person(self.name, self.aside) else None

    @property
    def talks(self) -> bool:
        return bool(_TALK.search(self.speech))

    @property
    def is_speech(self) -> bool:
        """Whether something is said, which is not so in "Host: Jane Doe" or "Size: 3 kg"."""
        text = self.speech
        if self.talks or text.endswith(("]", "—", "--")):
            return True
        if len(text.split()) > 1 and not text.isupper() and is_title(text.rstrip(".")):
            return False
        return ends_sentence(text) or (self.name.isupper() and len(text.split()) > 2)


def assign_speakers(manuscript: Manuscript, cast: Collection[str], is_script: bool | None) -> bool:
    """Cut blocks into turns, without their labels. Return whether anyone speaks.

    If `is_script` is true every label is a speaker, and if it is false only those that are cast.
    """
    spellings = {one_line(name).casefold(): name for name in cast}
    labels = list(_labels(manuscript))
    found = _find_speakers(manuscript, labels, spellings) if is_script is None else []
    chosen = set(labels if is_script else found)
    labels = [x for x in labels if x in chosen or _is_cast(x, spellings)]
    if not labels:
        return False
    speakers = names.unify([(label.name, label.alias) for label in labels], spellings)
    manuscript.blocks = list(_turns(manuscript, labels, speakers))
    manuscript.omit(cut for label in labels for cut in _cuts(label))
    return True


def _is_cast(label: _Label, cast: Collection[str]) -> bool:
    return label.key in cast or (label.alias or "").casefold() in cast


def _labels(manuscript: Manuscript) -> Iterator[_Label]:
    for index, block in enumerate(manuscript.blocks):
        text = manuscript.text[block.start : block.end].replace("\xa0", " ")
        if block.literal or not (":" in text or _LABEL.match(text)):
            continue
        matches = [match for match in _LABEL.finditer(text) if _is_marked(match, block)]
        ends = [*(match.start() for match in matches[1:]), len(text)]
        for match, end in zip(matches, ends, strict=False):
            speech = text[match.end() : end].strip()
            for below in manuscript.blocks[index + 1 : index + 2]:
                speech = speech or manuscript.text[below.start : below.end]
            span = (block.start + match.start(), block.start + match.end())
            aside = (match["aside"] or "").strip(" *_,()[]")
            aside_start = block.start + match.start("aside") if aside else span[1]
            yield _Label(match["name"], aside, index, span, aside_start, speech)


def _is_marked(match: re.Match[str], block: Block) -> bool:
    """A label without a colon has a time stamp, or is a role in brackets or capitals."""
    if match["colon"]:
        return not block.level or match.end() == len(match.string)
    is_set_off = match["bracket"] or match["name"].isupper()
    return not block.level and bool(match["time"] or (is_set_off and names.is_role(match["name"])))


def _find_speakers(
    manuscript: Manuscript, labels: list[_Label], cast: Collection[str]
) -> list[_Label]:
    """The labels that are speakers, if the document reads as a script."""
    if not labels:
        return []
    spoken = [label for label in labels if label.is_speech]
    likeness = names.possible_people({label.name for label in spoken}, manuscript.text)
    aliased = (name for label in labels if label.alias for name in (label.name, label.alias))
    likeness |= dict.fromkeys([*map(str.casefold, aliased), *cast], Likeness.ROLE)
    likeness |= dict.fromkeys(_interview_labels(labels), Likeness.ROLE)
    is_play = _is_play(manuscript)
    likeness |= dict.fromkeys(_nicknames(spoken, likeness, is_play), Likeness.POSSIBLE)
    # Before the first speech, "Host: Jane Doe" is a credit.
    people = list(dropwhile(lambda x: not x.is_speech, (x for x in labels if x.key in likeness)))

    turns = Counter(label.key for label in people)
    speeches = Counter(label.key for label in people if label.is_speech)
    recurring = {key for key, count in turns.items() if 2 * speeches[key] >= count > 1}
    talkers = {label.key for label in people if label.talks}
    roles = {key for key in speeches if likeness[key] is Likeness.ROLE}
    named = {key for key in speeches if likeness[key] is Likeness.NAME}

    # Only these show that there is a script. Once there is one, less is asked of the others.
    # Names among which nobody talks may head the tasks of a rota.
    statements = sum(x.name.isupper() or shapes.count_sentence_words(x.speech) > 0 for x in people)
    is_dialogue = talkers or 2 * statements >= len(people)
    leads = roles | (named & recurring if is_dialogue else set())
    is_addressed = any(_ADDRESS.search(label.speech) for label in people)
    is_exchange = len(roles | named) > 1 and len(people) >= len(manuscript.blocks) - 1
    if is_exchange and (is_addressed or 2 * len(talkers) >= len(turns)):
        leads |= named  # A short exchange, and nothing else.
    if is_play and talkers:
        leads |= speeches.keys()
    if len(recurring) > 1 and is_addressed:
        leads |= recurring & talkers
    lead_blocks = [label.block for label in people if label.key in leads]
    fields = sum(label.key not in leads for label in spoken)
    is_one_field = len(lead_blocks) == 1 and fields > 1 and not is_addressed
    if is_one_field or (not talkers and len(lead_blocks) <= 2 * fields):
        return []  # "Speaker:" among "Screen:" and "Battery:" is the field of a review.
    opens = len(lead_blocks) > (0 if roles else 1) and lead_blocks[0] < _OPENING_BLOCKS
    if not opens and len(lead_blocks) < _MIN_SHARE * len(manuscript.blocks):
        return []
    speakers = leads | named | talkers | recurring
    return [label for label in people if label.key in speakers]


def _interview_labels(labels: list[_Label]) -> frozenset[str]:
    """ "Q" and "A" are two roles if they take turns, and no "B" shows a choice of answers."""
    pair = words("interview_labels")
    turns = Counter(label.key for label in labels)
    is_interview = all(turns[key] > 1 for key in pair) and words("choice_labels").isdisjoint(turns)
    return pair if is_interview else frozenset()


def _nicknames(labels: list[_Label], people: Collection[str], is_play: bool) -> set[str]:
    """Ordinary words that mostly talk: in a play, or more than once among people or in a show."""
    others = [x for x in labels if x.key not in people and names.may_be_nickname(x.name)]
    turns = Counter(label.key for label in others)
    talks = Counter(label.key for label in others if label.talks)
    talkers = {key for key, count in talks.items() if 2 * count >= turns[key]}
    if not talkers or is_play:
        return talkers
    company = (x for x in labels if (x.key in people and x.talks) or _SHOW_PHRASE.search(x.speech))
    cases = {label.name.isupper() for label in company}
    return talkers & {x.key for x in others if turns[x.key] > 1 and x.name.isupper() in cases}


def _is_play(manuscript: Manuscript) -> bool:
    opening = map(manuscript.text_of, manuscript.blocks[:_OPENING_BLOCKS])
    return any(label_of(text) in words("play_headings") for text in opening)


def _turns(manuscript: Manuscript, labels: list[_Label], speakers: list[str]) -> Iterator[Block]:
    """A speaker goes on until the next label. Headings are the narrator's."""
    waiting = list(zip(labels, speakers, strict=True))[::-1]
    speaker = None
    for index, block in enumerate(manuscript.blocks):
        start = block.start
        while waiting and waiting[-1][0].block == index:
            label, following = waiting.pop()
            yield from manuscript.part(replace(block, speaker=speaker), start, label.span[0])
            start, speaker = label.span[0], following
            block.opens_turn = True
        block.speaker = None if block.level else speaker
        yield from manuscript.part(block, start, block.end)


def _cuts(label: _Label) -> Iterator[tuple[Span, str]]:
    start, end = label.span
    middle = end if label.alias else label.aside_start
    yield (start, middle), "speaker's name"
    if middle < end:
        yield (middle, end), "stage direction"
