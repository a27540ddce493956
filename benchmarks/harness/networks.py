"""Two judges that only benchmarks use: production quality, and a speaker's vector.

Install their packages with `pip install --no-deps audiobox_aesthetics resemblyzer`. What they
depend on (torchaudio, librosa, webrtcvad) only reads, resamples and trims audio.
"""

import warnings

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from declaim.audio.mel import MelSpec, filter_bank
from declaim.audio.stft import hann, stft
from declaim.core.speech import Floats
from declaim.evaluation.judging import RATE, require, to_judges_rate


class Audiobox:
    """Audiobox Aesthetics' production quality, from 1 to 10 (Tjandra et al., 2025; CC BY 4.0)."""

    _WINDOW = 10 * RATE

    def __init__(self) -> None:
        from audiobox_aesthetics.model.aes import AesMultiOutput

        warnings.filterwarnings("ignore", ".*(weight_norm|key_padding_mask).* deprecated")
        self._model = AesMultiOutput.from_pretrained("facebook/audiobox-aesthetics").eval()

    @torch.inference_mode()
    def score(self, samples: Floats, sample_rate: int) -> float:
        """The mean over ten-second windows, each weighted by how much of it the clip fills."""
        windows = torch.split(torch.tensor(to_judges_rate(samples, sample_rate)), self._WINDOW)
        scores = []
        for window in windows:
            padded = functional.pad(window, (0, self._WINDOW - len(window)))[None, None]
            mask = torch.arange(self._WINDOW)[None, None] < len(window)
            scores.append(float(self._model({"wav": padded, "mask": mask})["PQ"]))
        scale = self._model.target_transform["PQ"]
        mean = np.average(scores, weights=[len(window) for window in windows])
        return float(mean * scale["std"] + scale["mean"])


class SpeakerEncoder(nn.Module):
    """Resemblyzer's encoder (Apache-2.0), without its trimming of long silences."""

    _SPEC = MelSpec(RATE, fft_size=400, window_size=400, hop=160, bands=40)
    _FRAMES, _STEP = 160, 77
    _QUIETEST_RMS = 10 ** (-30 / 20)

    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(self._SPEC.bands, 256, 3, batch_first=True)
        self.linear = nn.Linear(256, 256)
        stored = torch.load(require("resemblyzer") / "pretrained.pt", "cpu", weights_only=True)
        self.load_state_dict({name: stored["model_state"][name] for name in self.state_dict()})

    @torch.inference_mode()
    def score(self, samples: Floats, sample_rate: int) -> list[float]:
        """A vector of length one: the mean over windows of 1.6 seconds."""
        audio, spec = to_judges_rate(samples, sample_rate), self._SPEC
        audio = audio * max(1, self._QUIETEST_RMS / float(np.sqrt(np.mean(audio**2) + 1e-12)))
        padded = np.pad(audio, (spec.fft_size // 2, spec.fft_size // 2))
        power = np.abs(stft(padded, hann(spec.window_size), spec.hop)) ** 2
        mel = torch.tensor(power @ filter_bank(spec), dtype=torch.float32)
        _, (hidden, _) = self.lstm(mel.unfold(0, min(self._FRAMES, len(mel)), self._STEP).mT)
        vectors = functional.normalize(self.linear(hidden[-1]).relu())
        return functional.normalize(vectors.mean(0), dim=0).tolist()
