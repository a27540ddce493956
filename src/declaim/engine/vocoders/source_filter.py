"""Mels to samples with the source-filter vocoder."""

import numpy as np

from declaim.audio.excitation import (
    analyse_source,
    harmonics,
    noise_spectra,
    running_cycles,
    synthesise,
)
from declaim.audio.stft import Spectra
from declaim.core.speech import Floats
from declaim.engine.runtime import Graph
from declaim.voices import Stored


class SourceFilterVocoder:
    def __init__(self, stored: Stored, device: str) -> None:
        self._spec = stored.card.mel
        self._filters = Graph(stored, "filters.onnx", device)

    def vocode(
        self, mel: Floats, rng: np.random.Generator, semitones: Floats | float = 0.0
    ) -> Floats:
        """(frames, bands) to (frames * hop,)."""
        hop, rate = self._spec.hop, self._spec.sample_rate
        hz, real, imaginary, noise_gain = (output[0] for output in self._filters(mel=mel[None]))
        hz = hz * np.asarray(2 ** (semitones / 12), np.float32)
        spectra = analyse_source(harmonics(running_cycles(hz, hop, rate), rate / hz), hop)
        spectra *= _complex(real, imaginary)
        noise = noise_spectra(rng, len(spectra), hop)
        spectra += np.multiply(noise, noise_gain, out=noise)
        del noise  # The less is held at once, the less the system has to map and clear.
        return synthesise(spectra, hop)


def _complex(real: Floats, imaginary: Floats) -> Spectra:
    joined = np.empty(real.shape, np.complex64)
    joined.real, joined.imag = real, imaginary
    return joined
