import io
import json

import pytest

from declaim.cli import main

BOOK = "Chapter 1\n\nIt cost $5.\n\nChapter 2\n\nThe vorrask met a grulp, and the grulp ran.\n"


@pytest.fixture
def read(monkeypatch, capsys):
    def read(text, *options, encoding="utf-8"):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode(encoding))))
        return main(["read", "-", *options]), *capsys.readouterr()

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_plain_output_is_the_spoken_words(read, encoding):
    assert read("It cost $5. Who paid?", encoding=encoding) == (
        0,
        "it cost five dollars.\nwho paid?\n",
        "",
    )


def test_json_has_one_phrase_a_line(read):
    phrases = [json.loads(line) for line in read(BOOK, "--json")[1].splitlines()]
    assert [phrase["chapter"] for phrase in phrases] == [1, 1, 2, 2]
    phrase = phrases[1]
    assert (phrase["text"], phrase["speaker"]) == ("It cost $5.", None)
    assert phrase["pause_after"] > 0
    five = phrase["words"][2]
    assert (five["word"], five["phones"]) == ("five", "F AY1 V")
    assert "5" in BOOK[slice(*five["span"])]


def test_contents_and_chapters(read):
    assert read(BOOK, "--contents")[1] == "1\tChapter 1\n2\tChapter 2\n"
    assert "cost" not in read(BOOK, "--chapters", "2")[1]


def test_guessed_words_are_a_lexicon_that_leaves_none(read, tmp_path):
    guessed = read(BOOK, "--guessed")[1]
    assert 0 <= guessed.index("grulp") < guessed.index("vorrask")
    (tmp_path / "names.txt").write_text(guessed, encoding="utf-8")
    assert "grulp" not in read(BOOK, "--guessed", "--lexicon", str(tmp_path / "names.txt"))[1]


def test_words_that_would_be_lost_are_named(read):
    status, output, message = read("We left.\nThe sign read 東京駅 and we got off.")
    assert status == 3
    assert output.endswith("off.\n")
    assert 'line 2: not spoken: "東京駅"' in message


@pytest.mark.parametrize("text", ["", " \n", "?! ...", "🎉"])
def test_nothing_to_say(read, text):
    status, output, message = read(text, "--json")
    assert (status, output, message.count("\n")) == (1, "", 1)


def test_the_language_can_be_chosen(read, tmp_path):
    phrase = json.loads(read("A bath.", "--json", "--language", "en-GB")[1])
    bath = phrase["words"][1]
    assert (phrase["language"], bath["ipa"], bath["emphasis"]) == ("en-GB", "bˈɑːθ", 0)
    guessed = read(BOOK, "--guessed", "--language", "en-GB")[1]
    assert "grulp = /ɡɹˈʌlp/" in guessed
    (tmp_path / "names.txt").write_text(guessed, encoding="utf-8")
    assert read(BOOK, "--guessed", "--lexicon", str(tmp_path / "names.txt"))[1] == ""
