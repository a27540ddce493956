import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.evaluation.normaliser import normalise


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("It’s a well-known CAFÉ!", "its a well known cafe"),
        ("Mr. and Mrs. Hale & Dr. Lee", "mister and missus hale and doctor lee"),
        ("206 or 1,206", "two hundred and six or one thousand two hundred six"),
        ("in 1905, 1900 and 2016", "in nineteen oh five nineteen hundred and twenty sixteen"),
        ("2005", "two thousand and five"),
        ("the 1980s", "the nineteen eighties"),
        ("the 21st, 12th and 30th", "the twenty first twelfth and thirtieth"),
        ("$1 or $3.50", "one dollar or three dollars fifty cents"),
        ("$4.2 billion, up 12.5%", "four point two billion dollars up twelve point five percent"),
        ("at 3:05 or 4:00", "at three oh five or four"),
        ("007 1234567", "zero zero seven one two three four five six seven"),
        ("MS03", "ms zero three"),
        ("stop—go…now 🎉", "stop go now"),
    ],
)
def test_written_and_spoken_forms_agree(written, spoken):
    assert normalise(written) == normalise(spoken)


def test_different_words_stay_different():
    assert normalise("15 cats and dogs") == ["fifteen", "cats", "and", "dogs"]
    assert normalise("a hundred and more") == ["a", "hundred", "and", "more"]


def test_other_languages_keep_their_accents_and_digits():
    assert normalise("«L’E\u0301TÉ, 3 fois !»", "fr") == ["l", "été", "3", "fois"]
    assert normalise("Die Straße", "de") == normalise("die STRASSE", "de")
    assert normalise("3 cafés", "en-GB") == ["three", "cafes"]


@given(st.text() | st.text("0123456789$%,.:sth '"))
def test_any_text_becomes_plain_words(text):
    assert all(re.fullmatch("[a-z]+", word) for word in normalise(text))
