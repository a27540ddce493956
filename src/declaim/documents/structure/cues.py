"""Instructions in brackets: `[pause 2s]`, `[clip intro]`, and a script's stage directions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from declaim.core.script import Hint, Kind, Reading
from declaim.documents.limits import MAX_PAUSE_SECONDS
from declaim.documents.manuscript import Block, Manuscript, one_line
from declaim.errors import DocumentError

_BRACKETED = re.compile(r"[*_]{0,2}(?:\[([^\[\]]{1,300})\]|\(([^()]{1,300})\))[*_]{0,2}")
_CLIP = re.compile(r"clip[ :=]+(\S+)", re.I)
_DURATION = re.compile(
    r"(\d+(?:[.,]\d+)?|\.\d+)[ -]?(?:(ms|millisecond)|(m|min|minute)|s|sec|second)?s?\.?", re.I
)
_PAUSE = re.compile(r"pause(?:[ :=]+(?:for |- )?|(?=\d))(\S*\d.*)|(\d\S*(?: \w+)?) pause", re.I)
_WORDED_PAUSES = {"pause": 1.0, "short pause": 0.5, "brief pause": 0.5, "long pause": 2.0}
_DIRECTION = re.compile(
    r"\b(?:laugh(?:s|ing|ter)?|chuckl(?:es?|ing)|giggles?|sigh(?:s|ing)?|gasps?|coughs?|applause"
    r"|clears throat|whisper(?:s|ing)|smil(?:es|ing)|nods|pauses|crosstalk|inaudible|sfx|jingle"
    r"|sound effects?|fades?(?: in| out)|(?:intro|outro|theme) music)\b|^(?:music|beat)$",
    re.I,
)
_MAX_DIRECTION_WORDS = 4


def parse_duration(text: str, place: str) -> float:
    """Seconds from "2s", "500ms", "1.5 seconds" or "2"."""
    match = _DURATION.fullmatch(text.strip())
    if not match:
        raise DocumentError(f'{place}: "{text[:40]}" is no length of pause; write 2s or 500ms')
    seconds = float(match[1].replace(",", ".")) * (0.001 if match[2] else 60 if match[3] else 1)
    if seconds > MAX_PAUSE_SECONDS:
        raise DocumentError(f"{place}: a pause may last {MAX_PAUSE_SECONDS} seconds; shorten it")
    return seconds


def apply_cues(manuscript: Manuscript, is_script: bool) -> None:
    blocks: list[Block] = []
    for block in manuscript.blocks:
        for piece in _cut_at_clips(manuscript, block):
            if not piece.clip:
                piece.hints = tuple(_hints(manuscript, piece, is_script))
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
            yield replace(block, start=match.start(), end=match.end(), level=0, clip=clip[1])
            start = match.end()
    yield from [block] if start == block.start else manuscript.part(block, start, block.end)


def _hints(manuscript: Manuscript, block: Block, is_script: bool) -> Iterator[Hint]:
    for match in _BRACKETED.finditer(manuscript.text, block.start, block.end):
        is_square = bool(match[1])
        if not is_square and not is_script:
            continue
        cue = one_line(match[1] or match[2])
        if (seconds := _WORDED_PAUSES.get(cue.lower())) is not None:
            yield Hint(match.span(), Reading.PAUSE, seconds=seconds)
        elif is_square and (pause := _PAUSE.fullmatch(cue)):
            seconds = parse_duration(pause[1] or pause[2], block.place)
            yield Hint(match.span(), Reading.PAUSE, seconds=seconds)
        elif (
            is_script
            and _is_direction(match, cue)
            and manuscript.record(match.span(), Kind.DIRECTIONS, "stage direction")
        ):
            yield Hint(match.span(), Reading.SILENT)


def _is_direction(match: re.Match[str], cue: str) -> bool:
    """Square brackets on a line of their own, or a few words that name a sound."""
    text, (start, end) = match.string, match.span()
    before, after = text[max(start - 20, 0) : start], text[end : end + 20]
    is_alone = before.rstrip(" \t")[-1:] in "\r\n" and after.lstrip(" \t")[:1] in "\r\n"
    if match[1] and is_alone:
        return True
    is_brief = is_alone or bool(match[1]) or len(cue.split()) <= _MAX_DIRECTION_WORDS
    return is_brief and bool(_DIRECTION.search(cue))


def _add(manuscript: Manuscript, blocks: list[Block], block: Block) -> None:
    """Add a block. Pauses at its ends become the pauses between paragraphs."""
    hints = list(block.hints)
    first = 0
    while first < len(hints) and hints[first].span[0] == block.start:
        if hints[first].reading is Reading.PAUSE:
            if not blocks:
                break
            rest_after(blocks[-1], hints[first].seconds)
        remainder = manuscript.part(block, hints[first].span[1], block.end)
        if not remainder:
            return
        block, first = remainder[0], first + 1
    while first < len(hints) and hints[-1].span[1] == block.end:
        remainder = manuscript.part(block, block.start, hints[-1].span[0])
        if not remainder:
            break
        remainder[0].pause_after = block.pause_after
        block, hint = remainder[0], hints.pop()
        if hint.reading is Reading.PAUSE:
            rest_after(block, hint.seconds)
    block.hints = tuple(hints[first:])
    blocks.append(block)


def rest_after(block: Block, seconds: float) -> None:
    block.pause_after = (block.pause_after or 0.0) + seconds
