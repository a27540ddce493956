"""The weights file: each tensor once, large matrices in 8 bits.

A matrix `w` of (rows, ...) is stored as `w.codes`, uint8 (rows, blocks, block), and `w.scales`,
float32 (rows, blocks); its value is (codes - 128) * scales. That is the layout of ONNX Runtime's
MatMulNBits, so graphs read the file in place.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

CODES = ".codes"
SCALES = ".scales"
ZERO_CODE = 128
_BLOCKS = (128, 64, 32)
_SMALLEST_MATRIX = 16384


def save_weights(model: nn.Module, path: Path, *, int8: bool) -> dict[str, Tensor]:
    """Write the file, and return what it holds."""
    stored = {}
    for name, weight in model.state_dict().items():
        large = int8 and weight.ndim > 1 and weight.numel() >= _SMALLEST_MATRIX
        block = next((size for size in _BLOCKS if large and weight[0].numel() % size == 0), None)
        if block is None:
            stored[name] = weight.contiguous()
            continue
        blocks = weight.reshape(len(weight), -1, block)
        scales = blocks.abs().amax(-1).clamp(min=1e-12) / 127
        stored[name + CODES] = ((blocks / scales[..., None]).round() + ZERO_CODE).to(torch.uint8)
        stored[name + SCALES] = scales
    path.write_bytes(save(stored))
    return stored


def load_weights(model: nn.Module, path: Path) -> None:
    stored = load_file(path)
    for name, weight in model.state_dict().items():
        if name + CODES in stored:
            codes, scales = stored.pop(name + CODES), stored.pop(name + SCALES)
            stored[name] = ((codes.float() - ZERO_CODE) * scales[..., None]).reshape(weight.shape)
    model.load_state_dict(stored)


def byte_ranges(path: Path) -> dict[str, tuple[int, int]]:
    """Each tensor's offset in the file, and its length."""
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(header_size))
    ranges = {name: entry["data_offsets"] for name, entry in header.items()}
    return {name: (8 + header_size + start, stop - start) for name, (start, stop) in ranges.items()}
