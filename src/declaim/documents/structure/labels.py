"""Labels such as `NAME:`, and what the text after each says of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from declaim.core.script import Span
from declaim.documents.manuscript import Block, Manuscript
from declaim.documents.structure import names
from declaim.documents.structure.shapes import TIME, count_sentence_words, ends_sentence, is_title
from declaim.languages.document_words import any_of, is_given_name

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
    rf"(?P<stamp>{_TIME}{_BOLD} {{1,3}})?{_BOLD}(?P<bracket>\[)?(?P<name>{_NAME})(?(bracket)\])"
    rf"{_BOLD}(?:{_GAP_BEFORE_TIME}(?P<time>{_TIME}))?(?P<aside> ?{_BOLD}(?:{_ASIDE}){_BOLD})?"
    r"(?:[ \u202f]?(?P<colon>:)(?:[*_]{1,3}(?=\s|$))?(?=\s|$|[A-Z\"“][a-z ])"
    r"|(?=[ \t]*[\r\n]|\Z)|(?<=[\]*])(?= ))",
    re.M,
)
_TALK = re.compile(rf"\?|(?<![\w'’]){any_of('talk', 'greetings')}(?![\w'’])", re.I)
_ENTRY = re.compile(rf"[\W_]*(?:\d|{any_of('entry_openers', 'titles')}(?![\w'’]))", re.I)
_VERSE = re.compile(r".{1,60}[\w,;:]\s*\n\s*[A-Z]|.{1,35}[\w,;:]\s*\n")
"""A line that is broken before a capital, or sooner than any wrapping would break it."""


@dataclass(frozen=True, slots=True)
class Label:
    name: str
    aside: str
    """What stands in brackets after the name: another name, or a direction."""
    block: int
    span: Span
    aside_start: int
    speech: str
    """The start of what follows, to the next label or the end of the paragraph."""
    is_timed: bool
    is_bare: bool
    """Whether it is only a line in capitals, as a heading is."""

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

    @property
    def is_statement(self) -> bool:
        """Whether it has a subject or a verb such as "is", or a label in a script's capitals."""
        return self.name.isupper() or count_sentence_words(self.speech) > 0

    @property
    def is_entry(self) -> bool:
        """Whether what follows is a task or a note on the person, or is quoted from an author."""
        text, is_capitals = self.speech, self.name.isupper()
        if (" " in self.name or not is_capitals) and _VERSE.match(text):
            return True
        if text.startswith(tuple('"“‘«')):
            return " " in self.name or not (is_capitals or is_given_name(self.name))
        return bool(_ENTRY.match(text)) or (text[:1].islower() and not (is_capitals or self.talks))


def find_labels(manuscript: Manuscript) -> Iterator[Label]:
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
            is_timed = bool(match["stamp"] or match["time"])
            is_bare = not (is_timed or match["colon"] or match["bracket"])
            yield Label(match["name"], aside, index, span, aside_start, speech, is_timed, is_bare)


def _is_marked(match: re.Match[str], block: Block) -> bool:
    """A label without a colon has a time stamp, or is a role in brackets or capitals."""
    if match["colon"]:
        return not block.level or match.end() == len(match.string)
    is_set_off = match["bracket"] or match["name"].isupper()
    return not block.level and bool(match["time"] or (is_set_off and names.is_role(match["name"])))
