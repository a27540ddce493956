"""Two judges that only benchmarks use: production quality, and a speaker's vector.

Install their packages with `pip install --no-deps audiobox_aesthetics resemblyzer`. What they
depend on (torchaudio, librosa, webrtcvad) only reads, resamples and trims audio.
"""

import warnings

import numpy as np
import torch
from torch.nn import functional

from declaim.core.speech import Floats
from declaim.evaluation.judging import RATE, require, to_judges_rate
from declaim.models.speaker_encoder import SpeakerEncoder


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


class Resemblyzer(SpeakerEncoder):
    """The encoder with its published weights (Apache-2.0), and no trimming of long silences."""

    def __init__(self) -> None:
        super().__init__()
        stored = torch.load(require("resemblyzer") / "pretrained.pt", "cpu", weights_only=True)
        self.load_state_dict({name: stored["model_state"][name] for name in self.state_dict()})

    def score(self, samples: Floats, sample_rate: int) -> list[float]:
        return list(self.embed(samples, sample_rate).tolist())
