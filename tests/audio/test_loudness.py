import math

import numpy as np
import pytest

from declaim.audio.loudness import LoudnessMeter, loudness
from declaim.audio.resampling import resample
from declaim.output.encoding import write_audio


def tone(level_db, seconds, rate=48000, hertz=997):
    phase = 2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate
    return (10 ** (level_db / 20) * np.sin(phase)).astype(np.float32)


@pytest.mark.parametrize("rate", [22050, 44100, 48000, 192000])
def test_a_full_scale_tone_reads_as_the_standard_says(rate):
    assert loudness(tone(0, 2, rate), rate) == pytest.approx(-3.01, abs=0.05)


def test_silence_and_quiet_passages_are_gated_out():
    parts = [tone(-72, 2), tone(-36, 2), tone(-20, 20), tone(-36, 2), np.zeros(48000)]
    assert loudness(np.concatenate(parts), 48000) == pytest.approx(-23.0, abs=0.1)


def test_silence_has_no_loudness_and_a_short_clip_has_one():
    assert loudness(np.zeros(0), 48000) == loudness(np.zeros(48000), 48000) == -math.inf
    assert loudness(tone(-20, 0.25), 48000) == pytest.approx(-23.0, abs=0.1)


def test_blocks_and_readings_on_the_way_change_nothing(buzz):
    meter = LoudnessMeter(22050)
    for block in np.split(buzz, [0, 1, 500, 9000, 9001, 70000]):
        meter.add(block)
        assert meter.lufs < 0
    assert meter.lufs == pytest.approx(loudness(buzz, 22050), abs=1e-3)


@pytest.mark.parametrize("rate", [8000, 22050, 96000])
def test_it_agrees_with_ffmpeg(tmp_path, ffmpeg, buzz, rate):
    samples = resample(buzz, 22050, rate) / 4 + tone(-26, 6, rate, hertz=30)
    write_audio(tmp_path / "a.wav", [samples], rate)
    assert loudness(samples, rate) == pytest.approx(ffmpeg.levels(tmp_path / "a.wav")[0], abs=0.1)
