"""Encodings to the prosody of each token."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.models.layers import BiLSTM, ConvNeXt
from declaim.voices.sizes import DurationSizes

DROPOUT = 0.15


class ProsodyPredictor(nn.Module):
    """Predicts each token's log frame count, pitch and loudness."""

    def __init__(self, sizes: DurationSizes) -> None:
        super().__init__()
        self.local = ConvNeXt(sizes.embedding, sizes.prosody, blocks=1, kernel=7)
        self.lstm = BiLSTM(sizes.prosody, sizes.prosody)
        self.output = nn.Linear(2 * sizes.prosody, 3)

    def forward(self, encodings: Tensor, mask: Tensor | None = None) -> Tensor:
        """(batch, tokens, embedding) to (batch, tokens, 3)."""
        local = self.local(functional.dropout(encodings, DROPOUT, self.training), mask)
        both = torch.cat([local, self.lstm(local, mask).float()], dim=-1)
        prosody: Tensor = self.output(functional.dropout(both, DROPOUT, self.training))
        return prosody.float()
