"""Tells speakers apart: the encoder of Wan et al. (2018), at the sizes of Resemblyzer's weights."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from declaim.audio.mel import MelSpec, filter_bank
from declaim.audio.resampling import resample
from declaim.audio.stft import hann, stft
from declaim.core.speech import Floats

_SPEC = MelSpec(16000, fft_size=400, window_size=400, hop=160, bands=40)
_FRAMES, _STEP = 160, 77
_QUIETEST_RMS = 10 ** (-30 / 20)


class SpeakerEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(_SPEC.bands, 256, 3, batch_first=True)
        self.linear = nn.Linear(256, 256)

    @torch.inference_mode()
    def embed(self, samples: Floats, sample_rate: int) -> Floats:
        """A vector of length one: the mean over windows of 1.6 seconds."""
        audio = resample(samples, sample_rate, _SPEC.sample_rate)
        audio = audio * max(1, _QUIETEST_RMS / float(np.sqrt(np.mean(audio**2) + 1e-12)))
        spectra = stft(np.pad(audio, _SPEC.fft_size // 2), hann(_SPEC.window_size), _SPEC.hop)
        mel = torch.tensor(np.abs(spectra) ** 2 @ filter_bank(_SPEC), dtype=torch.float32)
        _, (hidden, _) = self.lstm(mel.unfold(0, min(_FRAMES, len(mel)), _STEP).mT)
        vectors = functional.normalize(self.linear(hidden[-1]).relu())
        return functional.normalize(vectors.mean(0), dim=0).numpy()
