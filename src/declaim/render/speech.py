"""The public `Speech`: audio as a listener gets it, with its words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from os import PathLike
from pathlib import Path

import numpy as np

from declaim.audio.limiter import limit_clip
from declaim.core.script import Phrase, Remark
from declaim.core.speech import Floats, Take, TimedWord
from declaim.output.encoding import write_audio
from declaim.text.pauses import after_mark

CEILING_DB = -1.0
_LONGEST_SILENCE_SECONDS = 10
_FEWEST_PHONES_IN_A_PART = 20
_LONG_OPENING_PHONES = 70


def with_short_opening(phrases: Sequence[Phrase]) -> Sequence[Phrase]:
    """A long first phrase is cut where it pauses anyway, so that its start is heard sooner."""
    words = phrases[0].words if phrases else ()
    sizes = [len(word.phonemes) for word in words]
    cuts = [
        at
        for at, word in enumerate(words[:-1], 1)
        if word.mark and min(sum(sizes[:at]), sum(sizes[at:])) >= _FEWEST_PHONES_IN_A_PART
    ]
    if sum(sizes) < _LONG_OPENING_PHONES or not cuts:
        return phrases
    first, head, rest = phrases[0], words[: cuts[0]], words[cuts[0] :]
    return [
        replace(first, words=head, pause_after=after_mark(head[-1].mark), omitted=(), problems=()),
        replace(first, words=rest, resumes=True),
        *phrases[1:],
    ]


def split_pauses(phrases: Iterable[Phrase], speed: float) -> Iterator[Phrase]:
    """Carry a long pause on in phrases with no words, so that it is never in memory whole."""
    longest = _LONGEST_SILENCE_SECONDS * speed
    for phrase in phrases:
        while phrase.pause_after > longest:
            yield replace(phrase, pause_after=longest)
            phrase = Phrase("", phrase.span, (), pause_after=phrase.pause_after - longest)
        yield phrase


@dataclass(frozen=True, slots=True, eq=False)
class Speech:
    """Mono audio and its words. Times count from the first of these samples."""

    samples: Floats
    sample_rate: int
    words: tuple[TimedWord, ...] = ()
    omitted: tuple[Remark, ...] = ()
    problems: tuple[Remark, ...] = ()

    @classmethod
    def of(cls, phrase: Phrase, take: Take, sample_rate: int, pause: float = 0.0) -> "Speech":
        """A phrase's take with its peaks limited, and `pause` seconds of silence after it."""
        samples = limit_clip(take.samples, sample_rate, CEILING_DB)
        padded = np.pad(samples, (0, round(pause * sample_rate)))
        faults = tuple(Remark(phrase.text, fault, phrase.span) for fault in take.faults)
        words = tuple(take.timed_words(phrase))
        return cls(padded, sample_rate, words, phrase.omitted, phrase.problems + faults)

    @classmethod
    def joined(cls, pieces: Sequence["Speech"]) -> "Speech":
        starts = accumulate((piece.seconds for piece in pieces), initial=0.0)
        timed = zip(pieces, starts, strict=False)
        return cls(
            np.concatenate([piece.samples for piece in pieces]),
            pieces[0].sample_rate,
            tuple(word.delayed(start) for piece, start in timed for word in piece.words),
            tuple(remark for piece in pieces for remark in piece.omitted),
            tuple(remark for piece in pieces for remark in piece.problems),
        )

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.sample_rate

    def save(self, path: str | PathLike[str]) -> None:
        """Write an audio file, whole or not at all. The extension picks the format."""
        write_audio(Path(path), [self.samples], self.sample_rate)
