import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.core.arpabet import PHONES
from declaim.languages.en.pronunciation.dictionary import DICTIONARY_FILE, is_initialism, look_up
from declaim.languages.en.pronunciation.guessing import bundled_guesser
from declaim.languages.en.pronunciation.words import is_known, pronounce_word


def test_the_dictionary_is_sorted_and_well_formed():
    lines = DICTIONARY_FILE.read_text(encoding="ascii").splitlines()
    assert lines == sorted(lines)
    assert {phone for line in lines for phone in line.split()[1:]} <= set(PHONES)
    assert max(line.count("1") for line in lines) == 1
    for word, *phones in map(str.split, [*lines[::500], lines[-1]]):
        assert look_up(word) == tuple(phones)


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("abbots", "AE1 B AH0 T S"),
        ("deposes", "D IH0 P OW1 Z IH0 Z"),
        ("clinked", "K L IH1 NG K T"),
        ("throbbed", "TH R AA1 B D"),
        ("whined", "W AY1 N D"),
        ("daintiest", "D EY1 N T IY0 AH0 S T"),
        ("shabbily", "SH AE1 B AH0 L IY0"),
        ("moonless", "M UW1 N L AH0 S"),
        ("fortnight's", "F AO1 R T N AY2 T S"),
        ("kettle'll", "K EH1 T AH0 L AH0 L"),
        ("whistlin'", "W IH1 S L IH0 N"),
        ("uncarpeted", "AH0 N K AA1 R P AH0 T IH0 D"),
        ("snuffbox", "S N AH1 F B AA2 K S"),
        ("splendour", "S P L EH1 N D ER0"),
        ("summarise", "S AH1 M ER0 AY2 Z"),
        ("sombre", "S AA1 M B ER0"),
        ("manoeuvres", "M AH0 N UW1 V ER0 Z"),
        ("panelled", "P AE1 N AH0 L D"),
        ("nooooo", "N OW1"),
        ("goood", "G UH1 D"),
        ("pleeease", "P L IY1 Z"),
        ("hmmmm", "HH AH1 M"),
        ("brr", "B ER1"),
        ("pfft", "P F IH1 T"),
    ],
)
def test_words_are_made_from_their_parts(word, phones):
    result = pronounce_word(word)
    assert (" ".join(result.phones), result.guessed) == (phones, False)


@pytest.mark.parametrize("word", ["zorblat", "'twould", "xkcd", "ab" * 100, "q" * 200, "y" * 200])
def test_a_guess_has_one_primary_stress(word):
    result = pronounce_word(word)
    assert result.guessed
    assert "".join(result.phones).count("1") == 1


def test_a_guessed_name_keeps_its_sound_in_the_possessive():
    assert pronounce_word("zorblat's").phones == (*pronounce_word("zorblat").phones, "S")


def test_a_word_without_vowels_is_spelled():
    assert " ".join(pronounce_word("xkcd").phones) == "EH2 K S K EY2 S IY2 D IY1"


def test_a_long_word_is_guessed_to_its_end():
    assert bundled_guesser().guess("bato" * 50).count("B") == 50


def test_known_words_and_initialisms():
    assert all(map(is_known, ["NASA", "snuffboxes", "Colour", "NOOOOO"]))
    assert not any(map(is_known, ["fbi", "zorblat", "xviii", ""]))
    assert is_initialism("FBI")
    assert not is_initialism("nasa")


@given(st.text(max_size=20))
def test_anything_may_be_asked_about(text):
    assert not (is_known(text) and is_initialism(text))
