"""The bottleneck on the frames before, which makes a decoder listen to the text."""

import torch
from torch import Tensor, nn

from declaim.voices.sizes import PRENET_DROPOUT


class PreNet(nn.Module):
    """Its dropout stays on in speaking, so it is an input: the caller draws it, from a seed."""

    def __init__(self, inputs: int, width: int, layers: int, bias: bool) -> None:
        super().__init__()
        self.width = width
        self.layers = nn.ModuleList(
            nn.Linear(width if index else inputs, width, bias) for index in range(layers)
        )

    def forward(self, x: Tensor, keep: Tensor | None) -> Tensor:
        """(..., inputs) to (..., width). `keep` is (..., layers, width), and scales each unit."""
        for index, layer in enumerate(self.layers):
            x = layer(x).relu()
            x = x if keep is None else x * keep[..., index, :]
        return x

    def draw_dropout(self, x: Tensor) -> Tensor:
        """A `keep` for the input `x`."""
        draws = torch.rand(*x.shape[:-1], len(self.layers), self.width)
        return (draws >= PRENET_DROPOUT) / (1 - PRENET_DROPOUT)
