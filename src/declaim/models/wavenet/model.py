"""Dilated causal convolutions with gates, which predict each sample from those before it."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.audio.mel import MelSpec
from declaim.models.wavenet.mixture import Mixture
from declaim.models.wavenet.upsampling import Pitched, Smoothed, Transposed
from declaim.voices.sizes import WaveNetSizes


class Layer(nn.Module):
    def __init__(self, sizes: WaveNetSizes, conditioning: int, dilation: int, last: bool) -> None:
        super().__init__()
        self.lags = [dilation * tap for tap in range(sizes.kernel - 1, 0, -1)]
        # The dilated convolution and the conditioning's 1x1, as one matrix multiplication.
        self.gates = nn.Linear(sizes.kernel * sizes.residual + conditioning, sizes.gate)
        self.residual = None if last else nn.Linear(sizes.gate // 2, sizes.residual)

    def forward(
        self, past: Sequence[Tensor], x: Tensor, conditioning: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The next layer's input and the gated activation, given this one's input `lags` ago."""
        signal, gate = self.gates(torch.cat([*past, x, conditioning], dim=-1)).tanh().chunk(2, -1)
        # 1 + tanh(g) is 2 sigmoid(2g): the paper's gate but for scale, at half the cost.
        gated = torch.addcmul(signal, signal, gate)
        return x if self.residual is None else x + self.residual(gated), gated


class WaveNet(nn.Module):
    def __init__(self, spec: MelSpec, sizes: WaveNetSizes) -> None:
        super().__init__()
        self.spec, self.sizes = spec, sizes
        self.upsampling: Pitched | Transposed | Smoothed = (
            Pitched(spec)
            if sizes.upsampling == "pitched"
            else (Transposed if sizes.upsampling == "transposed" else Smoothed)(spec, sizes)
        )
        self.entry = nn.Linear(1, sizes.residual)
        self.layers = nn.ModuleList(
            Layer(sizes, self.upsampling.channels, dilation, last=index == sizes.layers)
            for index, dilation in enumerate(sizes.dilations, 1)
        )
        # Every layer's 1x1 to the skip path, and their sum, as one matrix multiplication.
        self.skips = nn.Linear(sizes.layers * sizes.gate // 2, sizes.skip)
        self.hidden = nn.Linear(sizes.skip, sizes.skip)
        self.output = nn.Linear(sizes.skip, 3 * sizes.components)

    def forward(self, previous: Tensor, conditioning: Tensor) -> Mixture:
        """All samples at once, from the one before each, (batch, samples, 1)."""
        x, activations = self.entry(previous), []
        conditioning = conditioning.to(x.dtype)
        for layer in cast(Sequence[Layer], self.layers):
            past = [functional.pad(x, (0, 0, lag, 0))[:, : x.shape[1]] for lag in layer.lags]
            x, gated = layer(past, x, conditioning)
            activations.append(gated)
        return self._mixture(activations)

    def step(self, previous: Tensor, conditioning: Tensor, past: Tensor) -> tuple[Mixture, Tensor]:
        """One sample of `forward`, and each layer's input, (layers, batch, residual), to cache.

        `past` is (layers * (kernel - 1), batch, residual): each layer's cached input at its lags.
        """
        x, inputs, activations = self.entry(previous), [], []
        taps = self.sizes.kernel - 1
        for index, layer in enumerate(self.layers):
            inputs.append(x)
            x, gated = layer([past[index * taps + tap] for tap in range(taps)], x, conditioning)
            activations.append(gated)
        return self._mixture(activations), torch.stack(inputs)

    def _mixture(self, activations: list[Tensor]) -> Mixture:
        hidden = self.hidden(self.skips(torch.cat(activations, dim=-1)).relu()).relu()
        logits, means, log_scales = self.output(hidden).float().chunk(3, dim=-1)
        return Mixture(logits, means, log_scales.clamp(min=self.sizes.smallest_log_scale))
