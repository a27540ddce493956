"""Kokoro's iSTFTNet generator, nine tenths of its work, in bfloat16 where that is faster.

The weights come from the ONNX file. Signals are (time, channels), which oneDNN convolves fastest.
Statistics, residual sums and the convolutions at either end stay in float32.
"""

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor
from torch.nn import functional

from declaim.models.precision import fast_dtype
from recipes.teachers.fast_convolution import FourierConvolution

NODES = "/decoder/decoder/generator/"
_WEIGHTS = "decoder.decoder.generator."
_VARIANCE_FLOOR = 1e-5


class Weights:
    """The weights of an ONNX graph, and its nodes by their names less a prefix."""

    def __init__(self, graph: onnx.GraphProto, prefix: str) -> None:
        self._tensors = {tensor.name: tensor for tensor in graph.initializer}
        self.nodes = {node.output[0].removeprefix(prefix): node for node in graph.node}

    def tensor(self, name: str) -> Tensor:
        return torch.tensor(to_array(self._tensors[name]))


class _Convolution:
    """(time, in) to (time, out). The caller adds `bias`, in float32."""

    def __init__(self, graph: Weights, name: str, dtype: torch.dtype, kind: str = "Conv") -> None:
        node = graph.nodes[f"{name}/{kind}_output_0"]
        sizes = {attribute.name: attribute.ints for attribute in node.attribute}
        weight = graph.tensor(node.input[1])[:, :, None]
        self.bias, self.dtype = graph.tensor(node.input[2]), dtype
        self._weight = weight.to(dtype).contiguous(memory_format=torch.channels_last)
        self._convolve = functional.conv2d if kind == "Conv" else functional.conv_transpose2d
        self._stride, self._dilation = (1, sizes["strides"][0]), (1, sizes["dilations"][0])
        self._padding = (0, sizes["pads"][0])
        self._by_blocks = None
        if "convs" in name.partition("/")[2] and dtype is torch.float32 and weight.is_cpu:
            self._by_blocks = FourierConvolution(weight[:, :, 0], self._dilation[1])

    def __call__(self, signal: Tensor) -> Tensor:
        if self._by_blocks:
            return self._by_blocks(signal)
        image = signal.to(self.dtype).contiguous()[None, None].permute(0, 3, 1, 2)
        result = self._convolve(
            image, self._weight, stride=self._stride, padding=self._padding, dilation=self._dilation
        )
        return result[0, :, 0].T.contiguous()


@torch.compile(dynamic=True)
def _styled_snake(
    signal: Tensor, gain: Tensor, shift: Tensor, alpha: Tensor, dtype: torch.dtype
) -> Tensor:
    styled = signal.float() * gain + shift
    return (styled + torch.sin(alpha * styled) ** 2 / alpha).to(dtype)


@torch.compile(dynamic=True)
def _block_moments(blocks: Tensor, centre: Tensor) -> tuple[Tensor, Tensor]:
    centred = blocks.float() - centre
    return centred.sum(1), (centred * centred).sum(1)


@torch.compile(dynamic=True)
def _add_residual(signal: Tensor, change: Tensor, bias: Tensor) -> Tensor:
    return signal + (change.float() + bias)


def _moments(signal: Tensor) -> tuple[Tensor, Tensor]:
    """Each channel's mean and variance, summed in blocks of rows so as to stay in the cache."""
    rows = 20  # Both stages have a multiple of 20 rows; the second has one more.
    centre = signal[:: len(signal) // rows].float().mean(0)
    spare = len(signal) % rows
    first, second = _block_moments(signal[spare:].view(-1, rows, signal.shape[1]), centre)
    rest = signal[:spare].float() - centre
    mean = (first.sum(0) + rest.sum(0)) / len(signal)
    return centre + mean, (second.sum(0) + (rest * rest).sum(0)) / len(signal) - mean * mean


class _Layer:
    """Adaptive instance normalisation, a snake activation and a convolution."""

    def __init__(self, graph: Weights, block: str, half: int, index: int) -> None:
        prefix = f"{_WEIGHTS}{block}."
        self._style_weight = graph.tensor(f"{prefix}adain{half}.{index}.fc.weight")
        self._style_bias = graph.tensor(f"{prefix}adain{half}.{index}.fc.bias")
        self._alpha = graph.tensor(f"{prefix}alpha{half}.{index}").flatten().clone()
        self.convolution = _Convolution(graph, f"{block}/convs{half}.{index}", fast_dtype())

    def __call__(self, signal: Tensor, style: Tensor) -> Tensor:
        scale, shift = (self._style_weight @ style + self._style_bias).chunk(2)
        mean, variance = _moments(signal)
        gain = (1 + scale) * torch.rsqrt(variance + _VARIANCE_FLOOR)
        return self.convolution(
            _styled_snake(signal, gain, shift - mean * gain, self._alpha, self.convolution.dtype)
        )


class _ResidualBlock:
    def __init__(self, graph: Weights, name: str) -> None:
        self._pairs = [(_Layer(graph, name, 1, i), _Layer(graph, name, 2, i)) for i in range(3)]

    def __call__(self, signal: Tensor, style: Tensor) -> Tensor:
        for first, second in self._pairs:
            # The second layer's normalisation cancels the first one's bias.
            change = second(first(signal, style), style)
            signal = _add_residual(signal, change, second.convolution.bias)
        return signal


class _Stage:
    """Upsamples the signal, mixes in the harmonic source, and averages three residual blocks."""

    def __init__(self, graph: Weights, index: int) -> None:
        self._upsample = _Convolution(graph, f"ups.{index}", fast_dtype(), "ConvTranspose")
        self._source_input = _Convolution(graph, f"noise_convs.{index}", torch.float32)
        self._source_block = _ResidualBlock(graph, f"noise_res.{index}")
        self._blocks = [_ResidualBlock(graph, f"resblocks.{3 * index + i}") for i in range(3)]

    def __call__(self, signal: Tensor, source: Tensor, style: Tensor) -> Tensor:
        mixed = self._source_block(self._source_input(source) + self._source_input.bias, style)
        upsampled = self._upsample(functional.leaky_relu(signal, 0.1))
        if len(upsampled) < len(mixed):  # The last stage reflects one frame, as the STFT does.
            upsampled = torch.cat([upsampled[1:2], upsampled])
        mixed = _add_residual(mixed, upsampled, self._upsample.bias)
        first, second, third = (block(mixed, style) for block in self._blocks)
        total: Tensor = first.add_(second).add_(third).div_(3)
        return total


class Generator:
    """Stands in for the part of Kokoro's graph between the decoder and the inverse STFT."""

    def __init__(self, model: onnx.ModelProto) -> None:
        graph = Weights(model.graph, NODES)
        self._stages = [_Stage(graph, index) for index in range(2)]
        self._output = _Convolution(graph, "conv_post", torch.float32)

    def __call__(self, signal: Tensor, source: Tensor, style: Tensor) -> Tensor:
        """(n, 512) features, (60n + 1, 22) source and (128,) style to (60n + 1, 22)."""
        for stage in self._stages:
            signal = stage(signal, source, style)
        return self._output(functional.leaky_relu_(signal, 0.01)) + self._output.bias
