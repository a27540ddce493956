"""The text that Piper reads: history, fiction with dialogue, and drills."""

import random
from pathlib import Path

from recipes.drills import drill_sentences
from recipes.prose import book_sentences, lj_speech_sentences


def piper_sentences(transcripts: Path, book: Path) -> list[str]:
    rng = random.Random(0)
    history, fiction = lj_speech_sentences(transcripts), book_sentences(book)
    questions = [sentence for sentence in fiction if "?" in sentence]
    chosen = rng.sample(history, 1800) + rng.sample(fiction, 1500) + rng.sample(questions, 300)
    sentences = list(dict.fromkeys(chosen + drill_sentences(history + fiction, 700, seed=0)))
    rng.shuffle(sentences)
    return sentences
