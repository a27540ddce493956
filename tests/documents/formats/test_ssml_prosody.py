import random

import pytest

from declaim.documents.formats.ssml.prosody import parse_pitch, parse_volume


@pytest.mark.parametrize(
    ("pitch", "semitones"),
    [("low", -2), ("+2st", 3), ("-50%", -11), ("+160hz", 12), ("80hz", -12), ("shrill", 1)],
)
def test_a_pitch_inside_one_of_a_semitone(pitch, semitones):
    assert parse_pitch(pitch, 1) == pytest.approx(semitones)


@pytest.mark.parametrize(
    ("volume", "decibels"),
    [("soft", -6), ("+3db", 4), ("-90%", -19), ("10", -19), ("silent", -120), ("3st", 1)],
)
def test_a_volume_inside_one_of_a_decibel(volume, decibels):
    assert parse_volume(volume, 1) == pytest.approx(decibels)


def test_any_value_is_held_to_its_range():
    rng = random.Random(0)
    for _ in range(2000):
        value = "".join(rng.choices(["+", "-", ".", "0", "999", "%", "st", "hz", "db"], k=3))
        assert -12 <= parse_pitch(value, 0) <= 12
        assert -120 <= parse_volume(value, 0) <= 12
