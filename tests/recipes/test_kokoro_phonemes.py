import pytest

from declaim.core.arpabet import PHONES, from_arpabet
from declaim.core.script import Mark, Word
from declaim.text import spoken_words
from recipes.teachers.kokoro_phonemes import kokoro_phonemes


def word(text, phones, mark=Mark.NONE, **quotes):
    return Word(text, from_arpabet(tuple(phones.split())), (0, 0), mark, **quotes)


@pytest.mark.parametrize(
    ("text", "phones", "expected"),
    [
        ("joy", "JH OY1", "ʤˈY"),
        ("church", "CH ER1 CH", "ʧˈɜɹʧ"),
        ("better", "B EH1 T ER0", "bˈɛTəɹ"),
        ("attack", "AH0 T AE1 K", "ətˈæk"),
        ("little", "L IH1 T AH0 L", "lˈɪTᵊl"),
        ("sudden", "S AH1 D AH0 N", "sˈʌdᵊn"),
        ("button", "B AH1 T AH0 N", "bˈʌtn"),
        ("waited", "W EY1 T IH0 D", "wˈATᵻd"),
        ("radio", "R EY1 D IY0 OW2", "ɹˈAdiO"),
    ],
)
def test_words_follow_kokoros_conventions(text, phones, expected):
    assert kokoro_phonemes([word(text, phones)]) == expected


def test_small_words_depend_on_what_follows():
    to, the, can = word("to", "T UW1"), word("the", "DH AH0"), word("can", "K AE1 N")
    assert kokoro_phonemes([to, the, word("end", "EH1 N D")]) == "tə ði ˈɛnd"
    assert kokoro_phonemes([can, the, can]) == "kæn ðə kˈæn"


def test_the_letter_a_is_not_the_article():
    assert kokoro_phonemes([word("a", "AH0"), word("a", "EY1")]) == "ɐ ˈA"


def test_punctuation_stands_inside_quotes():
    who = word("who", "HH UW1", Mark.WH_QUESTION, opens_quote=True, closes_quote=True)
    assert kokoro_phonemes([who, word("no", "N OW1", Mark.DASH)]) == "“hˌu?” nˈO —"


def test_no_phone_is_dropped():
    assert all(kokoro_phonemes([word("x", phone)]).strip("ˈˌ") for phone in PHONES)


def test_british_words_follow_kokoros_british_conventions():
    words = spoken_words("Go to a little dance of ours.", language="en-GB")
    assert kokoro_phonemes(words) == "ɡˌQ tʊ ɐ lˈɪtᵊl dˈɑːns ɒv ˈWəz."
