"""The sources that the vocoder trains on are those that it speaks with."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from declaim.audio.excitation import analyse_source, harmonics, noise_spectra, running_cycles
from declaim.audio.mel import MelSpec
from declaim.training.objectives.source import free_cycles, harmonic_spectra, noise_like

SPEC = MelSpec()
HZ = np.linspace(110, 240, 12, dtype=np.float32)


def test_the_free_phase_is_the_engines():
    spoken = running_cycles(HZ, SPEC.hop, SPEC.sample_rate)
    apart = free_cycles(torch.tensor(HZ)[None], SPEC)[0].numpy() - spoken
    assert np.abs(apart - np.rint(apart)).max() < 0.005


def test_the_harmonics_and_the_level_of_the_noise_are_the_engines():
    cycles = running_cycles(HZ, SPEC.hop, SPEC.sample_rate)
    made = harmonic_spectra(torch.tensor(cycles)[None], torch.tensor(HZ)[None], SPEC)[0]
    spoken = analyse_source(harmonics(cycles, SPEC.sample_rate / HZ), SPEC.hop)
    np.testing.assert_allclose(made.numpy(), spoken, atol=0.05)
    torch.manual_seed(0)
    noise = noise_spectra(np.random.default_rng(0), len(made), SPEC.hop)
    assert noise_like(made).abs().mean().item() == pytest.approx(np.abs(noise).mean(), rel=0.05)
