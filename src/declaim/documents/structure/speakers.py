"""`NAME:` lines, which give each turn of a script to a speaker."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from declaim.core.script import Kind
from declaim.documents.manuscript import Block, Manuscript, one_line
from declaim.documents.structure.shapes import ends_sentence, parse_heading

_TIME = r"[\[(]?\d{1,2}(?::\d\d){1,2}[\])]?"
_ASIDE = r"\([^()\r\n]{1,60}\)|\[[^\[\]\r\n]{1,60}\]"
_LABEL = re.compile(
    rf"(?:^|(?<=\r))[ \t]{{0,20}}(?:\x1b\[[\d;]{{0,30}}m)?(?P<time>{_TIME} {{1,3}})?[*_]{{0,2}}"
    r"(?P<name>[^\W\d_][\w.'’&#-]{0,30}(?: [\w.'’&#-]{1,30}){0,3}?)"
    rf"[*_]{{0,2}} ?(?P<aside>{_ASIDE})?[*_]{{0,2}}:"
    r"(?:[*_]{1,2}(?=\s|$))?(?=\s|$|[A-Z\"“][a-z ])",
    re.M,
)
_ROLE = re.compile(
    r"(?:co-?)?(?:host|guest|narrator|speaker|interviewer|interviewee|moderator|announcer|caller)"
    r"(?: ?#?(?:\d+|\w|one|two|three))?"
)
_NOT_NAMES = frozenset(
    """
    abstract action address advantages agenda aim also analysis answer attention author background
    bcc benefits bonus breaking by cast category caution cause cc characters conclusion cons
    contact context copyright correction cost credits danger date day deadline definition
    description details directions disadvantages disclaimer duration edit editor email episode
    error example examples exercise explanation fact features figure finally first fix format from
    fyi goal guests hint hosts idea impact important info ingredients input instructions intro
    issue item key keywords language length lesson link location materials meaning method music
    myth name nb n.b. next note notes notice objective option outcome output outro overview phase
    phone point pps price problem proof pros ps p.s. purpose question quote re reason reference
    references remark remember reminder result results rule runtime scene second see setting sfx
    solution sound source sources spoiler status step subject subtitle summary table tags takeaway
    takeaways task theme theorem third time tip tips title tldr to todo tone topic total
    translation type update usage version warning website week what when where who why
    """.split()
)
_TALK = re.compile(r"\?|\b(?:I|you|we|hello|hi|hey|thanks|welcome|yes|goodbye|morning)\b", re.I)
_OPENING_BLOCKS = 8
_MIN_SHARE = 0.25


@dataclass(frozen=True, slots=True)
class _Label:
    match: re.Match[str]
    block: int
    speech: str
    """What follows, to the next label or the end of the paragraph."""

    @property
    def name(self) -> str:
        return self.match["name"]

    @property
    def key(self) -> str:
        return self.name.casefold()


def assign_speakers(manuscript: Manuscript, cast: Collection[str]) -> bool:
    """Cut blocks into turns, without their labels. Return whether the document is a script."""
    names = {one_line(name).casefold(): name for name in cast}
    labels = [label for label in _labels(manuscript) if label.key in names or _is_name(label.name)]
    for label in _speaking(labels, names.keys(), len(manuscript.blocks)):
        names.setdefault(label.key, label.name)
    labels = [label for label in labels if label.key in names]
    if labels:
        _list_labels(manuscript, labels)
        manuscript.blocks = list(_turns(manuscript, labels, names))
    return bool(labels)


def _labels(manuscript: Manuscript) -> Iterator[_Label]:
    for index, block in enumerate(manuscript.blocks):
        text = manuscript.text[block.start : block.end]
        if block.literal or ":" not in text:
            continue
        matches = list(_LABEL.finditer(text))
        ends = [*(match.start() for match in matches[1:]), len(text)]
        for match, end in zip(matches, ends, strict=False):
            speech = text[match.end() : end].strip()
            for below in manuscript.blocks[index + 1 : index + 2]:
                speech = speech or manuscript.text[below.start : below.end]
            if not block.level or match.end() == len(text):
                yield _Label(match, index, speech)


def _is_name(name: str) -> bool:
    words = name.split()
    if words[0][0].islower() or words[-1][0].islower():
        return bool(_ROLE.fullmatch(name))
    ends = {words[0].casefold(), words[-1].casefold()}
    heading = parse_heading(name)
    return not ends & _NOT_NAMES and not (heading and (heading.label or heading.title))


def _speaking(labels: list[_Label], cast: Collection[str], block_count: int) -> list[_Label]:
    """The labels that are speakers. A label wrongly taken for one would lose its word."""
    counts = Counter(label.key for label in labels)
    sentences = Counter(label.key for label in labels if _is_speech(label))
    regular = [
        label
        for label in labels
        if label.key in cast
        or (sentences[label.key] and _ROLE.fullmatch(label.key))
        or (counts[label.key] > 1 and 2 * sentences[label.key] >= counts[label.key])
    ]
    if not regular:
        is_all_talk = len(labels) == len(sentences) >= max(2, block_count - 1)
        return labels if is_all_talk and any(_TALK.search(x.speech) for x in labels) else []
    opens = len(regular) > 1 and regular[0].block < _OPENING_BLOCKS
    if not opens and len(regular) < _MIN_SHARE * block_count:
        return []
    styles = {label.name.isupper() for label in regular}
    return regular + [
        label
        for label in labels
        if label.name.isupper() in styles
        and sentences[label.key]
        and not label.speech[:1].islower()
    ]


def _is_speech(label: _Label) -> bool:
    """Whether what follows is something said, and not the value of a field such as "Size:"."""
    text = label.speech
    if label.name.isupper() and len(text[:200].split()) > 2:
        return True
    return ends_sentence(text) or text.endswith(("]", "—", "--")) or bool(_TALK.search(text[:200]))


def _list_labels(manuscript: Manuscript, labels: list[_Label]) -> None:
    """List each name once, and every time stamp and direction that a label carries."""
    seen = set()
    for label in labels:
        block = manuscript.blocks[label.block]
        reasons = {"time": "time stamp", "name": "speaker's name", "aside": "stage direction"}
        for group, reason in reasons.items():
            if label.match[group] and not (group == "name" and label.key in seen):
                start, end = label.match.span(group)
                span = (block.start + start, block.start + end)
                manuscript.record(
                    span, Kind.DIRECTIONS if group == "aside" else Kind.LABELS, reason
                )
        seen.add(label.key)


def _turns(manuscript: Manuscript, labels: list[_Label], names: dict[str, str]) -> Iterator[Block]:
    """A speaker goes on until the next label. Headings are the narrator's."""
    waiting = labels[::-1]
    speaker = None
    for index, block in enumerate(manuscript.blocks):
        start = block.start
        while waiting and waiting[-1].block == index:
            label = waiting.pop()
            block.speaker = speaker
            yield from manuscript.part(block, start, block.start + label.match.start())
            start, speaker = block.start + label.match.end(), names[label.key]
            block.opens_turn = True
        block.speaker = None if block.level else speaker
        yield from manuscript.part(block, start, block.end)
