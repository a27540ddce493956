"""Text that arrives in pieces, read as soon as no later piece can change the reading."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from declaim.core.script import Phrase, Script
from declaim.text.reader import plain_script

_WITH_CAPITALS = ("The end.", "Smith said.", "I do.")
_CONTINUATIONS = (*_WITH_CAPITALS, "said so.", "time.", "5 more.")
"""A sentence is certain if it reads the same before each of these. "Dr." and "No." do not."""
_OPENS_WITH_A_CAPITAL = re.compile(r"""(["“‘'(]*)[A-Z]""")
_MAY_END_A_SENTENCE = re.compile(r"""[.!?…。\r\n\u2029]|[-–—]["”'’]""")
_REACH = 60
"""For how many characters after such a mark the sentence may be in doubt."""
_LONG_SENTENCE = 1000


class ArrivingText:
    """Gives each phrase once, with the words and spans that it has in the whole text."""

    def __init__(self, read: Callable[[Script], Iterable[Phrase]]) -> None:
        self._read = read
        self._text, self._new = "", ""
        """The text up to the last reading, and what has come since."""
        self._context = 0
        """Where the last sentence that was given starts. It is read again for what follows it."""
        self._given = 0
        """Where that sentence ends."""
        self._pause = 0.0
        """The pause that has been given after it."""

    @property
    def unsaid(self) -> str:
        return self._text[self._given :] + self._new

    def read(self, pieces: Iterable[str]) -> Iterator[list[Phrase]]:
        """Each run of phrases, before the piece after the one that makes it certain is taken."""
        yield from filter(None, map(self.add, pieces))
        yield self.finish()

    def add(self, piece: str) -> list[Phrase]:
        """The phrases that this piece makes certain."""
        is_within_word = bool(self._new) and not any(map(str.isspace, piece))
        self._new += piece
        waiting = len(self._text) - self._given
        # Reading an endless sentence again after each word would take quadratic time.
        if is_within_word or (waiting > _LONG_SENTENCE and len(self._new) < waiting / 10):
            return []
        recent = max(len(self._text) - _REACH, self._given)
        whole_words = len(self._new) - len(re.split(r"\s", self._new)[-1])
        self._text, self._new = self._text + self._new[:whole_words], self._new[whole_words:]
        if not _MAY_END_A_SENTENCE.search(self._text, recent):
            return []
        readings = map(self._phrases, self._continuations())
        phrases = next(readings)
        ends = self._sentence_ends(phrases)
        while ends and (other := next(readings, None)) is not None:
            pairs = enumerate(zip(phrases, other, strict=False))
            same = next((at for at, (a, b) in pairs if a.words != b.words), len(other))
            ends &= {end for end in self._sentence_ends(other) if end <= same}
        return self._give(phrases[: max(ends)]) if ends else []

    def finish(self) -> list[Phrase]:
        """All the phrases that are left."""
        return self._give(self._phrases(self._new))

    def _continuations(self) -> Sequence[str]:
        """A word that has only begun may grow into any other, but it keeps its capital.

        After a bare dot that is not enough: in "at 5 p.m. Monday" the whole word decides.
        """
        begun = _OPENS_WITH_A_CAPITAL.match(self._new)
        if not begun or not self._text.rstrip().endswith(tuple("!?…\"”'’)")):
            return _CONTINUATIONS
        return [begun[1] + each for each in _WITH_CAPITALS]

    def _phrases(self, continuation: str) -> list[Phrase]:
        text = self._text + continuation
        phrases = list(self._read(plain_script(text, self._context)))
        if any(phrase.span[0] < self._given < phrase.span[1] for phrase in phrases):
            # What was given as a sentence goes on after all, as a lexicon's entry may.
            return list(self._read(plain_script(text, self._given)))
        return phrases

    def _sentence_ends(self, phrases: list[Phrase]) -> set[int]:
        """The index after each sentence that has come whole, and has not been given."""
        return {
            at
            for at, phrase in enumerate(phrases[1:], 1)
            if phrase.words and not phrase.resumes
            if self._given < phrases[at - 1].span[1] <= len(self._text)
        }

    def _give(self, phrases: list[Phrase]) -> list[Phrase]:
        old = [phrase for phrase in phrases if phrase.span[0] < self._given]
        new = phrases[len(old) :]
        if not new:
            return []
        # A sentence is given before it is known whether a paragraph ends with it.
        owed = round(old[-1].pause_after - self._pause, 3) if old else 0
        pause = [Phrase("", (self._given, self._given), (), pause_after=owed)] * (owed > 0)
        starts = (phrase.span[0] for phrase in reversed(new) if phrase.words and not phrase.resumes)
        self._context = next(starts, new[0].span[0])
        self._given, self._pause = new[-1].span[1], new[-1].pause_after
        return pause + new
