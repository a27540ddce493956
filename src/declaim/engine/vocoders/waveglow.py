"""Mels to samples with WaveGlow, less the whine that it makes of any mel."""

from functools import cached_property

import numpy as np

from declaim.audio.stft import Spectra, hann, istft, stft
from declaim.core.speech import Floats
from declaim.engine.runtime import Graph
from declaim.engine.vocoders.pieces import in_pieces
from declaim.voices import Stored
from declaim.voices.sizes import WaveGlowSizes

_PIECE_FRAMES = 640
_MARGIN_FRAMES = 32
"""Four flows' reach. Neighbouring pieces share their noise, so what lies further hardly tells."""
_BIAS_FRAMES = 88
_FFT_SIZE, _HOP = 1024, 256


class WaveGlowVocoder:
    def __init__(self, stored: Stored, device: str) -> None:
        assert isinstance(stored.card.sizes, WaveGlowSizes)
        self._spec, self._sizes = stored.card.mel, stored.card.sizes
        self._flows = Graph(stored, "flows.onnx", device)

    def vocode(self, mel: Floats, rng: np.random.Generator) -> Floats:
        noise = rng.standard_normal((len(mel), self._spec.hop), np.float32)
        samples = self.generate(mel, noise * np.float32(self._sizes.sigma))
        return (
            denoise(samples, self._sizes.denoising * self.bias)
            if self._sizes.denoising
            else samples
        )

    def generate(self, mel: Floats, noise: Floats) -> Floats:
        """`noise` is (frames, hop)."""

        def flow(frames: slice) -> Floats:
            grouped = noise[frames].reshape(1, -1, self._sizes.flow_widths[0])
            samples: Floats = self._flows(mel=mel[None, frames], noise=grouped)[0][0]
            return samples

        return in_pieces(flow, len(mel), self._spec.hop, _PIECE_FRAMES, _MARGIN_FRAMES)

    @cached_property
    def bias(self) -> Floats:
        """(bins,): the magnitudes of what it makes of a blank mel and no noise."""
        mel, noise = (np.zeros((_BIAS_FRAMES, n), "f4") for n in (self._spec.bands, self._spec.hop))
        return np.asarray(np.abs(_spectra(self.generate(mel, noise))[0]))


def denoise(samples: Floats, bias: Floats) -> Floats:
    """Take (bins,) from the magnitudes of every frame."""
    spectra = _spectra(samples)
    spectra *= np.maximum(1 - bias / (np.abs(spectra) + np.float32(1e-12)), 0)
    return istft(spectra, hann(_FFT_SIZE), _HOP)[_FFT_SIZE // 2 :][: len(samples)]


def _spectra(samples: Floats) -> Spectra:
    return stft(np.pad(samples, _FFT_SIZE // 2, "reflect"), hann(_FFT_SIZE), _HOP)
