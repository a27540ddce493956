"""Kokoro's decoder in PyTorch, so that a GPU can run it. Signals are (channels, time)."""

import math

import onnx
import torch
from torch import Tensor
from torch.nn import functional

from recipes.teachers.kokoro_generator import Weights

_TEXT_CHANNELS = 512
_BLOCKS = ("encode", "decode.0", "decode.1", "decode.2", "decode.3")


class Decoder:
    """Residual blocks with adaptive instance normalisation; the last doubles the frame rate."""

    def __init__(self, model: onnx.ModelProto) -> None:
        graph = Weights(model.graph, "/decoder/decoder/")
        self._layers = {
            name.rpartition("/")[0]: [graph.tensor(weight) for weight in node.input[1:]]
            for name, node in graph.nodes.items()
            if node.op_type in ("Conv", "ConvTranspose", "Gemm")
            and name.startswith((*_BLOCKS, "asr_res"))
        }

    def __call__(self, frames: Tensor, style: Tensor) -> Tensor:
        """(514, n) of text, pitch and energy, and a (128,) style, to (512, 2n)."""
        text = self._convolve("asr_res/asr_res.0", frames[:_TEXT_CHANNELS])
        signal = self._block(_BLOCKS[0], frames, style)
        for name in _BLOCKS[1:]:
            signal = self._block(name, torch.cat([signal, text, frames[_TEXT_CHANNELS:]]), style)
        return signal

    def _block(self, name: str, signal: Tensor, style: Tensor) -> Tensor:
        change = self._activate(f"{name}/norm1/fc", signal, style)
        if pool := self._layers.get(f"{name}/pool"):
            change = functional.conv_transpose1d(change, pool[0], pool[1], 2, 1, 1, len(change))
            signal = signal.repeat_interleave(2, dim=1)
        change = self._activate(f"{name}/norm2/fc", self._convolve(f"{name}/conv1", change), style)
        total = self._convolve(f"{name}/conv2", change) + self._convolve(f"{name}/conv1x1", signal)
        return total / math.sqrt(2)

    def _activate(self, name: str, signal: Tensor, style: Tensor) -> Tensor:
        gain, shift = functional.linear(style, *self._layers[name])[:, None].chunk(2)
        normalised = functional.layer_norm(signal, signal.shape[1:])
        return functional.leaky_relu(normalised * (1 + gain) + shift, 0.2)

    def _convolve(self, name: str, signal: Tensor) -> Tensor:
        weight, *bias = self._layers[name]
        return functional.conv1d(signal, weight, bias[0] if bias else None, 1, weight.shape[2] // 2)
