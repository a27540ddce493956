"""What the shared model's speakers read: parts of a few minutes, each clip with its phonemes."""

import random
import re
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from declaim.core.script import Word
from declaim.text import read_text
from declaim.training.datasets.clips import read_dataset
from recipes.corpora import reserved_sentences, without_punctuation
from recipes.drills import short_lines
from recipes.kokoro_corpus import kokoro_sentences
from recipes.speakers import LANGUAGES, SPEAKERS
from recipes.teachers.kokoro_phonemes import kokoro_phonemes

_CHARACTERS_AN_HOUR = 55_000
_PART_HOURS = 0.05
_RECORDINGS_A_PART = 60
_BLEND_HOURS = 1.0
_GUEST_HOURS = 0.15
"""Of each language, read by other languages' voices, so that voice and language come apart."""
_SHORT_LINES = 1300


class Line(NamedTuple):
    words: tuple[Word, ...]
    speakers: dict[str, float]
    source: str | Path
    """Kokoro's symbols, or a recording's path within the material."""


Part = list[Line]


def plan_parts(material: Path) -> list[Part]:
    """Every part, in an order whose opening stretches hold each speaker's share."""
    rng, reserved = random.Random(0), reserved_sentences(material)
    english = _english(material, rng)
    texts = {
        code: english if code.startswith("en") else _foreign(material, code, rng)
        for code in LANGUAGES
    }

    def read(language: str, hours: float, choose: Callable[[], dict[str, float]]) -> list[Part]:
        parts: list[Part] = [[] for _ in range(round(hours / _PART_HOURS))]
        for part in parts:
            while sum(len(str(line.source)) for line in part) < _PART_HOURS * _CHARACTERS_AN_HOUR:
                text = next(texts[language])
                if without_punctuation(text) not in reserved and (words := _words(text, language)):
                    part.append(Line(words, choose(), kokoro_phonemes(words, language)))
        return parts

    taught = [name for name, source in SPEAKERS.items() if source.hours]
    groups = [
        read(source.language, source.hours, {name: 1.0}.copy)
        if source.hours
        else _recorded(material, name, reserved)
        for name, source in SPEAKERS.items()
    ]
    for language in dict.fromkeys(SPEAKERS[name].language for name in taught):
        guests = ["clara", "miles"] * 4 + taught
        guests = [name for name in guests if SPEAKERS[name].language != language]
        groups.append(read(language, _GUEST_HOURS, _one_of(guests, rng)))
    native = ["clara", "miles"] * 3 + [n for n in taught if SPEAKERS[n].language.startswith("en")]
    groups.append(read("en-US", _BLEND_HOURS, _two_of(native, rng)))
    ranked = [(index / len(parts), part) for parts in groups for index, part in enumerate(parts)]
    return [part for _, part in sorted(ranked, key=lambda pair: pair[0])]


def _one_of(names: list[str], rng: random.Random) -> Callable[[], dict[str, float]]:
    return lambda: {rng.choice(names): 1.0}


def _two_of(names: list[str], rng: random.Random) -> Callable[[], dict[str, float]]:
    """Mixtures of the teacher's styles teach the space between the speakers."""

    def mixture() -> dict[str, float]:
        first, share = rng.choice(names), rng.uniform(0.25, 0.75)
        return {first: share, rng.choice([name for name in names if name != first]): 1 - share}

    return mixture


def _english(material: Path, rng: random.Random) -> Iterator[str]:
    sources = material / "ljspeech-transcripts.txt", material / "texts" / "sherlock-holmes.txt"
    prose = [line for seed in (0, 1) for line in kokoro_sentences(*sources, seed)]
    sentences = prose + short_lines(prose, _SHORT_LINES, seed=0)
    return cycle(rng.sample(sentences, len(sentences)))


def _foreign(material: Path, language: str, rng: random.Random) -> Iterator[str]:
    """Modern sentences, and among them lines of a word or two."""
    sentences = (material / "languages" / f"{language}.txt").read_text("utf-8").splitlines()
    words = re.findall(r"(?<= )[^\W\d_]{3,}(?=[ ,.])", " ".join(sentences))
    short = (" ".join(rng.sample(words, rng.randint(1, 2))).capitalize() for _ in words)
    lines = [
        " ".join(line + rng.choice("...!?") for line in islice(short, 3))
        for _ in range(len(sentences) // 12)
    ]
    return cycle(rng.sample(sentences + lines, len(sentences) + len(lines)))


def _recorded(material: Path, name: str, reserved: set[str]) -> list[Part]:
    source = SPEAKERS[name]
    lines = [
        Line(words, {name: 1.0}, clip.audio.relative_to(material))
        for clip in read_dataset(material / source.teacher)
        if clip.audio and without_punctuation(clip.text) not in reserved
        if (words := _words(clip.text, source.language))
    ]
    count = max(1, len(lines) // _RECORDINGS_A_PART)
    return [lines[start::count] for start in range(count)]


def _words(text: str, language: str) -> tuple[Word, ...]:
    """None if some word cannot be read."""
    phrases = list(read_text(text, language=language))
    if any(phrase.problems for phrase in phrases):
        return ()
    return tuple(word for phrase in phrases for word in phrase.words)
