"""Clears the vowels of the source-filter vocoder, in speaking but not in training.

A mel's upper bands are too wide to place a formant, so the network predicts blurred ones, and
covers its doubt with noise. This deepens those formants, and takes most of that noise away.
"""

import math

import torch
from torch import Tensor, nn

from declaim.models.spectra import cepstral_basis

_DEEPENING = 0.4
_FORMANT_WIDTHS_HZ = (130, 650)
"""Peaks and valleys between these widths, as standard deviations, are deepened."""
_DEEPENED_FROM_HZ = (1500, 2500)
"""The deepening fades in between these. Below them it makes speech sound worse."""
_ORDERS = 56
"""Of the cepstrum. Higher ones are finer than any formant."""
_BREATH_HZ = (2000, 8000)
_NOISE_CUT_DB = 10.4
_HALF_CUT_DB, _CUT_SOFTNESS_DB = -15.6, 4.3
"""By the ratio of harmonics to noise in _BREATH_HZ: vowels are far above, and "z" is below."""
_LOG_A_DECIBEL = math.log(10) / 20


class PostFilter(nn.Module):
    to_cepstrum: Tensor
    from_cepstrum: Tensor

    def __init__(self, bins: int, sample_rate: int) -> None:
        super().__init__()
        nyquist = sample_rate / 2
        hz, orders = torch.linspace(0, nyquist, bins), torch.arange(1, _ORDERS + 1)
        fine, coarse = (
            (-0.5 * (torch.pi * orders * width / nyquist) ** 2).exp()
            for width in _FORMANT_WIDTHS_HZ
        )
        start, full = _DEEPENED_FROM_HZ
        depth = _DEEPENING * ((hz - start) / (full - start)).clamp(0, 1)
        basis = nn.functional.normalize(cepstral_basis(bins, 1, _ORDERS + 1), dim=0)
        self.register_buffer("to_cepstrum", basis * (fine - coarse), persistent=False)
        self.register_buffer("from_cepstrum", basis.T * depth, persistent=False)
        self._breath = slice(*(round(edge / nyquist * (bins - 1)) for edge in _BREATH_HZ))

    def forward(self, harmonic: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
        """The log gains of both sources, each (batch, filter frames, bins), before and after."""
        harmonic_level, noise_level = (
            each[..., self._breath].mean(-1, keepdim=True) for each in (harmonic, noise)
        )
        ratio_db = (harmonic_level - noise_level) / _LOG_A_DECIBEL
        vowel = ((ratio_db - _HALF_CUT_DB) / _CUT_SOFTNESS_DB).sigmoid()
        deepened = harmonic + harmonic @ self.to_cepstrum @ self.from_cepstrum
        return deepened, noise - vowel * (_NOISE_CUT_DB * _LOG_A_DECIBEL)
