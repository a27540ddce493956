import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from declaim.audio.limiter import PeakMeter, disperse, limit, limit_clip

RATE = 22050


def true_peak_db(samples):
    padded = np.pad(samples, 64)
    return 20 * np.log10(np.abs(np.fft.irfft(np.fft.rfft(padded), 16 * len(padded))).max() * 16)


def between_samples(amplitude):
    """A tone whose samples are 3 dB under its peaks."""
    tone = np.sin(np.pi / 2 * np.arange(4000) + np.pi / 4) * np.hanning(4000)
    return (amplitude * tone).astype(np.float32)


@pytest.mark.parametrize("gain", [2, 30])
def test_true_peaks_come_down_to_the_ceiling(buzz, gain):
    assert true_peak_db(limit_clip(buzz[:40000] * gain, RATE, -1)) == pytest.approx(-1, abs=0.2)


def test_peaks_between_samples_are_caught():
    assert true_peak_db(limit_clip(between_samples(1.2), RATE, -1)) == pytest.approx(-1, abs=0.05)


def test_audio_away_from_a_peak_is_untouched(buzz):
    samples = buzz[:RATE] / 8
    samples[10000] = 3
    changed = np.flatnonzero(limit_clip(samples, RATE, -1) != samples)
    assert 9500 < changed[0] < 10000 < changed[-1] < 10800


def test_a_low_steady_tone_is_turned_down_without_distortion():
    tone = np.sin(2 * np.pi * 70 * np.arange(RATE) / RATE).astype(np.float32)
    limited = limit_clip(2 * tone, RATE, -6.0206)
    np.testing.assert_allclose(limited[1000:-1000], tone[1000:-1000] / 2, atol=1e-3)


@settings(max_examples=30)
@given(length=st.integers(0, 6000), cuts=st.lists(st.integers(0, 6000), max_size=8))
def test_neither_length_nor_sound_depends_on_the_blocks(buzz, length, cuts):
    samples = buzz[:length] * 4
    whole = limit_clip(samples, RATE, -1)
    pieces = limit(np.split(samples, sorted(cuts)), RATE, -1)
    assert len(whole) == length
    np.testing.assert_allclose(np.concatenate([samples[:0], *pieces]), whole, atol=1e-5)


def test_a_block_comes_out_before_the_next_is_asked_for(buzz):
    blocks = iter([buzz[:RATE], buzz[RATE:]])
    assert len(next(limit(blocks, RATE, -1))) > 0.96 * RATE
    assert len(list(blocks)) == 1


def test_dispersing_lowers_the_peaks_of_pulses_and_keeps_their_spectrum(buzz):
    samples = np.pad(np.tile(buzz[:40000], 4), (0, 2000))
    dispersed = np.concatenate(list(disperse([samples], RATE)))
    assert np.abs(dispersed).max() < 0.7 * np.abs(samples).max()
    spectra = np.abs(np.fft.rfft([dispersed, samples], 1 << 19))
    np.testing.assert_allclose(*spectra, atol=0.01)


def test_the_meter_finds_a_peak_between_samples_and_blocks():
    meter = PeakMeter(floor_db=-2)
    for block in np.split(between_samples(1.0), [3, 2000, 2001]):
        meter.add(block)
    assert meter.db == pytest.approx(0, abs=0.05)
