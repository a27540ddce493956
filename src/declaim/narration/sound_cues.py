"""Ties a script's cues, such as `[Theme music]`, to the clips that are named after them."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import replace

from declaim.core.script import Kind, Paragraph, Remark, Script, Span
from declaim.documents.manuscript import trim
from declaim.errors import UsageError
from declaim.render.clips import clips_in

_WORD = re.compile(r"[^\W_]+")


def tie_cues(script: Script, names: Collection[str]) -> Script:
    """Put a clip in place of each cue that a name fits, unless `[clip NAME]` uses the name."""
    inserted = {name.casefold() for name in clips_in(script)}
    cues = [
        x for x in script.omitted if x.kind == Kind.DIRECTIONS and x.span and x.span[1] > x.span[0]
    ]
    free = sorted((name for name in names if name.casefold() not in inserted), key=len)
    tied = {cue.span: name for name in free for cue in _fitting(name, cues) if cue.span}
    if not tied:
        return script
    spans, done, chapters = sorted(tied), 0, []
    starts = [x.paragraphs[0].span[0] if x.paragraphs else 0 for x in script.chapters]
    for chapter, end in zip(script.chapters, [*starts[1:], len(script.text)], strict=True):
        paragraphs = [part for x in chapter.paragraphs for part in _cut(script.text, x, spans)]
        own = spans[done : bisect_left(spans, (end, 0))]
        paragraphs += [Paragraph(span, clip=tied[span]) for span in own]
        chapters.append(
            replace(chapter, paragraphs=tuple(sorted(paragraphs, key=lambda x: x.span)))
        )
        done += len(own)
    omitted = tuple(remark for remark in script.omitted if remark.span not in tied)
    return replace(script, chapters=tuple(chapters), omitted=omitted)


def _fitting(name: str, cues: list[Remark]) -> list[Remark]:
    """The cues with just these words, or else those that hold them, if all are worded alike."""
    holding = [cue for cue in cues if _words(name) in _words(cue.text)]
    if exact := [cue for cue in holding if _words(cue.text) == _words(name)]:
        return exact
    first, *others = {_words(cue.text): cue.text for cue in holding}.values() or [""]
    if others:
        raise UsageError(
            f"the clip {name!r} fits both {first} and {others[0]}; name it after one of them"
        )
    return holding


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def _cut(text: str, paragraph: Paragraph, cues: list[Span]) -> Iterator[Paragraph]:
    """The parts of a paragraph between the cues in it."""
    start, end = paragraph.span
    inside = cues[bisect_left(cues, (start, 0)) : bisect_left(cues, (end, 0))]
    edges = [start, *(edge for cue in inside for edge in cue), end]
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        span = trim(text, first, last)
        pause = paragraph.pause_after if last == end else None
        if span[0] < span[1]:
            yield replace(paragraph.part(first, last), span=span, pause_after=pause)
