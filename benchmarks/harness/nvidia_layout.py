"""Writes a Tacotron 2 as NVIDIA's code would have saved it, so that it can be imported again."""

import re
from collections.abc import Sequence
from pathlib import Path

import torch

from declaim.importers.tacotron2 import NVIDIA_SYMBOLS, names
from declaim.models.tacotron2.model import Tacotron2

_CONVOLUTION = re.compile(r"convolutions\.\d+\.0$|location_conv$")
_LINEAR = re.compile(r"^decoder\.(?!.*rnn)")


def save_as_nvidia(model: Tacotron2, symbols: Sequence[str], path: Path) -> None:
    weights = {}
    for theirs, ours in names(model.sizes).items():
        level = (
            ".conv"
            if _CONVOLUTION.search(theirs)
            else ".linear_layer" * bool(_LINEAR.match(theirs))
        )
        for name, weight in model.state_dict().items():
            if name == ours or name.startswith(ours + "."):
                weights[theirs + level + name.removeprefix(ours)] = weight
    rows = [symbols.index(symbol) if symbol in symbols else 0 for symbol in NVIDIA_SYMBOLS]
    weights["embedding.weight"] = weights["embedding.weight"][rows]
    torch.save({"state_dict": weights, "iteration": 0}, path)
