"""Who speaks each part of a paragraph, in which language, and in what manner."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from declaim.core.emphasis import is_stress
from declaim.core.script import DEFAULT_LANGUAGE, Paragraph, Passage, Span, primary_language
from declaim.errors import DeclaimError
from declaim.languages.detection import passages_in_other_languages
from declaim.languages.generic import has_extra
from declaim.languages.language import Language
from declaim.languages.registry import load_language
from declaim.text.offsets import Steps

T = TypeVar("T")

_TYPED_EMPHASIS = re.compile(r"(?<![\w*/\\])(_|\*{1,3})(?=[^\W\d_])([^_*]{1,80})(?<=\S)\1(?![\w*])")
_CONTEXT = 60


class LanguageChoice:
    """Decides the language that text is read in, and its variety, such as British English."""

    def __init__(
        self, chosen: str | None, written: str | None, voices: Mapping[str | None, str]
    ) -> None:
        """`written` is the script's own language, and `voices` has that of each speaker's voice."""
        self._chosen, self._written, self._voices = chosen, written, voices
        self._main = chosen or written or voices.get(None) or DEFAULT_LANGUAGE
        load_language(self._variety(self._main, None))  # Refuse at once what cannot be read.

    def passages_of(self, text: str, paragraph: Paragraph) -> list[Passage]:
        """Its own, and those that are plainly in another language, unless the user overrules it."""
        main = primary_language(self._main)
        if self._chosen and main != self._written:
            return [
                replace(each, language=None) if each.language == self._written else each
                for each in paragraph.passages
            ]
        found = passages_in_other_languages(text, paragraph.span, main) if has_extra() else ()
        return [*found, *paragraph.passages]

    def for_passage(self, tag: str | None, speaker: str | None) -> Language:
        """A passage in a language that cannot be read is read like the text around it."""
        own = _load_if_possible(self._variety(tag, speaker)) if tag else None
        return own or load_language(self._variety(self._main, speaker))

    def _variety(self, tag: str, speaker: str | None) -> str:
        """The region in a document's tag is passed over: the user or the voice decides it."""
        choices = (self._chosen, self._voices.get(speaker), DEFAULT_LANGUAGE)
        return next(
            (code for code in choices if code and primary_language(code) == primary_language(tag)),
            tag,
        )


class Passages:
    """A paragraph's passages, resolved for each offset of the script's text."""

    def __init__(self, text: str, paragraph: Paragraph, choice: LanguageChoice) -> None:
        passages = (*_typed_emphasis(text, paragraph), *choice.passages_of(text, paragraph))
        self.are_any = bool(passages)
        self.speakers = _steps(passages, lambda passage: passage.speaker, paragraph.speaker)
        self.speakers.values = [name or None for name in self.speakers.values]
        self.takes = _steps(passages, lambda passage: passage.take, 0)
        self.pitches = _steps(passages, lambda passage: passage.pitch, 0.0)
        self.volumes = _steps(passages, lambda passage: passage.volume_db, 0.0)
        self._emphases = _steps(passages, lambda passage: passage.emphasis, 0.0)
        tags: Steps[str | None] = _steps(passages, lambda passage: passage.language, None)
        start = paragraph.span[0]
        self.languages = Steps(choice.for_passage(tags.at(start), self.speakers.at(start)))
        for offset in sorted({*tags.starts, *self.speakers.starts}):
            if offset > start:
                language = choice.for_passage(tags.at(offset), self.speakers.at(offset))
                self.languages.change(offset, language)

    def emphasis(self, span: Span) -> float:
        """The strongest on any part of a word."""
        if len(self._emphases.values) == 1:
            return 0.0
        return max((value for _, _, value in self._emphases.within(*span)), key=abs)


def _typed_emphasis(text: str, paragraph: Paragraph) -> Iterator[Passage]:
    """Stress that is shown as in _this_, *this* or **this**."""
    start, end = paragraph.span
    for match in () if paragraph.heading else _TYPED_EMPHASIS.finditer(text, start, end):
        before = text[max(match.start() - _CONTEXT, start) : match.start()]
        if is_stress(match[2], before, text[match.end() : min(match.end() + _CONTEXT, end)]):
            yield Passage(match.span(2), emphasis=1.0)


def _steps(
    passages: Iterable[Passage], value_of: Callable[[Passage], T | None], default: T
) -> Steps[T]:
    spans = [(each.span, value) for each in passages if (value := value_of(each)) is not None]
    # Sorted so that, of those that have begun and not ended, the last one is in force.
    waiting = sorted(spans, key=lambda pair: (pair[0][0], -pair[0][1]))[::-1]
    steps, begun = Steps(default), []
    for offset in sorted({edge for span, _ in spans for edge in span}):
        while waiting and waiting[-1][0][0] <= offset:
            begun.append(waiting.pop())
        while begun and begun[-1][0][1] <= offset:
            begun.pop()
        steps.change(offset, begun[-1][1] if begun else default)
    return steps


@lru_cache(maxsize=64)
def _load_if_possible(code: str) -> Language | None:
    try:
        return load_language(code)
    except DeclaimError:
        return None
