import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.core.arpabet import PHONES
from declaim.core.script import Mark
from declaim.languages.en.pronunciation import Spoken, pronounce


def said(*words):
    spoken = [Spoken(word.lower(), word) if isinstance(word, str) else word for word in words]
    return [" ".join(result.phones) for result in pronounce(spoken)]


@pytest.mark.parametrize(
    ("words", "first"),
    [
        (["the", "pear"], "DH AH0"),
        (["the", "hour"], "DH IY0"),
        (["the", "union"], "DH AH0"),
        (["the", Spoken("f", "F", is_letter=True)], "DH IY0"),
        (["to", "go"], "T AH0"),
        (["to", "eat"], "T UW0"),
        (["to"], "T UW1"),
        (["a", "pear"], "AH0"),
        ([Spoken("a", "a", mark=Mark.BREATH), "pear"], "AH0"),
        ([Spoken("a", "A", is_letter=True), "pear"], "EY1"),
        ([Spoken("of", "of", mark=Mark.COMMA), "then"], "AH1 V"),
        ([Spoken("u's", "Us", is_letter=True)], "Y UW1 Z"),
        ([Spoken("s's", "S's", is_letter=True)], "EH1 S IH0 Z"),
    ],
)
def test_small_words_suit_their_neighbours(words, first):
    assert said(*words)[0] == first


def test_a_name_that_looks_like_a_compound_counts_as_guessed():
    written = ["to", "Mudwater", "mudwater", "London's", "Harbour"]
    results = pronounce([Spoken(word.lower(), word) for word in written])
    assert [result.guessed for result in results] == [False, True, False, False, False]
    assert results[1].phones == results[2].phones


@given(st.lists(st.from_regex(r"[a-z']{0,12}[a-z][a-z']{0,3}", fullmatch=True), max_size=4))
def test_any_words_get_phones(words):
    results = pronounce([Spoken(word, word) for word in words])
    assert len(results) == len(words)
    assert all(result.phones and set(result.phones) <= set(PHONES) for result in results)


@pytest.mark.parametrize(
    ("word", "written", "phones"),
    [
        ("rose", "rose", "R OW1 Z"),
        ("rose", "Rosé", "R OW0 Z EY1"),
        ("exposes", "exposés", "EH2 K S P OW0 Z EY1 Z"),
        ("brule", "brulé", "B R UW2 L EY1"),
        ("resume", "résumé", "R EH1 Z AH0 M EY2"),
        ("cafe", "café", "K AE0 F EY1"),
    ],
)
def test_accents_count(word, written, phones):
    assert " ".join(pronounce([Spoken(word, written)])[0].phones) == phones
