from string import punctuation

import pytest

from declaim.text import read_script
from declaim.text.keystrokes import named_if_alone


def words(text):
    return [word for phrase in read_script(named_if_alone(text)) for word in phrase.words]


@pytest.mark.parametrize(
    ("text", "name"), [("?", "question mark"), (" (\n", "left parenthesis"), ("€", "euro sign")]
)
def test_a_lone_sign_is_named(text, name):
    assert " ".join(word.word for word in words(text)) == name


def test_each_key_has_a_name_of_its_own():
    names = {tuple(word.word for word in words(sign)) for sign in punctuation}
    assert len(names - {()}) == len(punctuation)


def test_a_lone_letter_is_no_article_and_more_is_left_alone():
    assert words("a")[0].phones == ("EY1",)
    assert [named_if_alone(text) for text in ("?!", "a cat", "🎉", "")] == ["?!", "a cat", "🎉", ""]
