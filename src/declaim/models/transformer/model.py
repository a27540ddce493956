"""The whole network: Tacotron 2's pre-net and post-net around a Transformer."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor, nn

from declaim.audio.mel import MelSpec
from declaim.models.autoregressive import Autoregressive, Prediction, Step
from declaim.models.prenet import PreNet
from declaim.models.tacotron2.postnet import PostNet
from declaim.models.transformer.encoder import TransformerEncoder
from declaim.models.transformer.layers import DecoderLayer, ScaledPositions, layer_norm
from declaim.voices.sizes import TransformerSizes

_GUIDED_HEADS = 4


class Transformer(Autoregressive):
    sizes: TransformerSizes
    mean: Tensor
    """(bands,), like `deviation`: the decoder works on standardised mels."""
    deviation: Tensor
    diagonality: Tensor
    """(decoder_layers * heads,): how diagonal each head is. The best one gives the alignment."""
    follows: Tensor
    """Likewise, whether each head follows the text: guided in training, guarded in speaking."""

    def __init__(self, symbols: int, spec: MelSpec, sizes: TransformerSizes) -> None:
        super().__init__()
        self.spec, self.sizes = spec, sizes
        self.encoder = TransformerEncoder(symbols, sizes)
        self.prenet = PreNet(spec.bands, sizes.prenet, sizes.prenet_layers, bias=True)
        self.projection = nn.Linear(sizes.prenet, sizes.width)
        self.positions = ScaledPositions(sizes.width)
        self.layers = nn.ModuleList(DecoderLayer(sizes) for _ in range(sizes.decoder_layers))
        self.norm = layer_norm(sizes.width) if sizes.decoder_norms_first else nn.Identity()
        self.frame_output = nn.Linear(sizes.width, sizes.frames_per_step * spec.bands)
        self.stop_output = nn.Linear(sizes.width, sizes.frames_per_step)
        self.postnet = PostNet(spec.bands, sizes)
        self.register_buffer("mean", torch.zeros(spec.bands))
        self.register_buffer("deviation", torch.ones(spec.bands))
        self.register_buffer("diagonality", torch.zeros(sizes.decoder_layers * sizes.heads))
        guided = torch.arange(sizes.heads) < _GUIDED_HEADS
        self.register_buffer("follows", guided.repeat(sizes.decoder_layers))

    def encode(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        encodings: Tensor = self.encoder(tokens, mask)
        return encodings

    def remember(self, encodings: Tensor) -> Sequence[Tensor]:
        layers = cast(Sequence[DecoderLayer], self.layers)
        return [part for layer in layers for part in layer.text_attention.remember(encodings)]

    def state_shapes(self) -> list[tuple[int | str, ...]]:
        """The step's number, and each layer's keys and values of the steps before."""
        cached = (self.sizes.heads, "past", self.sizes.width // self.sizes.heads)
        return [(1,), *[cached] * (2 * self.sizes.decoder_layers)]

    def step(
        self,
        previous: Tensor,
        keep: Tensor | None,
        places: Tensor,
        lengths: Tensor,
        memory: Sequence[Tensor],
        state: Sequence[Tensor],
    ) -> Step:
        position, *cache = state
        tokens = torch.arange(memory[0].shape[2])
        in_window = (tokens >= places[:, :1]) & (tokens <= places[:, -1:])
        visible = (in_window[:, None] | ~self.follows[:, None]) & (tokens < lengths)[:, None]
        x = self.prenet(previous[:, -1], keep)[:, None]
        frames, stop, heads, cache = self._decode(x, position, memory, visible[:, :, None], cache)
        alignment = heads[:, int(self.diagonality.argmax()), 0]
        return Step(frames, stop[:, 0].amax(-1), alignment, heads[:, :, 0], [position + 1, *cache])

    def forward(
        self,
        encodings: Tensor,
        mask: Tensor,
        mel: Tensor,
        frame_mask: Tensor,
        keep: Tensor | None,
        window: Tensor | None = None,
    ) -> Prediction:
        """`window`, (batch, 1, steps, tokens), hides tokens as the guard does in speaking."""
        x = self.prenet(self._steps_before((mel - self.mean) / self.deviation)[:, :, -1], keep)
        visible = mask[:, None, None, :, 0].expand(-1, len(self.diagonality), -1, -1)
        visible = visible if window is None else visible & (window | ~self.follows[:, None, None])
        positions = torch.arange(x.shape[1])
        frames, stop, heads, _ = self._decode(x, positions, self.remember(encodings), visible, None)
        return Prediction(*self.refine(frames, frame_mask), stop, heads)

    def refine(self, frames: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        corrected = frames + self.postnet(frames, mask)
        return frames * self.deviation + self.mean, corrected * self.deviation + self.mean

    @torch.no_grad()
    def centre_on(self, frames: Tensor) -> None:
        self.mean.copy_(frames.mean(0))
        self.deviation.copy_(frames.std(0).clamp(min=0.05))

    def _decode(
        self,
        x: Tensor,
        positions: Tensor,
        memory: Sequence[Tensor],
        visible: Tensor,
        cache: Sequence[Tensor] | None,
    ) -> tuple[Tensor, Tensor, Tensor, list[Tensor]]:
        """From the pre-net's output: frames, stop logits, every head, and the next cache."""
        x = self.positions(self.projection(x), positions)
        heads, next_cache, count = [], [], self.sizes.heads
        for index, layer in enumerate(self.layers):
            pair, own = slice(2 * index, 2 * index + 2), slice(count * index, count * (index + 1))
            x, weights, past = layer(x, memory[pair], visible[:, own], cache and cache[pair])
            heads.append(weights)
            next_cache += past
        x = self.norm(x)
        frames = self.frame_output(x).float().reshape(x.shape[0], -1, self.spec.bands)
        return frames, self.stop_output(x).float(), torch.cat(heads, dim=1), next_cache
