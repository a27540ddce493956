import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.core.arpabet import PHONES, from_arpabet, to_arpabet
from declaim.core.script import Mark
from declaim.languages.en.pronunciation.sentence import pronounce
from declaim.languages.items import Item


def item(word, written, **fields):
    return Item(word, 0, 0, written=written, **fields)


def said(*words):
    items = [item(word.lower(), word) if isinstance(word, str) else word for word in words]
    pronounce(items)
    return [" ".join(to_arpabet(each.phonemes, "en")) for each in items]


@pytest.mark.parametrize(
    ("words", "first"),
    [
        (["the", "pear"], "DH AH0"),
        (["the", "hour"], "DH IY0"),
        (["the", "union"], "DH AH0"),
        (["the", item("f", "F", is_letter=True)], "DH IY0"),
        (["the", item("x", "x", phonemes=from_arpabet(("K", "AY1")))], "DH AH0"),
        (["the", item("xavier", "Xavier", phonemes=from_arpabet(("IH0", "G")))], "DH IY0"),
        (["to", "go"], "T AH0"),
        (["to", "eat"], "T UW0"),
        (["to"], "T UW1"),
        (["a", "pear"], "AH0"),
        ([item("a", "a", mark=Mark.BREATH), "pear"], "AH0"),
        ([item("a", "A", is_letter=True), "pear"], "EY1"),
        ([item("of", "of", mark=Mark.COMMA), "then"], "AH1 V"),
        ([item("u's", "Us", is_letter=True)], "Y UW1 Z"),
        ([item("s's", "S's", is_letter=True)], "EH1 S IH0 Z"),
    ],
)
def test_small_words_suit_their_neighbours(words, first):
    assert said(*words)[0] == first


def test_a_name_that_looks_like_a_compound_counts_as_guessed():
    written = ["to", "Mudwater", "mudwater", "London's", "Harbour"]
    items = [item(word.lower(), word) for word in written]
    pronounce(items)
    assert [each.guessed for each in items] == [False, True, False, False, False]
    assert items[1].phonemes == items[2].phonemes


@given(st.lists(st.from_regex(r"[a-z']{0,12}[a-z][a-z']{0,3}", fullmatch=True), max_size=4))
def test_any_words_get_phones(words):
    assert all(phones and set(phones.split()) <= set(PHONES) for phones in said(*words))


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
    assert said(item(word, written)) == [phones]
