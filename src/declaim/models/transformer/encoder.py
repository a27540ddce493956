"""Tokens to encodings: a convolutional pre-net, positions, and self-attention."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.models.layers import Conv, batch_normalised
from declaim.models.transformer.layers import EncoderLayer, ScaledPositions, layer_norm
from declaim.voices.sizes import TransformerSizes


class TransformerEncoder(nn.Module):
    def __init__(self, symbols: int, sizes: TransformerSizes) -> None:
        super().__init__()
        widths = [sizes.embedding, *[sizes.encoder_channels] * sizes.encoder_convolutions]
        self.embedding = nn.Embedding(symbols, sizes.embedding)
        self.convolutions = nn.ModuleList(
            Conv(inputs, outputs, sizes.encoder_kernel) for inputs, outputs in pairwise(widths)
        )
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for width in widths[1:])
        # A ReLU's output is never negative, and the positions' is; this centres it.
        self.projection = nn.Linear(widths[-1], sizes.width) if widths[1:] else nn.Identity()
        self.positions = ScaledPositions(sizes.width)
        self.layers = nn.ModuleList(EncoderLayer(sizes) for _ in range(sizes.encoder_layers))
        self.norm = layer_norm(sizes.width) if sizes.encoder_norms_first else nn.Identity()
        self.dropout = sizes.dropout

    def forward(self, tokens: Tensor, mask: Tensor | None) -> Tensor:
        """(batch, tokens) to (batch, tokens, width)."""
        x = self.embedding(tokens)
        for convolution, norm in zip(self.convolutions, self.norms, strict=True):
            x = batch_normalised(convolution(x, mask), norm).relu()
            x = functional.dropout(x, self.dropout, self.training)
        x = self.positions(self.projection(x), torch.arange(tokens.shape[1]))
        for layer in self.layers:
            x = layer(x, mask)
        encodings: Tensor = self.norm(x)
        return encodings
