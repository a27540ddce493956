"""Applies edits of single sentences to a Script."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from typing import TypeVar

from declaim.core.script import Hint, Paragraph, Passage, Reading, Remark, Script, Span
from declaim.errors import UsageError
from declaim.narration.casting import speakers_in
from declaim.project.file import Edit
from declaim.project.sentences import Misfit, Sentence, words_of

_Placed = TypeVar("_Placed", Hint, Passage, Paragraph, Remark)
_TOKEN = re.compile(r"[^\W_]+(?:['’.,:][^\W_]+)*|\s+|.")
_LETTERS = re.compile(r"[^\W_]+")
_MOST_NEIGHBOURS = 20


class Rewording:
    """A text with some sentences in other words, and where each of its offsets has gone.

    Only the words that differ are replaced, so the rest keep their speakers, emphasis and hints.
    """

    def __init__(self, text: str, edits: Mapping[Sentence, Edit]) -> None:
        self._changes: list[tuple[Span, Span]] = [((0, 0), (0, 0))]
        pieces = []
        for sentence in sorted(edits, key=lambda each: each.span):
            if (say := edits[sentence].say) is not None:
                for (start, end), words in _differences(text, sentence.span, say):
                    (_, done), (_, length) = self._changes[-1]
                    pieces += [text[done:start], words]
                    length += start - done
                    self._changes.append(((start, end), (length, length + len(words))))
        self.text = "".join(pieces) + text[self._changes[-1][0][1] :]

    def span(self, span: Span) -> Span:
        """Words that are put in at its edges fall within it."""
        return self._moved(span[0], 0), self._moved(span[1], 1)

    def original(self, offset: int) -> int:
        """One in new words goes to the last letter that they replace, or else the one before."""
        old, new = self._changes[bisect_right(self._changes, offset, key=lambda x: x[1][0]) - 1]
        return old[1] + max(offset - new[1], -1)

    def touches(self, span: Span) -> bool:
        following = bisect_right(self._changes, (span[1], -1), key=lambda x: x[0])
        start, end = self._changes[following - 1][0]
        return start < span[1] and span[0] < end

    def _moved(self, offset: int, edge: int) -> int:
        old, new = self._changes[bisect_right(self._changes, offset, key=lambda x: x[0][0]) - 1]
        if old[0] == offset < old[1]:
            return new[0]
        return new[edge] if offset < old[1] or offset == old[0] else new[1] + offset - old[1]


def _differences(text: str, span: Span, say: str) -> Iterator[tuple[Span, str]]:
    found = list(_TOKEN.finditer(text, *span))
    edges = [*(token.start() for token in found), span[1]]
    old = [token[0].strip() or " " for token in found]
    new = _TOKEN.findall(" ".join(say.split()))
    for kind, start, end, first, last in SequenceMatcher(" ".__eq__, old, new).get_opcodes():
        if kind != "equal":
            yield (edges[start], edges[end]), "".join(new[first:last])


def moved(script: Script, move: Callable[[Span], Span]) -> Script:
    """The script with every span moved."""

    def one(item: _Placed) -> _Placed:
        return replace(item, span=move(item.span)) if item.span else item

    def whole(each: Paragraph) -> Iterator[Paragraph]:
        hints, passages = tuple(map(one, each.hints)), tuple(map(one, each.passages))
        yield replace(one(each), hints=hints, passages=passages)

    omitted, problems = tuple(map(one, script.omitted)), tuple(map(one, script.problems))
    return replace(script.with_paragraphs(whole), omitted=omitted, problems=problems)


def check_fits(edit: Edit, sentence: Sentence) -> None:
    if edit.say is not None and words_of(edit.sentence) != words_of(sentence.text):
        raise Misfit(f"`say` would undo a change in the source, which now has “{sentence.text}”")
    text = sentence.text if edit.say is None else edit.say
    for words in edit.emphasis:
        _stressed(text, (0, len(text)), words)


def apply_edits(script: Script, edits: Mapping[Sentence, Edit], rewording: Rewording) -> Script:
    def without_stale_hints(paragraph: Paragraph) -> Iterator[Paragraph]:
        hints = tuple(hint for hint in paragraph.hints if not rewording.touches(hint.span))
        yield replace(paragraph, hints=hints)

    if rewording.text != script.text:
        script = moved(script.with_paragraphs(without_stale_hints), rewording.span)
    paragraphs = script.paragraphs
    aliases = {alias.casefold(): x.name for x in script.characters for alias in x.aliases}
    speakers = aliases | {"narrator": ""} | {name.casefold(): name for name in speakers_in(script)}
    for sentence, edit in edits.items():
        if name := edit.speaker:
            edit = replace(edit, speaker=speakers.setdefault(name.casefold(), name))
        at, span = sentence.paragraph, rewording.span(sentence.span)
        paragraphs[at] = _performed(paragraphs[at], rewording.text, span, edit)
    edited = iter(paragraphs)
    return replace(script.with_paragraphs(lambda _: [next(edited)]), text=rewording.text)


def _performed(paragraph: Paragraph, text: str, span: Span, edit: Edit) -> Paragraph:
    start, end = span
    passages = [Passage(_stressed(text, span, words), emphasis=1.0) for words in edit.emphasis]
    if edit.take:
        passages.append(Passage(span, take=edit.take))
    if edit.speaker is not None:
        # Only its quotations change hands, if it has any: "she said" stays with the narrator.
        quoted = (each.span for each in paragraph.passages if each.speaker)
        parts = [(max(a, start), min(b, end)) for a, b in quoted if a < end and start < b]
        passages += [Passage(part, speaker=edit.speaker) for part in parts or [span]]
    paragraph = replace(paragraph, passages=(*paragraph.passages, *passages))
    if edit.pause is None:
        return paragraph
    # The edit's pause replaces those that the source asks for before the next word.
    hints, stop = [], end
    for hint in sorted(paragraph.hints, key=lambda hint: hint.span):
        if hint.span[0] >= stop and hint.reading in (Reading.PAUSE, Reading.SILENT):  # noqa: SIM102
            if not words_of(text[stop : hint.span[0]]):
                hint, stop = replace(hint, reading=Reading.SILENT), hint.span[1]
        hints.append(hint)
    if not words_of(text[stop : paragraph.span[1]]):
        return replace(paragraph, hints=tuple(hints), pause_after=edit.pause)
    return replace(paragraph, hints=(*hints, Hint((end, end), Reading.PAUSE, seconds=edit.pause)))


def emphasis_on(text: str, sentence: Span, emphasis: Iterable[str], word: Span) -> list[str]:
    """Those of a sentence's `emphasis` entries that stress any part of a word."""
    spans = {words: _stressed(text, sentence, words) for words in emphasis}
    return [words for words, (start, end) in spans.items() if start < word[1] and word[0] < end]


def emphasis_for(text: str, sentence: Span, word: Span) -> str:
    """The `emphasis` entry that names one word, with as few of its neighbours as will do."""
    own = text[slice(*word)]
    before = _LETTERS.findall(text, sentence[0], word[0])
    after = _LETTERS.findall(text, word[1], sentence[1])
    for count in range(min(max(len(before), len(after)), _MOST_NEIGHBOURS) + 1):
        entry = " ".join([*before[-count:], f"*{own}*", *after[:count]]) if count else own
        with suppress(Misfit):
            _stressed(text, sentence, entry)
            return entry
    raise UsageError("this word cannot be told from its repeats; stress another")


def _stressed(text: str, span: Span, words: str) -> Span:
    """The span of some words of a sentence, or of those among them that stand between stars."""
    parts = words.split("*") if words.count("*") == 2 else ("", words, "")
    before, stressed, after = (r"[\W_]+".join(_LETTERS.findall(part)) for part in parts)
    pattern = rf"(?<![^\W_]){before}[\W_]{{0,9}}?(?<![^\W_])({stressed})(?![^\W_])(?=[\W_]*{after})"
    found = {match.span(1) for match in re.compile(pattern, re.I).finditer(text, *span)}
    if not found or not stressed:
        raise Misfit(f"the sentence has no “{words}” to stress")
    if len(found) > 1:
        raise Misfit(f"“{words}” occurs more than once; add a neighbour, as in “said *{words}*”")
    return found.pop()
