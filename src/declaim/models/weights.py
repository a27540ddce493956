"""The weights file: each tensor once, large matrices in 8 bits.

A matrix `w` of (rows, ...) is stored as `w.codes`, int8 (rows, 1, rest), and `w.scales`, float32
(rows, 1); its value is codes * scales. Format 1 has several blocks in a row, each with its scale,
and unsigned codes that count from 128.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

CODES = ".codes"
SCALES = ".scales"
_SMALLEST_MATRIX = 16384
_IN_THE_CARD = "speakers."


def save_weights(model: nn.Module, path: Path, *, int8: bool) -> dict[str, Tensor]:
    """Write the file, and return what it holds."""
    stored = {}
    for name, weight in model.state_dict().items():
        if name.startswith(_IN_THE_CARD):
            continue
        if int8 and weight.ndim > 1 and weight.numel() >= _SMALLEST_MATRIX:
            rows = weight.reshape(len(weight), 1, -1)
            scales = rows.abs().amax(-1).clamp(min=1e-12) / 127
            stored[name + CODES] = (rows / scales[..., None]).round().to(torch.int8)
            stored[name + SCALES] = scales
        else:
            stored[name] = weight.contiguous()
    path.write_bytes(save(stored))
    return stored


def load_weights(model: nn.Module, path: Path) -> None:
    stored = load_file(path)
    for name, weight in model.state_dict().items():
        if name.startswith(_IN_THE_CARD):
            stored[name] = weight
        elif name + CODES in stored:
            codes, scales = stored.pop(name + CODES), stored.pop(name + SCALES)
            zero = 0 if codes.is_signed() else 128
            stored[name] = ((codes.float() - zero) * scales[..., None]).reshape(weight.shape)
    model.load_state_dict(stored)


def byte_ranges(path: Path) -> dict[str, tuple[int, int]]:
    """Each tensor's offset in the file, and its length."""
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(header_size))
    ranges = {name: entry["data_offsets"] for name, entry in header.items()}
    return {name: (8 + header_size + start, stop - start) for name, (start, stop) in ranges.items()}
