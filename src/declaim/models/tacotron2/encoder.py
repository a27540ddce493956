"""Tokens to encodings."""

from torch import Tensor, nn
from torch.nn import functional

from declaim.models.layers import BiLSTM, Conv, batch_normalised
from declaim.voices.sizes import DurationSizes, Tacotron2Sizes


class Tacotron2Encoder(nn.Module):
    """An embedding, convolutions with batch normalisation, and a bidirectional LSTM."""

    def __init__(self, symbols: int, sizes: Tacotron2Sizes | DurationSizes, dropout: float) -> None:
        super().__init__()
        width, layers = sizes.embedding, range(sizes.encoder_convolutions)
        self.embedding = nn.Embedding(symbols, width)
        self.convolutions = nn.ModuleList(Conv(width, width, sizes.encoder_kernel) for _ in layers)
        # A batch's statistics would depend on which speakers and languages are in it.
        has_speakers = isinstance(sizes, DurationSizes) and sizes.speaker
        norm = nn.Identity if has_speakers else nn.BatchNorm1d
        self.norms = nn.ModuleList(norm(width) for _ in layers)
        self.lstm = BiLSTM(width, width)
        self.dropout = dropout

    def forward(
        self, tokens: Tensor, mask: Tensor | None = None, offsets: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """(batch, tokens) to embeddings and encodings, each (batch, tokens, embedding).

        `offsets` are added to the embeddings.
        """
        embedded = self.embedding(tokens)
        if offsets is not None:
            embedded = embedded + offsets
        x = embedded
        for convolution, norm in zip(self.convolutions, self.norms, strict=True):
            x = batch_normalised(convolution(x, mask), norm).relu()
            x = functional.dropout(x, self.dropout, self.training)
        return embedded, self.lstm(x, mask).float()
