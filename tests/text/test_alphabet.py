import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.core.arpabet import PHONES
from declaim.text import spoken_words
from declaim.text.alphabet import CHARACTERS, Alphabet
from declaim.text.tokens import IPA_SYMBOLS, SYMBOLS

LETTERS = Alphabet(CHARACTERS, "characters")


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('"Who paid $5?"', "who paid five dollars?"),
        ("I saw a U.S. plan — vitamin A", "i saw a you ess plan, vitamin ay."),
        ("Café owners' dues: none!", "cafe owners dues; none!"),
    ],
)
def test_a_voice_of_characters_is_given_plain_spoken_text(text, written):
    assert "".join(LETTERS.tokens(spoken_words(text)).symbols).replace("' ", " ") == written


def test_phones_take_the_spelling_and_the_end_of_the_voices_own_table():
    words = spoken_words("Go on")
    espnet = Alphabet([*PHONES, ".", "<sos/eos>"], "arpabet")
    assert espnet.tokens(words).symbols == ("G", "OW1", "AA1", "N", ".", "<sos/eos>")
    bare = Alphabet(
        [" ", ".", *("@" + phone.rstrip("012") for phone in PHONES)], "unstressed-arpabet"
    )
    assert bare.tokens(words).symbols == ("@G", "@OW", " ", "@AA", "@N", ".")


@given(st.text(max_size=40))
def test_every_word_gets_a_token(text):
    if words := spoken_words(text):
        assert set(LETTERS.tokens(words).word_indices) == {-1, *range(len(words))}


def test_a_voice_reads_the_shared_inventory_if_it_lists_it_and_else_the_nearest_phones():
    words = spoken_words("Car.", language="en-GB")
    shared, arpabet = Alphabet(IPA_SYMBOLS, "phonemes"), Alphabet(SYMBOLS, "phonemes")
    assert shared.missing() == arpabet.missing() == []
    assert shared.tokens(words).symbols == ("^", "k", "ˈɑː", ".", "$")
    assert arpabet.tokens(words).symbols == ("^", "K", "AA1", ".", "$")
