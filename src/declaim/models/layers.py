"""Layers that the networks share. Sequences are (batch, time, channels) throughout.

A `mask` is (batch, time, 1), true where a sequence is real, or None when nothing is padded.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional


def masked(x: Tensor, mask: Tensor | None) -> Tensor:
    return x if mask is None else x * mask


class Conv(nn.Conv1d):
    """A length-preserving convolution over time that padding cannot leak through."""

    def __init__(self, inputs: int, outputs: int, kernel: int, groups: int = 1) -> None:
        super().__init__(inputs, outputs, kernel, padding=kernel // 2, groups=groups)

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        if self.groups == 1 and torch.onnx.is_in_onnx_export():
            # As a matrix multiplication with its taps side by side, it can run in 8 bits.
            span = self.kernel_size[0] - 1
            padded = functional.pad(masked(x, mask), (0, 0, span // 2, span // 2))
            taps = [padded[:, tap : tap - span or None] for tap in range(span + 1)]
            return functional.linear(
                torch.cat(taps, -1), self.weight.transpose(1, 2).flatten(1), self.bias
            )
        # Seen as a channels-last image, the input reaches the CPU's fast kernels uncopied.
        image = masked(x, mask).unsqueeze(1).permute(0, 3, 1, 2)
        padding = (0, self.kernel_size[0] // 2)
        y = functional.conv2d(
            image, self.weight.unsqueeze(2), self.bias, 1, padding, 1, self.groups
        )
        return y.permute(0, 2, 3, 1).squeeze(1)


def batch_normalised(x: Tensor, norm: nn.Module) -> Tensor:
    """Apply a BatchNorm1d over the batch and time."""
    normalised: Tensor = norm(x.flatten(0, 1).float())
    return normalised.view(x.shape)


class ConvNeXt(nn.Module):
    """Residual blocks that each mix time in every channel, then channels in every frame."""

    def __init__(self, inputs: int, width: int, blocks: int, kernel: int = 5) -> None:
        super().__init__()
        self.entry = nn.Linear(inputs, width)
        self.blocks = nn.ModuleList(_ConvNeXtBlock(width, kernel) for _ in range(blocks))
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        """(batch, time, inputs) to (batch, time, width)."""
        x = self.entry(x).float()
        for block in self.blocks:
            x = x + block(x, mask)
        normed: Tensor = self.norm(x)
        return normed


class _ConvNeXtBlock(nn.Module):
    def __init__(self, width: int, kernel: int) -> None:
        super().__init__()
        self.mix = Conv(width, width, kernel, groups=width)
        self.norm = nn.LayerNorm(width)
        self.widen = nn.Linear(width, 3 * width)
        self.narrow = nn.Linear(3 * width, width)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        y: Tensor = self.narrow(functional.gelu(self.widen(self.norm(self.mix(x, mask)))))
        return y


class BiLSTM(nn.Module):
    """A bidirectional LSTM whose backward half starts at each sequence's own end.

    Reversing by index does what packed sequences do, and keeps the fused CPU kernel.
    """

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(inputs, outputs // 2, batch_first=True)
        self.backwards = nn.LSTM(inputs, outputs // 2, batch_first=True)

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        backwards = _reverse(self.backwards(_reverse(x, mask))[0], mask)
        return torch.cat([self.forwards(x)[0], backwards], dim=-1)


def lstm_step(
    weights: Sequence[Tensor], x: Tensor, output: Tensor, cell: Tensor
) -> tuple[Tensor, Tensor]:
    """One step of one layer of an nn.LSTM: its next output and cell, each (batch, width)."""
    input_weight, state_weight, input_bias, state_bias = weights
    gates = functional.linear(x, input_weight) + (input_bias + state_bias)
    admit, keep, candidate, show = (gates + functional.linear(output, state_weight)).chunk(4, -1)
    cell = keep.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
    return show.sigmoid() * cell.tanh(), cell


def _reverse(x: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        return x.flip(1)
    positions = torch.arange(x.shape[1], device=x.device)
    return select_steps(x, (mask.sum(1) - 1 - positions) % x.shape[1])


def select_steps(x: Tensor, steps: Tensor) -> Tensor:
    """Pick (batch, count) time steps of (batch, time, channels)."""
    starts = torch.arange(x.shape[0], device=x.device)[:, None] * x.shape[1]
    return functional.embedding(steps + starts, x.flatten(0, 1))


def zeroed(layer: nn.Linear) -> nn.Linear:
    """An output layer that starts by changing nothing."""
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer
