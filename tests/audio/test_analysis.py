import numpy as np
import pytest

from declaim.audio.excitation import analyse_source, harmonics, synthesise
from declaim.audio.mel import MelSpec, band_edges, mel_spectrogram
from declaim.training.analysis.pitch import PHASE_HOP, locked_phase, track_pitch

RATE = 22050


def glide(low, high):
    hz = np.geomspace(low, high, RATE)
    cycles = hz.cumsum() / RATE
    samples = sum(np.cos(2 * np.pi * k * cycles) / k for k in range(1, 7))
    return (0.1 * samples).astype(np.float32), hz, cycles


@pytest.mark.parametrize(("framing", "frames"), [("between", 86), ("centred", 87)])
def test_a_tone_lands_in_its_band(framing, frames):
    spec = MelSpec(framing=framing)
    tone = np.sin(2 * np.pi * band_edges(spec)[41] * np.arange(RATE) / RATE).astype(np.float32)
    mel = mel_spectrogram(tone, spec)
    assert mel.shape == (frames, 80)
    assert set(mel[2:-2].argmax(axis=1)) == {40}


@pytest.mark.parametrize(("low", "high"), [(60, 85), (110, 160), (200, 290), (420, 560)])
def test_pitch_follows_a_glide(low, high):
    samples, hz, _ = glide(low, high)
    tracked, voiced = track_pitch(samples, RATE, 256)
    assert voiced[3:-3].all()
    np.testing.assert_allclose(tracked[3:-3], hz[128::256][3:83], rtol=0.01)


def test_noise_and_silence_are_unvoiced():
    noise = np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32)
    for samples in (noise, 0 * noise):
        hz, voiced = track_pitch(samples, RATE, 256)
        assert not voiced.any()
        assert np.isfinite(hz).all()


def test_the_phase_locks_even_when_the_pitch_is_a_little_off():
    samples, _, cycles = glide(150, 200)
    hz, voiced = track_pitch(samples, RATE, 256)
    phase = locked_phase(samples, RATE, hz * 1.01, voiced, 256)
    error = (phase - cycles[::PHASE_HOP][: len(phase)] + 0.5) % 1 - 0.5
    assert np.abs(error[30:-30]).max() < 0.02


def test_the_source_is_the_sum_of_its_harmonics_and_survives_its_transform():
    cycles = np.arange(2560) / 20.5
    source = harmonics(cycles, np.full(10, 20.5, np.float32))
    summed = sum(np.cos(2 * np.pi * k * cycles) for k in range(1, 10)) / 3
    np.testing.assert_allclose(source, summed, atol=1e-4)
    again = synthesise(analyse_source(source, 256), 256)
    np.testing.assert_allclose(again[256:-256], source[256:-256], atol=1e-4)
