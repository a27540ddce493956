"""The recurrent decoder whose attention is hard and monotonic.

A frame is the mel's envelope and, last, its pitch, both standardised. Harmonics are left to the
post-net, so that the decoder never has to average over where they might lie.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.models.layers import lstm_step, select_steps
from declaim.models.prenet import PreNet
from declaim.voices.sizes import DECODER_LAYERS, DurationSizes

State = tuple[Tensor, Tensor]
"""The LSTMs' outputs and cells, each (layers, batch, decoder)."""


class DurationAttention(nn.Module):
    """Gives each frame its own token's encoding and prosody, and its place within the token."""

    def __init__(self, sizes: DurationSizes) -> None:
        super().__init__()
        self.prosody = nn.Linear(2, sizes.embedding)
        self.timing = nn.Linear(4, sizes.embedding)
        self.frame = nn.Linear(sizes.embedding, sizes.detail)
        self.step = nn.Linear(sizes.frames_per_step * sizes.detail, sizes.decoder)

    def forward(
        self, encodings: Tensor, tone: Tensor, owners: Tensor, timing: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Contexts for frames, (batch, frames, detail), and for steps, (batch, steps, decoder).

        `tone` is each token's pitch and loudness, (batch, tokens, 2). `owners` and `timing` are
        a `FrameLayout`'s, for a whole number of steps.
        """
        tokens = encodings + self.prosody(tone)
        frames = self.frame(functional.gelu(select_steps(tokens, owners) + self.timing(timing)))
        return frames, self.step(frames.reshape(frames.shape[0], -1, self.step.in_features))


class DurationDecoder(nn.Module):
    def __init__(self, bands: int, sizes: DurationSizes) -> None:
        super().__init__()
        self.frame_width, self.detail_width = bands + 1, sizes.detail
        self.prenet = PreNet(self.frame_width, sizes.prenet, layers=2, bias=True)
        self.lstm = nn.LSTM(
            sizes.decoder + sizes.prenet, sizes.decoder, DECODER_LAYERS, batch_first=True
        )
        self.detail = nn.Linear(2 * sizes.decoder, sizes.frames_per_step * sizes.detail)
        self.output = nn.Linear(2 * sizes.decoder, sizes.frames_per_step * self.frame_width)

    def forward(self, contexts: Tensor, previous: Tensor, dropout: bool) -> tuple[Tensor, Tensor]:
        """Decode every step at once, given the frame before each, (batch, steps, bands + 1).

        Returns frames, (batch, frames, bands + 1), and their detail, (batch, frames, detail).
        """
        keep = self.prenet.draw_dropout(previous) if dropout else None
        inputs = torch.cat([contexts, self.prenet(previous, keep)], dim=-1)
        return self._emit(self.lstm(inputs)[0], contexts)

    def step(self, context: Tensor, previous: Tensor, state: State) -> tuple[Tensor, Tensor, State]:
        """One step of `forward`, from (batch, decoder) and (batch, bands + 1)."""
        x = torch.cat([context, self.prenet(previous, keep=None)], dim=-1)
        outputs, cells = [], []
        for layer, weights in enumerate(self.lstm.all_weights):
            x, cell = lstm_step(weights, x, state[0][layer], state[1][layer])
            outputs.append(x)
            cells.append(cell)
        return *self._emit(x, context), (torch.stack(outputs), torch.stack(cells))

    def run_free(self, contexts: Tensor) -> Tensor:
        """Decode from its own frames, as in speaking; returns the `previous` that it fed itself."""
        blank = contexts.new_zeros(len(contexts), self.lstm.hidden_size).float()
        states = [(blank, blank)] * DECODER_LAYERS
        previous = [blank.new_zeros(len(contexts), self.frame_width)]
        # Unlike `step`, this makes only the last frame, in as few calls as can be.
        layers, width = self.lstm.all_weights, self.frame_width
        weight, bias = self.output.weight[-width:], self.output.bias[-width:]
        for context in contexts.float().unbind(1)[:-1]:
            x = torch.cat([context, self.prenet(previous[-1], keep=None)], dim=-1)
            for layer, weights in enumerate(layers):
                x, cell = torch.lstm_cell(x, states[layer], *weights)
                states[layer] = x, cell
            previous.append(functional.linear(torch.cat([x, context], dim=-1), weight, bias))
        return torch.stack(previous, dim=1)

    def _emit(self, hidden: Tensor, contexts: Tensor) -> tuple[Tensor, Tensor]:
        both, batch = torch.cat([hidden, contexts], dim=-1), contexts.shape[0]
        frames = self.output(both).float().reshape(batch, -1, self.frame_width)
        return frames, self.detail(both).reshape(batch, -1, self.detail_width)
