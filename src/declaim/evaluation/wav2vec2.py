"""wav2vec 2.0 base (Baevski et al., arXiv 2006.11477) with its letter head, decoded greedily."""

import json
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import conv1d, gelu, normalize

from declaim.core.speech import Floats
from declaim.evaluation.judging import RATE
from declaim.evaluation.layers import Weights
from declaim.models.precision import fast_dtype

_STRIDES = (2, 2, 2, 2, 2, 2)
_LAYERS = 12
_MARGIN = RATE // 5
"""The model learned from recordings with silence around them, and synthesizers trim theirs."""


class Network:
    def __init__(self, folder: Path) -> None:
        self._dtype = fast_dtype()
        weights = Weights.load(folder / "model.safetensors", self._dtype)
        self._body, self._head = weights / "wav2vec2", weights / "lm_head"
        position = self._body / "encoder.pos_conv_embed.conv"
        direction = normalize(position["weight_v"].float(), dim=(0, 1))  # type: ignore[arg-type]
        self._position_kernel = direction * position["weight_g"].float()
        self._position_bias = position["bias"].float()
        self._letters = {
            index: symbol.replace("|", " ").lower() if len(symbol) == 1 else ""
            for symbol, index in json.loads((folder / "vocab.json").read_bytes()).items()
        }

    @torch.inference_mode()
    def hear(self, windows: list[Floats]) -> list[str]:
        """Transcribe 16 kHz clips singly, since padding in a batch would change what is heard."""
        return [self._spell(self._encode(self._features(window))) for window in windows]

    def _features(self, window: Floats) -> Tensor:
        """(samples,) to (frames, 512)."""
        padded = np.pad(window, _MARGIN)
        scaled = torch.from_numpy((padded - padded.mean()) / np.sqrt(padded.var() + 1e-7))
        layers = self._body / "feature_extractor.conv_layers"
        # The first layer's channels are each normalised over time. Being linear in ten samples,
        # that folds into its kernel.
        patches = scaled.unfold(0, 10, 5) - scaled.unfold(0, 10, 5).mean(0)
        kernel, norm = layers["0.conv.weight"][:, 0].float(), layers / "0.layer_norm"
        variance = ((kernel @ patches.T.cov(correction=0)) * kernel).sum(1)
        kernel = kernel * (norm["weight"] * (variance + 1e-5).rsqrt())[:, None]
        hidden = gelu(torch.addmm(norm["bias"].float(), patches, kernel.T).to(self._dtype))
        for index, stride in enumerate(_STRIDES, 1):
            hidden = gelu((layers / index / "conv").convolve(hidden, stride))
        return hidden

    def _encode(self, features: Tensor) -> Tensor:
        """(frames, 512) to (frames, 768)."""
        projection, encoder = self._body / "feature_projection", self._body / "encoder"
        hidden = (projection / "projection").linear(
            (projection / "layer_norm").layer_norm(features)
        )
        position = conv1d(
            hidden.T.float(), self._position_kernel, self._position_bias, padding=64, groups=16
        )
        hidden = (encoder / "layer_norm").layer_norm(hidden + gelu(position.T[:-1]).to(self._dtype))
        for index in range(_LAYERS):
            layer = encoder / "layers" / index
            hidden += (layer / "attention").self_attend(hidden)
            hidden = (layer / "layer_norm").layer_norm(hidden)
            wide = gelu((layer / "feed_forward.intermediate_dense").linear(hidden))
            hidden += (layer / "feed_forward.output_dense").linear(wide)
            hidden = (layer / "final_layer_norm").layer_norm(hidden)
        return hidden

    def _spell(self, hidden: Tensor) -> str:
        best = self._head.linear(hidden).argmax(1).tolist()
        return "".join(self._letters[index] for index, _ in groupby(best))
