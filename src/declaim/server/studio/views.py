"""What the page shows of a book, as plain values."""

from collections import Counter
from dataclasses import asdict
from itertools import groupby, takewhile
from typing import Any

from declaim.core.script import DIALOGUE, Paragraph, Reading, Remark, Span
from declaim.narration.casting import turns_in
from declaim.narration.selection import chapter_title
from declaim.server.studio.books import OpenBook
from declaim.server.studio.messages import for_page

_REVIEWED_CHARACTERS = 8000
"""A listener who comes during a review is slowed until this much has been read."""


def document_view(opened: OpenBook) -> dict[str, Any]:
    book, script = opened.book, opened.script
    turns = Counter(turns_in(book.script))
    speakers = [name for name in opened.voices if name and name != DIALOGUE]
    return {
        "title": opened.title,
        "author": opened.author,
        "language": book.options.language or script.language,
        "revision": opened.revision,
        "textRevision": opened.text_revision,
        "seconds": opened.seconds,
        "text": script.text,
        "chapters": [
            {"title": chapter_title(script, index), "blocks": list(map(_block, each.paragraphs))}
            for index, each in enumerate(script.chapters)
            if each.paragraphs
        ],
        "omitted": list(map(_remark, script.omitted)),
        "problems": list(map(_remark, script.problems)),
        "narrator": opened.voices[None].name,
        "speakers": [
            {"name": name, "voice": opened.voices[name].name, "turns": turns[name]}
            for name in speakers
        ],
        "options": book.project.options,
        "cast": book.project.cast,
        "lexicon": book.project.lexicon,
        "edits": [{"edit": asdict(edit), "span": span} for edit, span in book.placed_edits()],
    }


def review(opened: OpenBook, start: int) -> dict[str, Any]:
    """What reading the next few paragraphs shows, and where the review goes on, if it does."""
    text = opened.script.text
    later = (each.span[0] for each in opened.script.paragraphs)
    end = next((at for at in later if at >= start + _REVIEWED_CHARACTERS), None)
    phrases = list(opened.phrases(start, end or len(text)))
    words = [word for phrase in phrases for word in phrase.words]
    readings = (
        (span, " ".join(word.word for word in together))
        for span, together in groupby(words, lambda word: word.span)
    )
    return {
        "next": end,
        "guessed": list(dict.fromkeys(word.span for word in words if word.guessed)),
        "problems": [_remark(each) for phrase in phrases for each in phrase.problems],
        "readings": [
            {"span": span, "said": said}
            for span, said in readings
            if said != text[slice(*span)].lower().replace("’", "'")
        ],
    }


def sentence_view(opened: OpenBook, word: Span) -> dict[str, Any]:
    span, edit = opened.book.sentence_at(word[0])
    phrases = list(takewhile(lambda x: x.span[0] < span[1], opened.phrases_from(span[0])))
    return {
        "span": span,
        "edit": asdict(edit),
        "spoken": " ".join(phrase.as_spoken() for phrase in phrases),
        "stressed": opened.book.is_stressed(word),
    }


def neighbouring_sentence(opened: OpenBook, offset: int, is_next: bool) -> int | None:
    """Where the sentence after the one at an offset starts, or else the one before it."""
    if is_next:
        starts = (x.words[0].span[0] for x in opened.phrases(offset) if x.words and not x.resumes)
        return next((at for at in starts if at > offset), None)
    begun: list[int] = []
    for paragraph in reversed([x for x in opened.script.paragraphs if x.span[0] <= offset]):
        firsts = (x.words[0] for x in opened.phrases(*paragraph.span) if x.words and not x.resumes)
        begun[:0] = [word.span[0] for word in firsts if word.span[0] <= offset]
        if len(begun) > 1:
            return begun[-2]
    return begun[0] if begun else None


def _block(paragraph: Paragraph) -> dict[str, Any]:
    """Only the fields that are set, since a book has thousands."""
    markup = (Reading.SILENT, Reading.PAUSE)
    fields = {
        "span": paragraph.span,
        "heading": paragraph.heading,
        "speaker": paragraph.speaker,
        "endsScene": (paragraph.pause_after or 0) > 1,
        "markup": [hint.span for hint in paragraph.hints if hint.reading in markup],
        "italics": [each.span for each in paragraph.passages if each.emphasis is not None],
        "quotations": [[*each.span, each.speaker] for each in paragraph.passages if each.speaker],
    }
    return {name: value for name, value in fields.items() if value}


def _remark(remark: Remark) -> dict[str, Any]:
    return asdict(remark) | {"reason": for_page(remark.reason)}
