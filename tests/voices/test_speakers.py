"""Voices of the shared model, and blends of them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import declaim
from declaim.errors import VoiceError
from declaim.voices import find_vocoder, find_voice, list_voices
from declaim.voices.finding import SHARED_MODEL, find
from declaim.voices.speakers import parse_blend

TEXT = "The ferry leaves at noon."
SPEAKERS = {speaker.name: speaker for speaker in find(SHARED_MODEL).card.speakers}


def test_there_are_twenty_described_voices_of_both_genders_and_accents():
    speakers = [card.speaker for card in list_voices() if card.attention == "duration"]
    assert len({speaker.name for speaker in speakers}) == len(speakers) >= 20
    assert all(speaker.description for speaker in speakers)
    assert 0.4 <= sum(each.gender == "male" for each in speakers) / len(speakers) <= 0.6
    assert sum(speaker.language == "en-GB" for speaker in speakers) >= 4


@pytest.mark.parametrize("name", ["clara", "miles", "slt"])
def test_the_names_of_earlier_vocoders_still_work(name):
    assert find_vocoder(f"{name}-vocoder") == find_voice(name).own_vocoder()


def test_voices_share_one_loaded_model_and_sound_different():
    hazel, felix = declaim.load_voice("hazel"), declaim.load_voice("felix")
    assert hazel.synthesizer is felix.synthesizer
    assert not np.array_equal(hazel.say(TEXT).samples, felix.say(TEXT).samples)


def test_a_blend_is_the_weighted_mean_in_the_language_of_its_main_voice():
    speaker = find_voice("Beatrice(3) + felix").card.speaker
    mean = (3 * np.array(SPEAKERS["beatrice"].vector) + SPEAKERS["felix"].vector) / 4
    np.testing.assert_allclose(speaker.vector, mean, atol=1e-9)
    assert (speaker.name, speaker.language) == ("beatrice(3)+felix(1)", "en-GB")
    assert find_voice(speaker.name).card.speaker == speaker


def test_a_blend_of_one_voice_is_that_voice():
    blended, alone = (declaim.load_voice(name).say(TEXT) for name in ("hazel(2)+felix(0)", "hazel"))
    np.testing.assert_array_equal(blended.samples, alone.samples)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("clara+", "no blend"),
        ("clara(-1)+miles", "no blend"),
        ("clara(0)+miles(0)", "every weight"),
        ("clara+transformer", "transformer cannot be blended"),
    ],
)
def test_a_bad_blend_is_refused_with_its_cause(name, cause):
    with pytest.raises(VoiceError, match=cause):
        find_voice(name)


@given(st.text("ab+() .019", max_size=30))
def test_any_text_is_parsed_into_usable_weights_or_refused(text):
    try:
        weights = parse_blend(text)
    except VoiceError:
        return
    assert min(weights.values()) >= 0 and 0 < sum(weights.values()) < float("inf")
