import math

import numpy as np
import pytest

from declaim.audio.loudness import loudness
from declaim.audio.reading import read_audio
from declaim.output.formats.base import Encoding
from declaim.output.mastering import master

RATE = 22050


@pytest.mark.parametrize(
    ("name", "options", "target"),
    [
        ("a.wav", Encoding(), -16),
        ("a.wav", Encoding(sample_rate=8000), -23),
        ("a.flac", Encoding(sample_rate=48000), -16),
        ("a.mp3", Encoding(), -16),
        ("a.mp3", Encoding(bitrate=16), -19),
        ("a.opus", Encoding(), -16),
        ("a.m4b", Encoding(), -16),
    ],
)
def test_the_decoded_file_has_its_levels(tmp_path, ffmpeg, buzz, name, options, target):
    reported = master(lambda: np.array_split(buzz, 7), RATE, -20, target, tmp_path / name, options)
    lufs, peak = ffmpeg.levels(tmp_path / name)
    assert lufs == pytest.approx(target, abs=0.5)
    assert lufs == pytest.approx(reported, abs=0.15)
    assert peak <= -1


def test_a_long_programme_is_levelled_from_an_excerpt_in_one_go(tmp_path, buzz):
    samples = np.concatenate([buzz * gain for gain in np.linspace(0.5, 1.5, 40, dtype=np.float32)])
    readings = []

    def read_blocks():
        readings.append(samples)
        return [samples]

    master(read_blocks, RATE, loudness(samples, RATE), -16, tmp_path / "a.wav", Encoding())
    written = read_audio(tmp_path / "a.wav", RATE)
    assert (len(written), len(readings)) == (len(samples), 2)
    assert loudness(written, RATE) == pytest.approx(-16, abs=0.3)


def test_a_target_out_of_reach_is_missed_but_the_peak_limit_is_not(tmp_path, buzz):
    assert master(lambda: [buzz], RATE, -20, -5, tmp_path / "a.wav", Encoding()) < -6
    assert np.abs(read_audio(tmp_path / "a.wav", RATE)).max() < 10 ** (-1 / 20)


def test_silence_stays_silent(tmp_path):
    silence = np.zeros(RATE, np.float32)
    master(lambda: [silence], RATE, -math.inf, -16, tmp_path / "a.flac", Encoding())
    np.testing.assert_array_equal(read_audio(tmp_path / "a.flac", RATE), silence)
