"""WaveGlow (Prenger et al., 2019): invertible flows between groups of samples and noise."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.audio.mel import MelSpec
from declaim.voices.sizes import WaveGlowSizes


class _Layer(nn.Module):
    def __init__(self, sizes: WaveGlowSizes, conditioning: int, index: int) -> None:
        super().__init__()
        width = sizes.channels
        self.offsets = [tap * 2**index for tap in range(sizes.kernel)]
        # The dilated convolution and the conditioning's 1x1, as one matrix multiplication.
        self.gates = nn.Linear(sizes.kernel * width + conditioning, 2 * width)
        self.residual = nn.Linear(width, width) if index < sizes.layers - 1 else None

    def forward(self, x: Tensor, conditioning: Tensor) -> tuple[Tensor, Tensor]:
        span = self.offsets[-1]
        padded = functional.pad(x, (0, 0, span // 2, span // 2))
        taps = [padded[:, offset : offset - span or None] for offset in self.offsets]
        signal, gate = self.gates(torch.cat([*taps, conditioning], dim=-1)).chunk(2, dim=-1)
        gated = signal.tanh() * gate.sigmoid()
        return x if self.residual is None else x + self.residual(gated), gated


class _FlowStep(nn.Module):
    """Mixes the channels, and then shifts and scales one half by what it reads in the other."""

    def __init__(self, sizes: WaveGlowSizes, conditioning: int, index: int) -> None:
        super().__init__()
        self.width = sizes.flow_widths[index]
        self.swaps = sizes.alternates and index % 2 == 1
        self.unmix = nn.Linear(self.width, self.width, bias=False)
        self.entry = nn.Linear(self.width // 2, sizes.channels)
        self.layers = nn.ModuleList(_Layer(sizes, conditioning, at) for at in range(sizes.layers))
        # No nonlinearity lies between the skip connections and the output, so they are merged.
        self.output = nn.Linear(sizes.layers * sizes.channels, self.width)

    def forward(self, x: Tensor, conditioning: Tensor) -> Tensor:
        """Towards the samples: (batch, groups, width) to the same."""
        read, changed = x.chunk(2, dim=-1)[:: -1 if self.swaps else 1]
        hidden, activations = self.entry(read), []
        for layer in self.layers:
            hidden, gated = layer(hidden, conditioning)
            activations.append(gated)
        shift, log_scale = self.output(torch.cat(activations, dim=-1)).chunk(2, dim=-1)
        halves = [read, (changed - shift) * (-log_scale).exp()]
        mixed: Tensor = self.unmix(torch.cat(halves[:: -1 if self.swaps else 1], dim=-1))
        return mixed


class WaveGlow(nn.Module):
    """Only the direction that speaks: Declaim imports WaveGlow, and does not train it."""

    def __init__(self, spec: MelSpec, sizes: WaveGlowSizes) -> None:
        super().__init__()
        self.spec, self.sizes, self.group = spec, sizes, sizes.flow_widths[0]
        self.upsampling = nn.ConvTranspose1d(
            spec.bands, spec.bands, sizes.upsampling_kernel, spec.hop
        )
        self.flows = nn.ModuleList(
            _FlowStep(sizes, spec.bands * self.group, index)
            for index in range(len(sizes.flow_widths))
        )

    def forward(self, mel: Tensor, noise: Tensor) -> Tensor:
        """(batch, frames, bands) and (batch, frames * hop / group, group) to (batch, samples).

        The last channels of the noise go in first, and the others join in front along the way.
        """
        overhang = self.sizes.upsampling_kernel - self.spec.hop
        upsampled = self.upsampling(mel.transpose(1, 2))[..., : -overhang or None]
        grouped = upsampled.reshape(mel.shape[0], self.spec.bands, -1, self.group)
        conditioning = grouped.transpose(1, 2).flatten(2)
        width = self.sizes.flow_widths[-1]
        x = noise[..., -width:]
        for flow in reversed(cast(Sequence[_FlowStep], self.flows)):
            if flow.width > width:
                x, width = torch.cat([noise[..., -flow.width : -width], x], dim=-1), flow.width
            x = flow(x, conditioning)
        return x.flatten(1)
