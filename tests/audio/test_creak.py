import numpy as np

from declaim.training.analysis.creak import find_creak, with_creak
from declaim.training.analysis.pitch import PHASE_HOP, locked_phase

RATE, HOP, FRAMES = 22050, 256, 20
PULSES = np.cumsum([900, 260, 330, 290, 410, 350, 430])
UNVOICED = np.zeros(FRAMES, bool)


def creaky_vowel():
    clicks, times = np.zeros(FRAMES * HOP), np.arange(200)
    clicks[PULSES] = 0.3
    ringing = np.exp(-times / 25) * np.cos(2 * np.pi * 700 * times / RATE)
    return np.convolve(clicks, ringing)[: len(clicks)].astype(np.float32)


def test_uneven_pulses_are_found_and_each_begins_a_cycle():
    samples = creaky_vowel()
    (run,) = find_creak(samples, RATE, UNVOICED, HOP)
    np.testing.assert_allclose(run, PULSES, atol=15)
    hz, sounding = with_creak(np.full(FRAMES, 200, np.float32), UNVOICED, [run], RATE, HOP)
    assert sounding[4:11].all()
    assert not sounding[13:].any()
    assert hz.max() < 90
    phase = locked_phase(samples, RATE, hz, UNVOICED, HOP, list(run))
    cycles = np.interp(run / PHASE_HOP, np.arange(len(phase)), phase)
    np.testing.assert_allclose(cycles - round(cycles[0]), range(len(run)), atol=0.05)


def test_hiss_silence_and_ordinary_voice_hold_no_creak():
    hiss = np.random.default_rng(0).normal(0, 0.1, FRAMES * HOP).astype(np.float32)
    assert not find_creak(hiss, RATE, UNVOICED, HOP)
    assert not find_creak(0 * hiss, RATE, UNVOICED, HOP)
    assert not find_creak(creaky_vowel(), RATE, ~UNVOICED, HOP)
