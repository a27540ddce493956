"""Instructions in brackets: `[pause 2s]` and `[clip intro]`."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from declaim.core.script import Hint, Reading
from declaim.documents.manuscript import Block, Manuscript, one_line, trim
from declaim.documents.structure.shapes import awaits_name
from declaim.errors import DocumentError

_MAX_PAUSE_SECONDS = 300
_BRACKETED = re.compile(r"[*_]{0,2}(?:\[([^\[\]]{1,300})\]|\(([^()]{1,300})\))[*_]{0,2}")
_CLIP = re.compile(r"clip[ :=]+(\S+)", re.I)
_DURATION = re.compile(
    r"(\d+(?:[.,]\d+)?|\.\d+)[ -]?(?:(ms|millisecond)|(m|min|minute)|s|sec|second)?s?\.?", re.I
)
_PAUSE = re.compile(r"pause(?:[ :=]+(?:for |- )?|(?=\d))(\S*\d.*)|(\d\S*(?: \w+)?) pause", re.I)
_WORDED_PAUSES = {"pause": 1.0, "short pause": 0.5, "brief pause": 0.5, "long pause": 2.0}


def is_cue(text: str) -> bool:
    """Whether the text between two brackets asks for a pause or a clip."""
    return text.lower() in _WORDED_PAUSES or bool(_PAUSE.fullmatch(text) or _CLIP.fullmatch(text))


def parse_duration(text: str, place: str) -> float:
    """Seconds from "2s", "500ms", "1.5 seconds" or "2"."""
    match = _DURATION.fullmatch(text.strip())
    if not match:
        raise DocumentError(f'{place}: "{text[:40]}" is no length of pause; write 2s or 500ms')
    seconds = float(match[1].replace(",", ".")) * (0.001 if match[2] else 60 if match[3] else 1)
    if seconds > _MAX_PAUSE_SECONDS:
        raise DocumentError(f"{place}: a pause may last {_MAX_PAUSE_SECONDS} seconds; shorten it")
    return seconds


def apply_cues(manuscript: Manuscript, is_script: bool) -> None:
    """Turn cues into pauses and clips. In a script, "(pause)" is a cue too."""
    blocks: list[Block] = []
    for block in manuscript.blocks:
        for piece in _cut_at_clips(manuscript, block):
            if not piece.clip:
                piece.add_hints(pauses_in(manuscript, piece, is_script))
            _add(manuscript, blocks, piece)
    manuscript.blocks = blocks


def _cut_at_clips(manuscript: Manuscript, block: Block) -> Iterator[Block]:
    start = block.start
    for match in _BRACKETED.finditer(manuscript.text, block.start, block.end):
        if clip := _CLIP.fullmatch(one_line(match[1] or "")):
            if "/" in clip[1] or "\\" in clip[1]:
                raise DocumentError(
                    f"{block.place}: a clip is named, never a path; write [clip intro] and give"
                    " the file for that name on the command line"
                )
            yield from manuscript.part(block, start, match.start())
            yield replace(
                block, start=match.start(), end=match.end(), level=0, hints=(), clip=clip[1]
            )
            start = match.end()
    yield from [block] if start == block.start else manuscript.part(block, start, block.end)


def pauses_in(manuscript: Manuscript, block: Block, is_script: bool) -> Iterator[Hint]:
    for match in _BRACKETED.finditer(manuscript.text, block.start, block.end):
        is_square = bool(match[1])
        cue = one_line(match[1] or match[2])
        seconds = _WORDED_PAUSES.get(cue.lower())
        if seconds is not None and (is_square or is_script) and not _is_a_word(match, block):
            yield Hint(match.span(), Reading.PAUSE, seconds=seconds)
        elif pause := _PAUSE.fullmatch(cue):
            length = pause[1] or pause[2]
            is_apart = is_script or match.span() == (block.start, block.end)
            if is_square or (is_apart and _DURATION.fullmatch(length)):
                yield Hint(match.span(), Reading.PAUSE, seconds=parse_duration(length, block.place))


def _is_a_word(match: re.Match[str], block: Block) -> bool:
    """Whether it names a key or a button, as in "press the [Pause] key"."""
    before = match.string[max(match.start() - 12, block.start) : match.start()]
    after = match.string[match.end() : min(match.end() + 2, block.end)]
    if match[1] == "Pause":
        return before.rstrip(" ")[-1:].isalpha() or after.lstrip(" ")[:1].islower()
    return (match[1] or "").lower() == "pause" and awaits_name(before)


def _add(manuscript: Manuscript, blocks: list[Block], block: Block) -> None:
    """Add a block without the markup at its ends. Pauses there go between the paragraphs."""
    if not block.hints:
        blocks.append(block)
        return
    text, start, end = manuscript.text, block.start, block.end
    markup = deque(x for x in block.hints if x.reading in (Reading.PAUSE, Reading.SILENT))
    while markup and markup[0].span[0] <= start:
        if markup[0].reading is Reading.PAUSE:
            if not blocks:
                break
            blocks[-1].rest_after(markup[0].seconds)
        start, _ = trim(text, markup.popleft().span[1], end)
    while markup and markup[-1].span[1] >= end and markup[-1].span[0] > start:
        hint = markup.pop()
        _, end = trim(text, start, hint.span[0])
        if hint.reading is Reading.PAUSE:
            block.rest_after(hint.seconds)
    for part in manuscript.part(block, start, end):
        part.pause_after = block.pause_after
        blocks.append(part)
