import re

import pytest

from recipes import kokoro_corpus
from recipes.kokoro_corpus import kokoro_sentences, modern_sentences


def test_modern_text_is_spelled_out_and_not_repeated():
    sentences = modern_sentences()
    assert len(set(sentences)) == len(sentences) > 400
    assert all(re.fullmatch(r"[A-Za-z ,.;:'\"?!—]{3,200}", sentence) for sentence in sentences)


@pytest.fixture
def sources(tmp_path, monkeypatch):
    monkeypatch.setattr(kokoro_corpus, "modern_sentences", lambda: ["Welcome back."])
    monkeypatch.setattr(kokoro_corpus, "drill_sentences", lambda *_: ["Chapter one."])
    transcripts, book = tmp_path / "transcripts.txt", tmp_path / "book.txt"
    transcripts.write_text("1|The court rose.\n2|The zlorbquix sat down.\n")
    book.write_text("*** START OF IT\nHe ran home. Was it late? He ran home.\n*** END OF IT\n")
    return transcripts, book


def test_every_kind_is_read_once_and_guessed_words_are_left_out(sources):
    expected = ["Chapter one.", "He ran home.", "The court rose.", "Was it late?", "Welcome back."]
    assert sorted(kokoro_sentences(*sources, seed=0)) == expected


def test_the_seed_fixes_the_order(sources):
    assert kokoro_sentences(*sources, seed=1) == kokoro_sentences(*sources, seed=1)
    assert kokoro_sentences(*sources, seed=1) != kokoro_sentences(*sources, seed=2)
