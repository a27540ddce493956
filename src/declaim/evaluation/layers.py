"""Layers that run straight from published weights, for inference on a CPU.

The judges use these and not a model library, because importing one takes longer than judging ten
clips and its attention is half as fast on a CPU.
"""

from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

_QUERIES_IN_CACHE = 250


@dataclass(frozen=True, slots=True)
class Weights:
    """Named tensors. `weights / "encoder"` is the part whose names start so."""

    tensors: dict[str, Tensor]
    prefix: str = ""

    @classmethod
    def load(cls, path: Path, dtype: torch.dtype) -> "Weights":
        return cls({name: value.to(dtype) for name, value in load_file(path).items()})

    def __truediv__(self, name: str | int) -> "Weights":
        return Weights(self.tensors, f"{self.prefix}{name}.")

    def __getitem__(self, name: str) -> Tensor:
        return self.tensors[self.prefix + name]

    def linear(self, hidden: Tensor) -> Tensor:
        return functional.linear(hidden, self["weight"], self.tensors.get(self.prefix + "bias"))

    def layer_norm(self, hidden: Tensor) -> Tensor:
        return functional.layer_norm(hidden, hidden.shape[-1:], self["weight"], self["bias"])

    def convolve(self, hidden: Tensor, stride: int, padding: int = 0) -> Tensor:
        """(frames, channels) to (frames, channels), as one matrix product."""
        kernel = self["weight"].mT
        padded = functional.pad(hidden, (0, 0, padding, padding)) if padding else hidden
        patches = padded.unfold(0, kernel.shape[1], stride).mT.flatten(1)
        return functional.linear(patches, kernel.flatten(1), self.tensors.get(self.prefix + "bias"))

    def heads(self, hidden: Tensor, head_width: int = 64) -> Tensor:
        """Project (..., frames, width) to (..., heads, frames, head_width)."""
        split = torch.unflatten(self.linear(hidden), -1, (-1, head_width))
        return split.transpose(-2, -3).contiguous()

    def attend(self, hidden: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """Attention from (clips, 1, width) over (clips, heads, frames, head_width)."""
        queries = (self / "q_proj").heads(hidden) * keys.shape[-1] ** -0.5
        mixed = (queries @ keys.mT).softmax(-1) @ values
        return (self / "out_proj").linear(mixed.transpose(1, 2).flatten(2))

    def self_attend(self, hidden: Tensor) -> Tensor:
        """Attention among (frames, width), in blocks whose scores stay in the CPU's cache."""
        queries, keys, values = ((self / f"{part}_proj").heads(hidden) for part in "qkv")
        heads = [
            torch.cat([(few @ key.T).softmax(1) @ value for few in query.split(_QUERIES_IN_CACHE)])
            for query, key, value in zip(
                queries * keys.shape[-1] ** -0.5, keys, values, strict=True
            )
        ]
        return (self / "out_proj").linear(torch.cat(heads, 1))
