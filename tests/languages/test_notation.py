import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.core.phonemes import PHONEMES
from declaim.languages.notation import parse_ipa, parse_transcription


@pytest.mark.parametrize(
    ("ipa", "phonemes"),
    [
        ("ˈɹeɪdɪəʊ", "ɹ ˈeɪ d ɪ əʊ"),
        ("ˈbʌtn̩", "b ˈʌ t ə n"),
        ("ˈnɔt:e", "n ˈɔ t t e"),
        ("ɪç", "ˈɪ ç"),
        ("sɐ̃w ˈpawlu", "s ɐ̃ w p ˈa w l u"),
    ],
)
def test_ipa_becomes_shared_phonemes(ipa, phonemes):
    assert parse_ipa(ipa) == tuple(phonemes.split())


def test_every_phoneme_is_read_as_itself():
    assert all(parse_ipa(f"ˈa.{phoneme}") == ("ˈa", phoneme) for phoneme in PHONEMES)


@given(
    st.text("".join(PHONEMES) + "AEIOH01 ,'/.:@`~\u0329", max_size=12),
    st.sampled_from(["ipa", "x-sampa", "cmu-arpabet"]),
)
def test_any_transcription_is_refused_or_gives_shared_phonemes(text, alphabet):
    with contextlib.suppress(ValueError):
        phonemes = parse_transcription(text, alphabet)
        assert phonemes and set(phonemes) <= set(PHONEMES)
