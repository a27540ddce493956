import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.core.arpabet import PHONES, from_arpabet
from declaim.core.phonemes import PHONEMES
from declaim.core.script import Chapter, Paragraph, Script
from declaim.languages.en.british.accent import as_phonemes, as_string, converted
from declaim.languages.en.british.dictionary import DICTIONARY_FILE, british_phonemes
from declaim.text import read_script, read_text, spoken_words
from declaim.text.lexicon import Lexicon


def sounds(text):
    return " ".join("".join(word.phonemes) for word in spoken_words(text, language="en-GB"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tomato schedule", "təmˈɑːtəʊ ʃˈɛdjuːl"),
        ("clerks asked", "klˈɑːks ˈɑːskt"),
        ("laughing, dances", "lˈɑːfɪŋ dˈɑːnsɪz"),
        ("They record a record.", "ðˈeɪ ɹɪkˈɔːd ə ɹˈɛkɔːd"),
        ("the end of the day", "ði ˈɛnd əv ðə dˈeɪ"),
        ("made of?", "mˈeɪd ˈɒv"),
        ("far away, far, away, far gone", "fˈɑːɹ əwˈeɪ fˈɑː əwˈeɪ fˈɑː ɡˈɒn"),
        ("expose an exposé", "ɪkspˈəʊz ən ˌɛkspəʊzˈeɪ"),
        ("X, Y, Z", "ˈɛks wˈaɪ zˈɛd"),
    ],
)
def test_words_sound_british(text, expected):
    assert sounds(text) == expected


@pytest.mark.parametrize(
    ("word", "american", "expected"),
    [
        ("zorbart", "Z AO1 R B AA0 R T", "zˈɔːbɑːt"),
        ("plonter", "P L AA1 N T ER0", "plˈɒntə"),
        ("glaft", "G L AE1 F T", "ɡlˈɑːft"),
        ("newp", "N UW1 P", "njˈuːp"),
        ("zeering", "Z IH1 R IH0 NG", "zˈɪəɹɪŋ"),
        ("blairn", "B L EH1 R N", "blˈɛːn"),
    ],
)
def test_other_words_are_converted_by_rule(word, american, expected):
    assert converted(as_string(from_arpabet(tuple(american.split()))), word) == expected


@pytest.mark.parametrize("said", ["her-MY-oh-nee", "HH ER0 M AY1 OW0 N IY0", "/həˈmaɪəʊni/"])
def test_a_lexicon_entry_takes_the_accent(said):
    lexicon = Lexicon()
    lexicon.add("Hermione", said)
    (phrase,) = read_text("Hermione's", lexicon, language="en-GB")
    assert "".join(phrase.words[0].phonemes) == "həmˈaɪəʊniz"


def test_a_voice_that_reads_arpabet_gets_the_nearest_phones():
    assert [word.phones for word in spoken_words("cat here", language="en-GB")] == [
        ("K", "AE1", "T"),
        ("HH", "IH1", "AH0"),
    ]


def test_a_british_document_is_american_unless_british_is_chosen():
    script = Script("Bath.", (Chapter("", (Paragraph((0, 5)),)),), language="en-GB")
    assert [phrase.language for phrase in read_script(script)] == ["en-US"]
    assert [phrase.language for phrase in read_script(script, language="en-gb")] == ["en-GB"]


def test_the_dictionary_holds_only_shared_phonemes():
    entries = DICTIONARY_FILE.read_text(encoding="utf-8").split()[1::2]
    assert {phoneme for sounds in entries for phoneme in as_phonemes(sounds)} <= set(PHONEMES)


@given(st.from_regex("[a-z]{1,9}", fullmatch=True), st.lists(st.sampled_from(PHONES), min_size=1))
def test_any_word_gets_shared_phonemes(word, phones):
    phonemes = british_phonemes(word, from_arpabet(tuple(phones)))
    assert phonemes and set(phonemes) <= set(PHONEMES)
