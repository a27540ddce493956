"""The text that `clara` reads to the attention voices: prose, and what makes attention slip."""

import random
import string
from pathlib import Path

from recipes.drills import DIGITS
from recipes.kokoro_corpus import kokoro_sentences
from recipes.prose import book_sentences, lj_speech_sentences

_HAZARDS = 900
_LONG_SENTENCES = 3000
_LONG_HAZARD_SHARE = 0.4


def clara_sentences(transcripts: Path, book: Path) -> list[str]:
    rng = random.Random(2)
    prose = kokoro_sentences(transcripts, book, seed=2)
    words = sorted({word for line in prose for word in line.split() if word.isalpha()})
    sentences = prose + [hazard(rng, words, rng.choice(prose).split()) for _ in range(_HAZARDS)]
    rng.shuffle(sentences)
    return list(dict.fromkeys(sentences))


def long_sentences(transcripts: Path, book: Path) -> list[str]:
    """Prose and runs with no grammar, mostly of 5 to 15 seconds, and some short ones."""
    rng, prose = random.Random(3), lj_speech_sentences(transcripts) + book_sentences(book)
    words = sorted({word for line in prose for word in line.split() if word.isalpha()})

    def hazards() -> str:
        runs = (hazard(rng, words, rng.choice(prose).split()) for _ in range(rng.randint(1, 5)))
        return " ".join(run.replace(".", "") for run in runs).rstrip(",") + "."

    weighted = rng.choices(prose, [len(line) for line in prose], k=_LONG_SENTENCES)
    lines = (hazards() if rng.random() < _LONG_HAZARD_SHARE else line for line in weighted)
    return list(dict.fromkeys(lines))


def hazard(rng: random.Random, words: list[str], line: list[str]) -> str:
    """Runs of letters, digits and repeats with no grammar to lean on, or a scrap of a sentence."""
    if rng.random() < 0.35:
        start = rng.randrange(len(line))
        scrap = " ".join(line[start : start + rng.choice([1, 1, 2, 3])])
        return (scrap.strip(string.punctuation + "— ") or "Yes") + rng.choice(",,.")
    pieces = [
        lambda: rng.choices(string.ascii_uppercase, k=rng.randint(2, 7)),
        lambda: list(rng.choice(words).upper()),
        lambda: rng.choices(DIGITS, k=rng.randint(2, 5)),
        lambda: [rng.choice(DIGITS + words[::400])] * rng.randint(2, 3),
        lambda: rng.sample(words, rng.randint(1, 3)),
    ]
    runs = (" ".join(rng.choice(pieces)()) + rng.choice(["", "", ","]) for _ in range(3))
    return " ".join(runs).rstrip(",") + rng.choice(",..")
