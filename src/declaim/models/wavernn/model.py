"""The whole vocoder: a mel's upsampling, and the network that it conditions."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.audio.mel import MelSpec
from declaim.models.wavenet.upsampling import Pitched, Stretching, Transposed
from declaim.models.wavernn.networks import DualSoftmax, Logistic, MuLaw
from declaim.voices.sizes import WaveRNNSizes

_NATS_IN_100_DB = 5 * math.log(10)


class Auxiliary(nn.Module):
    """torchaudio's upsampling: the smoothed mel, beside what a residual network reads from it."""

    def __init__(self, spec: MelSpec, sizes: WaveRNNSizes) -> None:
        super().__init__()
        self.hop, self.context = spec.hop, sizes.context
        self.channels, width = spec.bands + sizes.auxiliary, sizes.auxiliary_width
        self.stages = Stretching(sizes.scales)
        self.entry = _normalised_convolution(spec.bands, width, 2 * sizes.context + 1)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                *_normalised_convolution(width, width, 1),
                nn.ReLU(),
                *_normalised_convolution(width, width, 1),
            )
            for _ in range(sizes.auxiliary_blocks)
        )
        self.output = nn.Conv1d(width, sizes.auxiliary, 1)

    def forward(self, mel: Tensor) -> Tensor:
        """(batch, frames, bands) to (batch, frames * hop, channels)."""
        levels = (1 + mel / _NATS_IN_100_DB).clamp(0, 1).transpose(1, 2)
        padded, edge = functional.pad(levels, (self.context,) * 2), self.context * self.hop
        x = self.entry(padded).relu()
        for block in self.blocks:
            x = x + block(x)
        held = functional.interpolate(self.output(x), scale_factor=self.hop)
        return torch.cat([self.stages(padded)[..., edge:-edge], held], dim=1).transpose(1, 2)


class WaveRNN(nn.Module):
    def __init__(self, spec: MelSpec, sizes: WaveRNNSizes) -> None:
        super().__init__()
        self.spec, self.sizes = spec, sizes
        self.upsampling: Pitched | Transposed | Auxiliary = (
            Pitched(spec)
            if sizes.upsampling == "pitched"
            else (Transposed if sizes.upsampling == "transposed" else Auxiliary)(spec, sizes)
        )
        self.network: DualSoftmax | MuLaw | Logistic = (
            Logistic
            if sizes.output == "logistic"
            else (MuLaw if sizes.output == "mu-law" else DualSoftmax)
        )(self.upsampling.channels, sizes)


def _normalised_convolution(inputs: int, outputs: int, kernel: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv1d(inputs, outputs, kernel, bias=False), nn.BatchNorm1d(outputs))
