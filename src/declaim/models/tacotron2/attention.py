"""Location-sensitive attention (Chorowski et al., 2015), and forward attention over it."""

import torch
from torch import Tensor, nn

from declaim.models.autoregressive import HIDDEN
from declaim.voices.sizes import Tacotron2Sizes


class LocationAttention(nn.Module):
    """Scores each token by its content, and by how much it and its neighbours were attended.

    With `forward`, weight can only stay on a token or move to the next (Zhang et al., 2018).
    """

    def __init__(self, sizes: Tacotron2Sizes, forward: bool) -> None:
        super().__init__()
        self.is_forward, self.reach = forward, sizes.location_kernel // 2
        self.query = nn.Linear(sizes.attention_lstm, sizes.attention, bias=False)
        self.key = nn.Linear(sizes.embedding, sizes.attention, bias=False)
        self.filters = nn.Conv1d(2, sizes.location_filters, sizes.location_kernel, bias=False)
        self.location = nn.Linear(sizes.location_filters, sizes.attention, bias=False)
        self.score = nn.Linear(sizes.attention, 1, bias=False)

    def forward(self, query: Tensor, keys: Tensor, history: Tensor, real: Tensor) -> Tensor:
        """Weights, (batch, tokens), from `keys` and `real` (true but for padding) of those tokens.

        `history` is (batch, 2, reach + tokens + reach): the last weights, and the sum of them all.
        """
        with torch.autocast(history.device.type, enabled=False):
            location = self.filters(history).transpose(1, 2)
        scores = self.score((self.query(query)[:, None] + keys + self.location(location)).tanh())
        scores = scores[..., 0].float()
        if self.is_forward:
            scores = scores + self._reachable(history).clamp(min=1e-20).log()
        return torch.where(real, scores, HIDDEN).softmax(-1)

    def _reachable(self, history: Tensor) -> Tensor:
        last = history[:, 0, self.reach - 1 : -self.reach]
        is_first_step = history[:, 1].sum(-1, keepdim=True) == 0
        # Before the first step, all weight counts as being on the first token.
        last = last + is_first_step * (torch.ones_like(last).cumsum(-1) == 2)
        return last[:, 1:] + last[:, :-1]
