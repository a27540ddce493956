"""Transposed convolutions up to the sample rate, each followed by blocks of several reaches."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.audio.mel import MelSpec
from declaim.voices.sizes import HifiGanSizes

SLOPE = 0.1
_LAST_SLOPE = 0.01


class _Conv(nn.Conv1d):
    """Keeps the length of (batch, channels, 1, time). CPUs have faster kernels for images."""

    def __init__(self, inputs: int, outputs: int, kernel: int, dilation: int, reflects: bool):
        super().__init__(inputs, outputs, kernel, dilation=dilation)
        self.margin, self.reflects = dilation * (kernel // 2), reflects

    def forward(self, x: Tensor) -> Tensor:
        if self.reflects:
            x = functional.pad(x, (self.margin, self.margin, 0, 0), "reflect")
        padding, dilation = (0, 0 if self.reflects else self.margin), (1, self.dilation[0])
        return functional.conv2d(x, self.weight.unsqueeze(2), self.bias, 1, padding, dilation)


class _Block(nn.Module):
    def __init__(self, width: int, kernel: int, dilations: tuple[int, ...], sizes: HifiGanSizes):
        super().__init__()
        self.dilated = nn.ModuleList(
            _Conv(width, width, kernel, dilation, sizes.reflects) for dilation in dilations
        )
        self.plain = nn.ModuleList(
            _Conv(width, width, kernel, 1, sizes.reflects) for _ in dilations if sizes.paired
        )

    def forward(self, x: Tensor) -> Tensor:
        for index, dilated in enumerate(self.dilated):
            y = dilated(functional.leaky_relu(x, SLOPE))
            x = x + (self.plain[index](functional.leaky_relu(y, SLOPE)) if self.plain else y)
        return x


class _Stage(nn.Module):
    def __init__(self, inputs: int, stride: int, kernel: int, sizes: HifiGanSizes) -> None:
        super().__init__()
        self.up = nn.ConvTranspose1d(inputs, inputs // 2, kernel, stride, (kernel - stride) // 2)
        self.blocks = nn.ModuleList(
            _Block(inputs // 2, *reach, sizes)
            for reach in zip(sizes.block_kernels, sizes.dilations, strict=True)
        )

    def forward(self, x: Tensor) -> Tensor:
        x = self.up(functional.leaky_relu(x, SLOPE).flatten(2)).unsqueeze(2)
        first, *others = (block(x) for block in self.blocks)
        total: Tensor = sum(others, first)
        return total / len(self.blocks)


class HifiGan(nn.Module):
    def __init__(self, spec: MelSpec, sizes: HifiGanSizes) -> None:
        super().__init__()
        self.spec, self.sizes = spec, sizes
        self.entry = _Conv(spec.bands, sizes.channels, 7, 1, sizes.reflects)
        self.stages = nn.ModuleList(
            _Stage(sizes.channels >> index, *stage, sizes)
            for index, stage in enumerate(zip(sizes.strides, sizes.upsampling_kernels, strict=True))
        )
        self.output = _Conv(sizes.channels >> len(self.stages), 1, 7, 1, sizes.reflects)

    def forward(self, mel: Tensor) -> Tensor:
        """(batch, frames, bands) to (batch, frames * hop)."""
        x = self.entry(mel.transpose(1, 2).unsqueeze(2))
        for stage in self.stages:
            x = stage(x)
        return torch.tanh(self.output(functional.leaky_relu(x, _LAST_SLOPE)).float()).flatten(1)
