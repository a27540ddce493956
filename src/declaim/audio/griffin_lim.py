"""From a mel to samples with no training (Griffin and Lim, 1984; Perraudin et al., 2013)."""

import numpy as np

from declaim.audio.mel import MelSpec, analysis_window, filter_bank, margin, natural_logs
from declaim.audio.stft import istft, stft
from declaim.core.speech import Floats

_PHASE_ROUNDS = 32
_MAGNITUDE_ROUNDS = 16
_MATCHING_ROUNDS = 2
_MOMENTUM = 0.99
_LOUDEST = 10.0


def griffin_lim(mel: Floats, spec: MelSpec, rng: np.random.Generator) -> Floats:
    """(frames, bands) to (frames * hop,), by seeking phases that agree with the magnitudes."""
    window, magnitudes = analysis_window(spec), _magnitudes(mel, spec)
    spectra = (magnitudes * np.exp(2j * np.pi * rng.random(magnitudes.shape))).astype(np.complex64)
    previous = np.zeros_like(spectra)
    for _ in range(_PHASE_ROUNDS):
        consistent = stft(istft(spectra, window, spec.hop), window, spec.hop)[: len(mel)]
        spectra = consistent + np.float32(_MOMENTUM) * (consistent - previous)
        spectra *= magnitudes / (np.abs(spectra) + np.float32(1e-12))
        previous = consistent
    return istft(spectra, window, spec.hop)[margin(spec) :][: len(mel) * spec.hop]


def matched_to_mel(samples: Floats, mel: Floats, spec: MelSpec) -> Floats:
    """Filter (frames * hop,) samples, frame by frame, so that their bands have the mel's levels."""
    window, start, length = analysis_window(spec), margin(spec), len(samples)
    for _ in range(_MATCHING_ROUNDS):
        spectra = stft(np.pad(samples, (start, spec.fft_size)), window, spec.hop)[: len(mel)]
        found = np.abs(spectra) + np.float32(1e-9)
        gains = _magnitudes(mel, spec, found) / found
        samples = istft(spectra * gains, window, spec.hop)[start : start + length]
    return samples


def _magnitudes(mel: Floats, spec: MelSpec, guess: Floats | None = None) -> Floats:
    """(frames, bins), never negative, whose bands add up to the mel's.

    Bins that no band covers keep what the guess has, and are otherwise silent.
    """
    bank = filter_bank(spec)
    wanted = np.exp(np.minimum(natural_logs(mel, spec), _LOUDEST))
    spread = (bank / np.maximum(bank.sum(axis=1, keepdims=True), 1e-12)).T
    uncovered = ~bank.any(axis=1)
    magnitudes = np.tile(~uncovered, (len(mel), 1)).astype(np.float32) if guess is None else guess
    for _ in range(_MAGNITUDE_ROUNDS):
        magnitudes = magnitudes * ((wanted / (magnitudes @ bank + 1e-12)) @ spread + uncovered)
    return magnitudes
