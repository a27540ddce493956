"""The Distill-MOS network (Stahl and Gamper, arXiv 2502.05356), for inference only.

Its own package imports torchaudio, which does not load beside a CPU build of PyTorch, and takes
over twice as long on a short sentence. So the convolutions are run here, and the transformer above
them is that of its dependency `xls_r_sqa`.
"""

from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from xls_r_sqa.config import Config
from xls_r_sqa.sqa_model import SingleLayerModel

from declaim.core.speech import Floats

_WINDOW, _HOP = 320, 160
_FRAMES = 768
_CHANNELS = (2, 64, 64, 128, 256, 256, 256)
_STRIDES = ((1, 1), (2, 1), (2, 1), (2, 1), (2, 1), (2, 2))
_REACH = 4
"""How many of the convolutions' output frames a change in their input spreads over."""


class DistillMosNetwork(nn.Module):
    """Convolutions over a compressed complex spectrogram, a transformer, and attention pooling."""

    crop_samples = _FRAMES * _HOP

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.cnn = nn.Sequential()
        for channels, stride in zip(pairwise(_CHANNELS), _STRIDES, strict=True):
            self.cnn.append(nn.Conv2d(*channels, 3, stride, (0, 1))).append(nn.LeakyReLU(0.1, True))
        config = Config("", None, _FRAMES // 2, 200, None, 8, 7)
        config.dim_input = 1024
        self.transformer_pool_attn = SingleLayerModel(config)
        stored = torch.load(path, map_location="cpu", weights_only=True)["model"]
        self.load_state_dict({key.replace("cnn.cnn", "cnn"): each for key, each in stored.items()})
        self.eval()

    @torch.inference_mode()
    def score(self, crop: Floats) -> float:
        """The predicted MOS of at most `crop_samples` samples at 16 kHz."""
        features = self._features(torch.from_numpy(crop))
        return 1 + 4 * float(self.transformer_pool_attn(features[None]))

    def _features(self, crop: Tensor) -> Tensor:
        """(samples,) to (384, 1024), as if the crop were padded with silence to full length."""
        # Silence gives the same features throughout, so a little is convolved and then repeated.
        frames = min(_FRAMES, 2 * (len(crop) // (2 * _HOP) + 3 * _REACH))
        spectra = _spectrogram(functional.pad(crop, (0, frames * _HOP - len(crop))))
        hidden = self.cnn(spectra.contiguous(memory_format=torch.channels_last))
        features = hidden[0].flatten(0, 1).T
        silence = features[-_REACH - 1].expand((_FRAMES - frames) // 2, -1)
        return torch.cat([features[:-_REACH], silence, features[-_REACH:]])


def _spectrogram(samples: Tensor) -> Tensor:
    """(samples,) to (1, real and imaginary, bins, frames), with magnitudes to the power 0.3."""
    levelled = samples[None] / (samples.abs().max() + 1e-8)
    padded = functional.pad(levelled, ((_WINDOW - _HOP) // 2,) * 2, mode="reflect")
    window = torch.hann_window(_WINDOW)
    spectra = torch.stft(padded, _WINDOW, _HOP, window=window, center=False, return_complex=True)
    compressed = spectra * spectra.abs().clamp(min=1e-12) ** -0.7
    return torch.stack([compressed.real, compressed.imag], 1)
