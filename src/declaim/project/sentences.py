"""Finds the sentence that an edit means, in a source that may have changed since."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property

from declaim.core.script import Chapter, Script, Span
from declaim.project.file import Edit
from declaim.text.reader import UNCUT, read_script

_WORD = re.compile(r"[^\W_]+|[$€£%+=]")
_LIGHTLY_CHANGED = 0.7
"""The least share of its letters that a sentence keeps while it counts as the same one."""


class Misfit(Exception):
    """Says why an edit cannot be applied."""


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    span: Span
    paragraph: int
    """Its paragraph's index in the whole script."""


def words_of(text: str) -> str:
    """A sentence's identity: its words, without capitals, punctuation or line breaks."""
    return " ".join(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def _is_alike(first: str, second: str) -> bool:
    matcher = SequenceMatcher(None, words_of(first), words_of(second), autojunk=False)
    return all(ratio() >= _LIGHTLY_CHANGED for ratio in (matcher.real_quick_ratio, matcher.ratio))


class Sentences:
    """A script's sentences. Only the paragraphs that are asked about are read."""

    def __init__(self, script: Script, language: str | None) -> None:
        self._script, self._language = script, language
        self.paragraphs = script.paragraphs
        self._read: dict[int, list[Sentence]] = {}

    def at(self, offset: int) -> Sentence | None:
        index = bisect_right(self.paragraphs, offset, key=lambda each: each.span[0]) - 1
        return next((x for x in self._in(max(index, 0)) if x.span[0] <= offset < x.span[1]), None)

    def anchored(self, edit: Edit, sentence: Sentence) -> Edit:
        """The edit, with what is needed to find this sentence again."""
        copies = self._copies(sentence.text)
        both = [self._neighbour(sentence, step) for step in (-1, 1)]
        # A neighbour is no evidence if it also stands beside another such sentence, as refrains do.
        telling = [
            None
            if any(each != sentence for each in self._beside(text, -step, sentence.text))
            else text
            for text, step in zip(both, (-1, 1), strict=True)
        ]
        is_counted = len(copies) > 1 and telling == [None, None]
        previous, following = both if is_counted else telling
        return replace(
            edit,
            sentence=sentence.text,
            previous=previous,
            next=following,
            occurrence=copies.index(sentence) + 1 if is_counted else None,
            copies=len(copies) if len(copies) > 1 else None,
        )

    def find(self, edit: Edit) -> Sentence:
        """The one sentence that the edit can mean. In any doubt it raises Misfit."""
        copies = self._copies(edit.sentence)
        known = 2 - (edit.previous, edit.next).count(None)
        if edit.occurrence is not None:
            counted = copies[edit.occurrence - 1 :][:1] if edit.occurrence else []
            is_sure = edit.copies in (None, len(copies))
            found = [each for each in counted if is_sure and self._fit(edit, each) == known]
        elif not edit.copies and len(copies) == 1:
            found = copies
        elif not known:
            found = [each for each in copies if not edit.copies and each.text == edit.sentence]
        else:
            # When a copy has gone, the others close up, and one may inherit a neighbour.
            least = 2 if len(copies) < (edit.copies or 1) else 1
            best = max([least, *(self._fit(edit, each) for each in copies)])
            found = [each for each in copies if self._fit(edit, each) == best]
        if not found and edit.occurrence is None and edit.previous is not None:
            changed = self._beside(edit.previous, 1, edit.sentence)
            found = [each for each in changed if self._fit(edit, each) == 2]
        if len(found) == 1:
            return found[0]
        if copies and (known or edit.copies or edit.occurrence is not None):
            raise Misfit("it is no longer clear which sentence with these words is meant")
        if copies:
            raise Misfit(f"the sentence occurs {len(copies)} times; add a line like occurrence = 2")
        raise Misfit(f"the source has no such sentence{self._suggestion(edit.sentence)}")

    def _fit(self, edit: Edit, sentence: Sentence) -> int:
        """How many of the edit's neighbours this sentence has."""
        return sum(
            text is not None and words_of(text) == words_of(self._neighbour(sentence, step))
            for text, step in ((edit.previous, -1), (edit.next, 1))
        )

    def _beside(self, neighbour: str, step: int, like: str) -> list[Sentence]:
        """The sentences much like one that come just after a neighbour, or before it at step -1."""
        starts: list[Sentence | None] = [*self._copies(neighbour)] if neighbour else [None]
        beside = (self._step(start, step) for start in starts)
        return [each for each in beside if each and _is_alike(each.text, like)]

    def _neighbour(self, sentence: Sentence, step: int) -> str:
        return found.text if (found := self._step(sentence, step)) else ""

    def _step(self, start: Sentence | None, step: int) -> Sentence | None:
        """The next sentence, or at step -1 the one before. None stands for the book's edge."""
        first = start.paragraph if start else 0 if step > 0 else len(self.paragraphs) - 1
        for index in range(first, len(self.paragraphs) if step > 0 else -1, step):
            for each in self._in(index)[::step]:
                if start is None or (each.span[0] - start.span[0]) * step > 0:
                    return each
        return None

    def _copies(self, text: str) -> list[Sentence]:
        wanted = words_of(text)
        holders = min((self._index.get(word, []) for word in wanted.split()), key=len, default=[])
        return [
            each
            for index in holders
            if f" {wanted} " in self._words[index]
            for each in self._in(index)
            if words_of(each.text) == wanted
        ]

    def _suggestion(self, text: str) -> str:
        shared = Counter(
            at for word in set(words_of(text).split()) for at in self._index.get(word, [])
        )
        near = [each.text for index, _ in shared.most_common(3) for each in self._in(index)]
        return "".join(f"; the nearest is “{x}”" for x in get_close_matches(text, near, 1, 0.5))

    @cached_property
    def _words(self) -> list[str]:
        return [f" {words_of(self._script.text[slice(*each.span)])} " for each in self.paragraphs]

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        """The paragraphs that hold each word."""
        index = defaultdict(list)
        for at, words in enumerate(self._words):
            for word in set(words.split()):
                index[word].append(at)
        return index

    def _in(self, index: int) -> list[Sentence]:
        if index not in self._read:
            alone = replace(self._script, chapters=(Chapter("", (self.paragraphs[index],)),))
            spans: list[Span] = []
            for phrase in read_script(alone, max_phones=UNCUT, language=self._language):
                if phrase.words:
                    start = spans.pop()[0] if phrase.resumes and spans else phrase.span[0]
                    spans.append((start, phrase.span[1]))
            self._read[index] = [
                Sentence(" ".join(alone.text[slice(*span)].split()), span, index) for span in spans
            ]
        return self._read[index]
