"""Tokens to encodings, and encodings to the prosody of each token."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.models.layers import BiLSTM, Conv, ConvNeXt
from declaim.voices.sizes import Tacotron2Sizes

_DROPOUT = 0.15


class Encoder(nn.Module):
    """An embedding, convolutions with batch normalisation, and a bidirectional LSTM."""

    def __init__(self, symbols: int, sizes: Tacotron2Sizes) -> None:
        super().__init__()
        width, layers = sizes.embedding, range(sizes.encoder_convolutions)
        self.embedding = nn.Embedding(symbols, width)
        self.convolutions = nn.ModuleList(Conv(width, width, sizes.encoder_kernel) for _ in layers)
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for _ in layers)
        self.lstm = BiLSTM(width, width)

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """(batch, tokens) to embeddings and encodings, each (batch, tokens, embedding)."""
        x = embedded = self.embedding(tokens)
        for convolution, norm in zip(self.convolutions, self.norms, strict=True):
            x = convolution(x, mask)
            x = norm(x.flatten(0, 1).float()).view(x.shape)
            x = functional.dropout(x.relu(), _DROPOUT, self.training)
        return embedded, self.lstm(x, mask).float()


class ProsodyPredictor(nn.Module):
    """Predicts each token's log frame count, pitch and loudness."""

    def __init__(self, sizes: Tacotron2Sizes) -> None:
        super().__init__()
        self.local = ConvNeXt(sizes.embedding, sizes.prosody, blocks=1, kernel=7)
        self.lstm = BiLSTM(sizes.prosody, sizes.prosody)
        self.output = nn.Linear(2 * sizes.prosody, 3)

    def forward(self, encodings: Tensor, mask: Tensor | None = None) -> Tensor:
        """(batch, tokens, embedding) to (batch, tokens, 3)."""
        local = self.local(functional.dropout(encodings, _DROPOUT, self.training), mask)
        both = torch.cat([local, self.lstm(local, mask).float()], dim=-1)
        prosody: Tensor = self.output(functional.dropout(both, _DROPOUT, self.training))
        return prosody.float()
