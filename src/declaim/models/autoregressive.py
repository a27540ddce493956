"""What Tacotron 2 and Transformer TTS have in common, for training and for the engine."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.audio.mel import MelSpec
from declaim.models.prenet import PreNet
from declaim.voices.sizes import Tacotron2Sizes, TransformerSizes

HIDDEN = -1e9
"""The score of a token that attention may not see."""


class Prediction(NamedTuple):
    """A teacher-forced pass."""

    before: Tensor
    """(batch, frames, bands): the mel before the post-net."""
    after: Tensor
    stop: Tensor
    """(batch, steps, flags): logits, of which any above zero ends the speech."""
    heads: Tensor
    """(batch, heads, steps, tokens): every attention over the text."""


class Step(NamedTuple):
    frames: Tensor
    """(batch, frames_per_step, bands), in the decoder's own units."""
    stop: Tensor
    """(batch,): a logit."""
    alignment: Tensor
    """(batch, tokens): the attention that tells where in the text the speech is."""
    heads: Tensor
    """(batch, heads, tokens)"""
    state: Sequence[Tensor]


class Autoregressive(nn.Module, ABC):
    """Predicts a few frames a step from those before, while attending to the text."""

    spec: MelSpec
    sizes: Tacotron2Sizes | TransformerSizes
    prenet: PreNet

    @abstractmethod
    def encode(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        """(batch, tokens) to (batch, tokens, width)."""

    @abstractmethod
    def remember(self, encodings: Tensor) -> Sequence[Tensor]:
        """The memory that attention reads, each part (batch, ..., tokens, channels)."""

    @abstractmethod
    def forward(
        self, encodings: Tensor, mask: Tensor, mel: Tensor, frame_mask: Tensor, keep: Tensor | None
    ) -> Prediction:
        """Predict each step from the true frames before it. `keep` is the pre-net's dropout."""

    @abstractmethod
    def state_shapes(self) -> list[tuple[int | str, ...]]:
        """Each part of the state, less its batch axis. It starts as zeros, with "past" of 0."""

    @abstractmethod
    def step(
        self,
        previous: Tensor,
        keep: Tensor | None,
        places: Tensor,
        lengths: Tensor,
        memory: Sequence[Tensor],
        state: Sequence[Tensor],
    ) -> Step:
        """One step of `forward`, given the last step's frames.

        Attention sees only `places`, (batch, window): a run of token indices in the padded memory.
        `lengths`, (batch, 1), counts the real tokens.
        """

    @abstractmethod
    def refine(self, frames: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The decoder's frames, (batch, frames, bands), as mels before and after the post-net."""

    @abstractmethod
    def centre_on(self, frames: Tensor) -> None:
        """Start an untrained model at the statistics of (frames, bands)."""

    @torch.no_grad()
    def run_free(self, tokens: Tensor, most_steps: int, dropout: bool = True) -> Prediction:
        """Speak one text, (1, tokens), as the papers do: with no guard, until the stop token."""
        memory, count = self.remember(self.encode(tokens)), tokens.shape[1]
        places, lengths = torch.arange(count)[None], torch.tensor([[count]])
        previous = torch.zeros(1, self.sizes.frames_per_step, self.spec.bands)
        state: Sequence[Tensor] = self.blank_state(1, count)
        steps = []
        for _ in range(most_steps):
            keep = self.prenet.draw_dropout(previous[:, 0]) if dropout else None
            previous, stop, _, heads, state = self.step(
                previous, keep, places, lengths, memory, state
            )
            steps.append((previous[0], stop, heads[0]))
            if stop > 0:
                break
        frames, stop, heads = (torch.stack(part)[None] for part in zip(*steps, strict=True))
        return Prediction(*self.refine(frames.flatten(1, 2)), stop, heads.transpose(1, 2))

    def blank_state(self, batch: int, tokens: int) -> list[Tensor]:
        lengths: dict[int | str, int] = {"tokens": tokens, "past": 0}
        return [
            torch.zeros(batch, *(lengths[size] if size in lengths else int(size) for size in shape))
            for shape in self.state_shapes()
        ]

    def _steps_before(self, frames: Tensor) -> Tensor:
        """(batch, frames, bands) to (batch, steps, frames_per_step, bands), one step late."""
        steps = torch.unflatten(frames, 1, (-1, self.sizes.frames_per_step))
        return functional.pad(steps[:, :-1], (0, 0, 0, 0, 1, 0))
