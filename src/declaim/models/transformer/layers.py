"""Positional encodings, multi-head attention, and the encoder's and decoder's layers."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from declaim.models.autoregressive import HIDDEN
from declaim.models.layers import Conv
from declaim.voices.sizes import TransformerSizes

KeysAndValues = tuple[Tensor, Tensor]
"""Each (batch, heads, time, width / heads)."""


def layer_norm(width: int) -> nn.LayerNorm:
    return nn.LayerNorm(width, eps=1e-12)


class ScaledPositions(nn.Module):
    """Sinusoids with a trainable scale, since text and mels come in units of their own."""

    rates: Tensor
    shifts: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.ones(1))
        channels = torch.arange(width)
        self.register_buffer("rates", 10000 ** (-(channels // 2 * 2) / width), persistent=False)
        self.register_buffer("shifts", channels % 2 * torch.pi / 2, persistent=False)

    def forward(self, x: Tensor, positions: Tensor) -> Tensor:
        """Add to (batch, time, width) the encoding of `positions`, (..., time)."""
        return x + self.scale * (positions[..., None] * self.rates + self.shifts).sin()


class MultiHeadAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_width = heads, width // heads
        self.query, self.key, self.value, self.merge = (nn.Linear(width, width) for _ in range(4))

    def remember(self, x: Tensor) -> KeysAndValues:
        return self._split(self.key(x)), self._split(self.value(x))

    def forward(
        self, x: Tensor, memory: KeysAndValues, visible: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """The result, like `x`, and the weights, (batch, heads, queries, keys) like `visible`."""
        keys, values = memory
        scores = (self._split(self.query(x) * self.head_width**-0.5) @ keys.transpose(2, 3)).float()
        weights = (scores if visible is None else torch.where(visible, scores, HIDDEN)).softmax(-1)
        return self.merge((weights @ values).transpose(1, 2).flatten(2)), weights

    def _split(self, x: Tensor) -> Tensor:
        return x.reshape(x.shape[0], -1, self.heads, self.head_width).transpose(1, 2)


class _Sublayers(nn.Module):
    """Residual branches, each normalised before it (which trains sooner) or after the sum."""

    def __init__(self, width: int, count: int, norms_first: bool) -> None:
        super().__init__()
        self.norms = nn.ModuleList(layer_norm(width) for _ in range(count))
        self.norms_first = norms_first

    def enter(self, index: int, x: Tensor) -> Tensor:
        norm: Callable[[Tensor], Tensor] = self.norms[index]
        return norm(x) if self.norms_first else x

    def leave(self, index: int, x: Tensor, branch: Tensor) -> Tensor:
        norm: Callable[[Tensor], Tensor] = self.norms[index]
        return x + branch if self.norms_first else norm(x + branch)


class EncoderLayer(_Sublayers):
    def __init__(self, sizes: TransformerSizes) -> None:
        super().__init__(sizes.width, 2, sizes.encoder_norms_first)
        self.attention = MultiHeadAttention(sizes.width, sizes.heads)
        self.widen = Conv(sizes.width, sizes.encoder_hidden, sizes.encoder_hidden_kernel)
        self.narrow = Conv(sizes.encoder_hidden, sizes.width, sizes.encoder_hidden_kernel)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        visible = None if mask is None else mask[:, None, None, :, 0]
        y = self.enter(0, x)
        x = self.leave(0, x, self.attention(y, self.attention.remember(y), visible)[0])
        return self.leave(1, x, self.narrow(self.widen(self.enter(1, x), mask).relu(), mask))


class DecoderLayer(_Sublayers):
    def __init__(self, sizes: TransformerSizes) -> None:
        super().__init__(sizes.width, 3, sizes.decoder_norms_first)
        self.attention = MultiHeadAttention(sizes.width, sizes.heads)
        self.text_attention = MultiHeadAttention(sizes.width, sizes.heads)
        self.widen = nn.Linear(sizes.width, sizes.decoder_hidden)
        self.narrow = nn.Linear(sizes.decoder_hidden, sizes.width)

    def forward(
        self, x: Tensor, text: KeysAndValues, visible: Tensor, past: KeysAndValues | None
    ) -> tuple[Tensor, Tensor, KeysAndValues]:
        """The output, the attention over the text, and the keys and values of all steps so far.

        With `past`, the key-value cache, `x` is one new step. Without, it is every step, and each
        is masked from those after it.
        """
        y = self.enter(0, x)
        keys, values = self.attention.remember(y)
        earlier = None
        if past is None:
            earlier = torch.ones(x.shape[1], x.shape[1], dtype=torch.bool).tril()
        else:
            keys, values = torch.cat([past[0], keys], dim=2), torch.cat([past[1], values], dim=2)
        x = self.leave(0, x, self.attention(y, (keys, values), earlier)[0])
        heard, weights = self.text_attention(self.enter(1, x), text, visible)
        x = self.leave(1, x, heard)
        x = self.leave(2, x, self.narrow(self.widen(self.enter(2, x)).relu()))
        return x, weights, (keys, values)
