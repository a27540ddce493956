"""Distill-MOS's own network (Stahl and Gamper, arXiv 2502.05356), made quick on short clips."""

import sys
from contextlib import redirect_stdout
from types import ModuleType
from typing import Any

import torch

from declaim.core.speech import Floats

_HOP, _FRAMES = 160, 768
CROP_SAMPLES = _FRAMES * _HOP
_REACH = 4
"""How many of the convolutions' output frames a change in their input spreads over."""


def load_network() -> Any:
    # Only the package's command uses torchaudio, which does not load beside a CPU build of PyTorch.
    blank = ModuleType("torchaudio")
    sys.modules.setdefault("torchaudio", blank)
    try:
        from distillmos import ConvTransformerSQAModel
    finally:
        if sys.modules["torchaudio"] is blank:
            del sys.modules["torchaudio"]
    with redirect_stdout(None):
        return ConvTransformerSQAModel().eval().to(memory_format=torch.channels_last)


@torch.inference_mode()
def score_crop(network: Any, crop: Floats) -> float:
    """The predicted MOS of up to CROP_SAMPLES at 16 kHz, as if silence filled the rest."""
    # Silence gives the same features throughout, so a little is convolved and then repeated.
    frames = min(_FRAMES, 2 * (len(crop) // (2 * _HOP) + 3 * _REACH))
    padded = torch.nn.functional.pad(torch.from_numpy(crop), (0, frames * _HOP - len(crop)))
    heard = network.cnn(padded[None] / (padded.abs().max() + 1e-8))[0].T
    silence = heard[-_REACH - 1].expand((_FRAMES - frames) // 2, -1)
    features = torch.cat([heard[:-_REACH], silence, heard[-_REACH:]])
    return 1 + 4 * float(network.transformer_pool_attn(features[None]))
