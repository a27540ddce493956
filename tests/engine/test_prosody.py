from dataclasses import replace

import numpy as np
import pytest

import declaim
from declaim.core.speech import Delivery
from declaim.engine.duration.prosody import hurried, squeeze

DURATIONS = np.array([2, 3, 20, 0, 24, 1, 9, 5])
PHONES = np.array([0, 1, 1, 0, 0, 1, 1, 0], bool)


def test_pauses_and_long_sounds_give_way_most():
    shorter = hurried(DURATIONS, PHONES, 2)
    assert shorter.sum() == 32
    assert shorter[1] / 3 > shorter[2] / 20 > shorter[4] / 24


@pytest.mark.parametrize("speed", [1.01, 1.5, 4])
def test_each_phone_keeps_frames_of_its_own(speed):
    shorter, tokens = hurried(DURATIONS, PHONES, speed), np.arange(8, dtype=np.float32)
    squeezed = squeeze(np.repeat(tokens, DURATIONS)[:, None], DURATIONS, shorter)
    assert (shorter[PHONES] >= 1).all()
    np.testing.assert_allclose(squeezed[:, 0], np.repeat(tokens, shorter), atol=0.5)


def test_retakes_differ_in_timing_repeatably_and_give_each_word_time():
    voice = declaim.load_voice()
    (phrase,) = voice.read("The boats came in at dusk, and nobody had paid the toll.")
    first, *retakes, again = voice.takes(
        [replace(phrase, take=take) for take in (0, 1, 2, 3, 3)], Delivery()
    )
    np.testing.assert_array_equal(retakes[-1].samples, again.samples)
    for retake in retakes:
        ratios = np.diff(retake.word_times) / np.diff(first.word_times)
        assert ratios.min() > 0.6 and ratios.max() < 1.6
        assert ratios.std() > 0.05
