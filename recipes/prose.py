"""Whole sentences, with nothing left to spell out, from public-domain prose."""

import re
from pathlib import Path

_TITLES = {"Mr.": "Mister", "Mrs.": "Missus", "Dr.": "Doctor", "St.": "Saint"}
_SENTENCE_END = re.compile(r'(?:(?<=[a-z]{2}[.?!])|(?<=[a-z]{2}[.?!]["\']))\s+(?=["\']*[A-Z])')
# Digits, symbols, initials and capitals are what a teacher and Declaim may read differently.
_PLAIN = re.compile(r'["\']*[A-Z][A-Za-z ,;:\'"?!—-]*[.?!]["\']*')
_CAPITALS = re.compile(r"[A-Z]{2}")


def lj_speech_sentences(transcripts: Path) -> list[str]:
    """Rejoin LJ Speech's `id|text` lines, which are cut mid-sentence, into sentences."""
    lines = sorted(transcripts.read_text(encoding="utf-8").splitlines())
    return _plain_sentences(" ".join(line.split("|")[1] for line in lines))


def book_sentences(book: Path) -> list[str]:
    """The sentences of a Project Gutenberg text, without its header and licence."""
    body = re.split(r"\*\*\* ?(?:START|END) OF.*", book.read_text(encoding="utf-8"))[1]
    return [sentence for block in body.split("\n\n") for sentence in _plain_sentences(block)]


def _plain_sentences(text: str) -> list[str]:
    text = re.sub(r"\s*--+\s*", " — ", " ".join(text.split()))
    for title, word in _TITLES.items():
        text = text.replace(title, word)
    return [
        sentence
        for sentence in _SENTENCE_END.split(text)
        if len(sentence) <= 220 and _PLAIN.fullmatch(sentence) and not _CAPITALS.search(sentence)
    ]
