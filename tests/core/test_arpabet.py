import pytest

from declaim.core.arpabet import PHONES, from_arpabet, to_arpabet
from declaim.core.phonemes import PHONEMES


def test_american_phones_map_one_to_one():
    phonemes = from_arpabet(PHONES)
    assert set(phonemes) <= set(PHONEMES)
    assert to_arpabet(phonemes, "en-US") == PHONES


@pytest.mark.parametrize("language", ["en-GB", "fr"])
def test_every_phoneme_has_a_nearest_phone(language):
    for phoneme in PHONEMES:
        phones = to_arpabet((phoneme,), language)
        assert phones and set(phones) <= set(PHONES)
