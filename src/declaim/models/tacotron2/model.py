"""The whole network: encoder, pre-net, two LSTMs around the attention, projections, post-net."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.audio.mel import MelSpec
from declaim.models.autoregressive import Autoregressive, Prediction, Step
from declaim.models.layers import select_steps
from declaim.models.prenet import PreNet
from declaim.models.tacotron2.attention import LocationAttention
from declaim.models.tacotron2.encoder import Tacotron2Encoder
from declaim.models.tacotron2.postnet import PostNet
from declaim.models.tacotron2.zoneout import ZoneoutLSTM
from declaim.voices.sizes import Tacotron2Sizes


class Tacotron2(Autoregressive):
    sizes: Tacotron2Sizes

    def __init__(self, symbols: int, spec: MelSpec, sizes: Tacotron2Sizes, forward: bool) -> None:
        super().__init__()
        self.spec, self.sizes = spec, sizes
        step, context = sizes.frames_per_step * spec.bands, sizes.embedding
        self.encoder = Tacotron2Encoder(symbols, sizes, sizes.dropout)
        self.prenet = PreNet(step, sizes.prenet, sizes.prenet_layers, bias=False)
        self.attention_lstm = ZoneoutLSTM(
            sizes.prenet + context, sizes.attention_lstm, sizes.zoneout
        )
        self.attention = LocationAttention(sizes, forward)
        self.decoder_lstm = ZoneoutLSTM(
            sizes.attention_lstm + context, sizes.decoder_lstm, sizes.zoneout
        )
        self.frame_output = nn.Linear(sizes.decoder_lstm + context, step)
        self.stop_output = nn.Linear(sizes.decoder_lstm + context, 1)
        self.postnet = PostNet(spec.bands, sizes)

    def encode(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        encodings: Tensor = self.encoder(tokens, mask)[1]
        return encodings

    def remember(self, encodings: Tensor) -> Sequence[Tensor]:
        return encodings, self.attention.key(encodings)

    def state_shapes(self) -> list[tuple[int | str, ...]]:
        """Each LSTM's output and cell, the context, and the attention's history."""
        first, second = (self.sizes.attention_lstm,), (self.sizes.decoder_lstm,)
        return [first, first, second, second, (self.sizes.embedding,), (2, "tokens")]

    def step(
        self,
        previous: Tensor,
        keep: Tensor | None,
        places: Tensor,
        lengths: Tensor,
        memory: Sequence[Tensor],
        state: Sequence[Tensor],
    ) -> Step:
        query, query_cell, output, cell, context, history = state
        encodings, keys = (select_steps(part, places) for part in memory)
        reach = self.attention.reach
        around = torch.cat([places[:, :1] + torch.arange(2 * reach), places + 2 * reach], dim=1)
        nearby = functional.pad(history, (reach, reach)).gather(2, torch.stack([around] * 2, dim=1))

        x = torch.cat([self.prenet(previous.flatten(1), keep), context], dim=-1)
        query, query_cell = self.attention_lstm.step(x, query, query_cell)
        weights = self.attention(query, keys, nearby, places < lengths)
        context = (weights[:, None] @ encodings)[:, 0]
        output, cell = self.decoder_lstm.step(torch.cat([query, context], dim=-1), output, cell)
        frames, stop = self._project(output, context)

        alignment = torch.zeros_like(history[:, 0]).scatter(1, places, weights)
        history = torch.stack([alignment, history[:, 1] + alignment], dim=1)
        state = (query, query_cell, output, cell, context, history)
        return Step(frames, stop[:, 0], alignment, alignment[:, None], state)

    def forward(
        self, encodings: Tensor, mask: Tensor, mel: Tensor, frame_mask: Tensor, keep: Tensor | None
    ) -> Prediction:
        """Only the first LSTM and the attention feed each other, so the rest runs after them."""
        keys, real, reach = self.attention.key(encodings), mask[..., 0], self.attention.reach
        query, query_cell, _, _, context, history = self.blank_state(*real.shape)
        history = functional.pad(history, (reach, reach))
        encodings = encodings.to(keys.dtype)
        steps = []
        for x in self.prenet(self._steps_before(mel).flatten(2), keep).unbind(1):
            x = torch.cat([x, context], dim=-1)
            query, query_cell = self.attention_lstm.step(x, query, query_cell)
            weights = self.attention(query, keys, history, real)
            context = (weights[:, None] @ encodings)[:, 0]
            padded = functional.pad(weights.detach(), (reach, reach))
            history = torch.stack([padded, history[:, 1] + padded], dim=1)
            steps.append((query, context, weights))
        queries, contexts, alignment = (torch.stack(part, 1) for part in zip(*steps, strict=True))
        outputs = self.decoder_lstm(torch.cat([queries, contexts], dim=-1))
        frames, stop = self._project(outputs, contexts)
        return Prediction(*self.refine(frames, frame_mask), stop, alignment[:, None])

    def refine(self, frames: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        return frames, frames + self.postnet(frames, mask)

    @torch.no_grad()
    def centre_on(self, frames: Tensor) -> None:
        self.frame_output.bias.copy_(frames.mean(0).repeat(self.sizes.frames_per_step))

    def _project(self, output: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        """Frames, (batch, frames, bands), and stop logits, (..., 1)."""
        both = torch.cat([output, context], dim=-1).float()
        with torch.autocast(both.device.type, enabled=False):  # 16 bits are too few for a log mel.
            frames = self.frame_output(both).reshape(both.shape[0], -1, self.spec.bands)
            return frames, self.stop_output(both)
