"""A checkpoint as named weights, whatever it was wrapped in, and what an origin makes of it."""

import itertools
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from declaim.core.inputs import read_text_file
from declaim.errors import CheckpointError
from declaim.importers.unpickling import StandIn, unpickle
from declaim.voices import Card

_WRAPPERS = ("state_dict", "generator", "model")
_DISTRIBUTED = re.compile(r"^module\.(1\.)?")
_DEEPEST_MODULE = 8

Affine = tuple[Tensor, Tensor]
"""A weight, (outputs, inputs), and its bias."""


@dataclass(frozen=True, slots=True)
class Settings:
    """What a file cannot tell. Whatever is left out is taken from its origin."""

    config: Path | None = None
    mel: Mapping[str, str] = field(default_factory=dict)
    symbols: Path | None = None
    reads: str | None = None
    statistics: Path | None = None
    sigma: float | None = None
    denoising: float | None = None


class Conversion(NamedTuple):
    origin: str
    card: Card
    weights: dict[str, Tensor]
    """The weights, renamed to the parameters of Declaim's own model."""
    notes: tuple[str, ...] = ()
    """What was assumed, beside the mel and the symbols."""


class Checkpoint:
    """Hands out each weight once, so that missing and left-over ones can be named."""

    def __init__(self, path: Path, settings: Settings) -> None:
        self.path, self.settings = path, settings
        content = unpickle(path)
        self.container: dict[str, Any] = content if isinstance(content, dict) else {}
        held = next((self.container[key] for key in _WRAPPERS if key in self.container), content)
        self.pickled_as = held.pickled_as if isinstance(held, StandIn) else ""
        if isinstance(held, StandIn):
            held = dict(_walk(held, "", set()))
        found = held.items() if isinstance(held, dict) else ()
        self._weights = _without_weight_norm(
            {
                _DISTRIBUTED.sub("", str(name)): self._checked(str(name), value)
                for name, value in found
                if isinstance(value, Tensor) and not str(name).endswith("num_batches_tracked")
            }
        )

    def __contains__(self, name: str) -> bool:
        return name in self._weights

    def rename(self, pattern: str, replacement: str) -> None:
        self._weights = {re.sub(pattern, replacement, k): v for k, v in self._weights.items()}

    def shape(self, name: str) -> torch.Size:
        if name not in self._weights:
            raise self.refusal(f"it lacks the weight {name}")
        return self._weights[name].shape

    def count(self, pattern: str, start: int = 0) -> int:
        """How many of `pattern` there are, with {} counting up from `start`."""
        return next(n for n in itertools.count() if pattern.format(start + n) not in self)

    def take(self, name: str) -> Tensor:
        self.shape(name)
        return self._weights.pop(name)

    def layer(self, theirs: str, ours: str) -> dict[str, Tensor]:
        """Every weight of one layer, renamed."""
        names = [name for name in self._weights if name.startswith(theirs + ".")]
        return {
            ours + name[len(theirs) :]: self.take(name) for name in names or [theirs + ".weight"]
        }

    def affine(self, name: str) -> Affine:
        """A convolution as one matrix, with its taps side by side, the earliest first."""
        weight = self.take(f"{name}.weight").transpose(1, 2).flatten(1)
        has_bias = f"{name}.bias" in self
        return weight, self.take(f"{name}.bias") if has_bias else torch.zeros(len(weight))

    def discard(self, prefix: str) -> None:
        self._weights = {k: v for k, v in self._weights.items() if not k.startswith(prefix)}

    def check_all_taken(self) -> None:
        if self._weights:
            raise self.refusal(f"Declaim has no place for {', '.join(list(self._weights)[:3])}")

    def config(self, *names: str, parse: Callable[[str], Any] = json.loads) -> dict[str, Any]:
        """The settings in --config, or else in the first of `names` beside the checkpoint."""
        beside = (self.path.with_name(name) for name in names)
        path = self.settings.config or next(filter(Path.is_file, beside), None)
        if path is None:
            return {}
        text = read_text_file(path)
        try:
            return dict(parse(text))
        except Exception as error:  # Each parser has errors of its own.
            raise CheckpointError(f"{path} holds no settings; name the right --config") from error

    def refusal(self, cause: str) -> CheckpointError:
        return CheckpointError(f"cannot import {self.path}: {cause}; see docs/importing.md")

    def _checked(self, name: str, weight: Tensor) -> Tensor:
        # A few bytes can pose as a tensor of any size, by repeating themselves.
        if weight.nbytes > weight.untyped_storage().nbytes() or not weight.isfinite().all():
            raise self.refusal(f"its weight {name} is damaged")
        return weight.detach().float()


def _walk(module: StandIn, prefix: str, seen: set[int]) -> Iterator[tuple[str, Any]]:
    """A pickled module's own weights. Its plain attribute `weight` holds stale random values."""
    if id(module) in seen or prefix.count(".") > _DEEPEST_MODULE:
        return
    seen.add(id(module))
    for group in ("_parameters", "_buffers", "_modules"):
        members = vars(module).get(group)
        for name, member in members.items() if isinstance(members, dict) else ():
            if isinstance(member, StandIn):
                yield from _walk(member, f"{prefix}{name}.", seen)
            else:
                yield f"{prefix}{name}", member


def _without_weight_norm(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    newer = "parametrizations.weight.original"
    weights = {
        name.replace(newer + "0", "weight_g").replace(newer + "1", "weight_v"): weight
        for name, weight in weights.items()
    }
    for name in [name[:-2] for name in weights if name.endswith("weight_v")]:
        if name + "_g" in weights:
            direction, size = weights.pop(name + "_v"), weights.pop(name + "_g")
            norms = direction.flatten(1).norm(dim=1).view(size.shape)
            weights[name] = direction * (size / norms)
    return weights
