"""The text that Kokoro reads, ordered so that any opening stretch is well mixed."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from declaim.text import spoken_words
from recipes.drills import drill_sentences
from recipes.prose import book_sentences, lj_speech_sentences

_MODERN_TEXT = Path(__file__).parent / "text"
_CHARACTERS = 330_000  # Kokoro reads about 57,000 an hour.
_LONGEST = 200
# Shares of the sentences. When a kind runs out, the others fill its place.
_SHARES = {"fiction": 0.30, "history": 0.25, "modern": 0.30, "drills": 0.10, "questions": 0.10}
_CANDIDATES = 3

_Unit = str | tuple[str, str]
"""A word, or two phones in a row."""


def kokoro_sentences(transcripts: Path, book: Path, seed: int) -> list[str]:
    """Over five hours of sentences, favouring those that bring new words and pairs of phones."""
    rng = random.Random(seed)
    history, fiction = lj_speech_sentences(transcripts), book_sentences(book)
    kinds = {
        "fiction": [sentence for sentence in fiction if "?" not in sentence],
        "history": history,
        "modern": modern_sentences(),
        "drills": drill_sentences(history + fiction, 700, seed),
        "questions": [sentence for sentence in fiction if "?" in sentence],
    }
    coverage = _Coverage(history + fiction)
    streams = {
        kind: coverage.pick(sentences, rng, _CANDIDATES if kind in ("fiction", "history") else 1)
        for kind, sentences in kinds.items()
    }
    chosen: list[str] = []
    characters = 0
    while streams and characters < _CHARACTERS:
        (kind,) = rng.choices(list(streams), [_SHARES[kind] for kind in streams])
        if sentence := next(streams[kind], None):
            chosen.append(sentence)
            characters += len(sentence)
        else:
            del streams[kind]
    return list(dict.fromkeys(chosen))


def modern_sentences() -> list[str]:
    """Talk, news, speeches, stories and questions, written for Declaim by a language model."""
    files = sorted(_MODERN_TEXT.glob("*.txt"))
    return [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]


class _Coverage:
    """Counts the words and phone pairs chosen so far."""

    def __init__(self, prose: Sequence[str]) -> None:
        self._frequency = Counter(re.findall(r"\b[a-z']+", " ".join(prose)))
        self._seen: Counter[_Unit] = Counter()

    def pick(self, sentences: Sequence[str], rng: random.Random, among: int) -> Iterator[str]:
        """Yield the most novel of every `among` sentences; the others wait for a later round."""
        waiting = [sentence for sentence in dict.fromkeys(sentences) if len(sentence) <= _LONGEST]
        rng.shuffle(waiting)
        known: dict[str, dict[_Unit, float]] = {}
        while waiting:
            group, waiting = waiting[:among], waiting[among:]
            known |= {text: self._units(text) for text in group if text not in known}
            if group := [text for text in group if known[text]]:
                best = max(group, key=lambda text: self._novelty(known[text]) / (len(text) + 20))
                self._seen.update(known[best].keys())
                waiting += [text for text in group if text != best]
                yield best

    def _novelty(self, units: dict[_Unit, float]) -> float:
        return sum(worth / (1 + self._seen[unit]) ** 2 for unit, worth in units.items())

    def _units(self, sentence: str) -> dict[_Unit, float]:
        """What a sentence would teach, and the worth of each; nothing if a word is guessed."""
        words = spoken_words(sentence)
        if any(word.guessed for word in words):
            return {}
        phones = [phone for word in words for phone in word.phones]
        units: dict[_Unit, float] = dict.fromkeys(pairwise(phones), 1.0)
        for word in words:
            is_short = sum(phone[-1].isdigit() for phone in word.phones) == 1
            units[word.word] = min(self._frequency[word.word], 4) / 4 + is_short
        return units
