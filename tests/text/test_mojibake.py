import pytest

from declaim.text import read_text


def problems(text):
    return [problem for phrase in read_text(text) for problem in phrase.problems]


@pytest.mark.parametrize(
    ("written", "read", "cause"),
    [
        ("utf-8", "cp1252", "UTF-8 read as Windows-1252"),
        ("utf-8", "mac-roman", "UTF-8 read as Mac Roman"),
        ("mac-roman", "cp1252", "Mac Roman read as Windows-1252"),
        ("cp1252", "mac-roman", "Windows-1252 read as Mac Roman"),
    ],
)
def test_a_garbled_word_is_a_problem_and_its_neighbours_are_spoken(written, read, cause):
    text = "We don’t know.".encode(written).decode(read)
    (phrase,) = read_text(text)
    assert [word.word for word in phrase.words] == ["we", "know"]
    (problem,) = phrase.problems
    assert problem.text == text.split()[1]
    assert cause in problem.reason


@pytest.mark.parametrize(
    "text",
    [
        "“AMANHÃ” não, irmã… São João.",
        "Luís vive en París, el país de Solís.",
        "Âme, château, été\xa0»",
        "Ägypten, Ñandú, Òscar, così è",
        "√2",
    ],
)
def test_real_accents_are_not_garbled(text):
    assert not [problem for problem in problems(text) if "garbled" in problem.reason]


@pytest.mark.parametrize("text", ["Waitóno.", "Say ëyesí now.", "WaitÑno.", "WellÉ maybe."])
def test_garbled_punctuation_that_makes_a_word(text):
    assert ["garbled" in problem.reason for problem in problems(text)] == [True]
