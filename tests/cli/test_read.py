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


SHOW = "[Intro music]\nHOST: Hello. 🎉\nGUEST: Hi (laughs) there.\n[Outro music]\n"


def test_what_is_left_out_is_counted_and_listed(read):
    status, output, message = read(SHOW, "--omitted")
    assert status == 0
    assert output.splitlines()[:2] == [
        "line 1\tdirections\tstage direction\t[Intro music]",
        "line 2\tlabels\tspeaker's name\tHOST",
    ]
    assert len(output.splitlines()) == 6
    assert message.count("\n") == 1
    assert "left out: directions 3, labels 2, symbols 1;" in message


def test_json_puts_an_omission_on_the_phrase_that_follows_or_the_last(read):
    phrases = [json.loads(line) for line in read(SHOW, "--json")[1].splitlines()]
    assert [x["text"] for x in phrases[0]["omitted"]][:2] == ["[Intro music]", "HOST"]
    assert [x["text"] for x in phrases[-1]["omitted"]] == ["GUEST", "(laughs)", "[Outro music]"]


def test_keep(read):
    assert "host" in read(SHOW, "--keep", "labels,notes")[1]
    assert "music" not in read(SHOW, "--keep", "labels,notes")[1]
    assert "music" in read(SHOW, "--keep", "all")[1]
    status, _, message = read(SHOW, "--keep", "label")
    assert (status, "choose from labels" in message) == (2, True)


def test_only_the_chosen_chapters_omissions_are_told(read):
    book = "Chapter 1\n\nIt is old.[1]\n\nChapter 2\n\nIt is new.[2]\n"
    assert read(book, "--chapters", "2", "--omitted")[1] == "line 7\tcitations\tcitation\t[2]\n"


def test_as_names_the_format_and_places_are_the_files(read):
    status, output, message = read("```sh\nls\n```\n\n[A](b.md) 東京 *sign*.", "--as", "markdown")
    assert (status, output) == (3, "a sign.\n")
    assert 'line 5: not spoken: "東京"' in message
