"""The Distill-MOS network (Stahl and Gamper, arXiv 2502.05356), for inference only."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.core.speech import Floats
from declaim.evaluation.layers import Weights

_WINDOW, _HOP = 320, 160
_FRAMES = 768
_STRIDES = ((1, 1), (2, 1), (2, 1), (2, 1), (2, 1), (2, 2))
_WIDTH, _HEADS, _LAYERS = 200, 8, 7
_REACH = 4
"""How many of the convolutions' output frames a change in their input spreads over."""


class Network:
    """Convolutions over a compressed complex spectrogram, a transformer, and attention pooling."""

    crop_samples = _FRAMES * _HOP

    def __init__(self, path: Path) -> None:
        stored = torch.load(path, map_location="cpu", weights_only=True)["model"]
        self._convolutions = Weights(stored) / "cnn.cnn"
        self._top = Weights(stored) / "transformer_pool_attn"
        layer = nn.TransformerEncoderLayer(_WIDTH, _HEADS, 2 * _WIDTH, batch_first=True)
        self._transformer = nn.TransformerEncoder(layer, _LAYERS).eval()
        part = self._top / "transformer.transformer_encoder"
        self._transformer.load_state_dict(
            {key: part[key] for key in self._transformer.state_dict()}
        )

    @torch.inference_mode()
    def score(self, crop: Floats) -> float:
        """The predicted MOS of at most `crop_samples` samples at 16 kHz."""
        transformer, pool = self._top / "transformer", self._top / "pool"
        hidden = _batch_norm(self._top / "norm_input", self._features(torch.from_numpy(crop)))
        hidden = (transformer / "linear_proj").linear(_batch_norm(transformer / "norm", hidden))
        hidden = self._transformer(hidden + transformer["position_encoding.pe"])[0]
        hidden = _batch_norm(self._top / "norm_trans", hidden)
        attention = (pool / "linear2").linear((pool / "linear1").linear(hidden).relu())
        pooled = (attention.softmax(0) * hidden).sum(0)
        return 1 + 4 * float((pool / "linear3").linear(pooled).sigmoid())

    def _features(self, crop: Tensor) -> Tensor:
        """(samples,) to (384, 1024), as if the crop were padded with silence to full length."""
        # Silence gives the same features throughout, so a little is convolved and then repeated.
        frames = min(_FRAMES, 2 * (len(crop) // (2 * _HOP) + 3 * _REACH))
        hidden = _spectrogram(functional.pad(crop, (0, frames * _HOP - len(crop))))
        hidden = hidden.contiguous(memory_format=torch.channels_last)
        for index, stride in enumerate(_STRIDES):
            layer = self._convolutions / (2 * index)
            hidden = functional.conv2d(hidden, layer["weight"], layer["bias"], stride, (0, 1))
            hidden = functional.leaky_relu(hidden, 0.1, inplace=True)
        features = hidden[0].flatten(0, 1).T
        silence = features[-_REACH - 1].expand((_FRAMES - frames) // 2, -1)
        return torch.cat([features[:-_REACH], silence, features[-_REACH:]])


def _batch_norm(norm: Weights, hidden: Tensor) -> Tensor:
    return functional.batch_norm(
        hidden, norm["running_mean"], norm["running_var"], norm["weight"], norm["bias"]
    )


def _spectrogram(samples: Tensor) -> Tensor:
    """(samples,) to (1, real and imaginary, bins, frames), with magnitudes to the power 0.3."""
    levelled = samples[None] / (samples.abs().max() + 1e-8)
    padded = functional.pad(levelled, ((_WINDOW - _HOP) // 2,) * 2, mode="reflect")
    window = torch.hann_window(_WINDOW)
    spectra = torch.stft(padded, _WINDOW, _HOP, window=window, center=False, return_complex=True)
    compressed = spectra * spectra.abs().clamp(min=1e-12) ** -0.7
    return torch.stack([compressed.real, compressed.imag], 1)
