"""Reads the pitch from a mel."""

import math

import torch
from torch import Tensor, nn

from declaim.audio.excitation import HIGHEST_HZ, LOWEST_HZ
from declaim.audio.mel import MelSpec
from declaim.models.layers import ConvNeXt


def mel_features(mel: Tensor, envelope: Tensor) -> Tensor:
    """A mel's standardised envelope beside its fine detail: (batch, frames, 2 * bands)."""
    return torch.cat([(envelope + 5) / 2.5, mel - envelope], dim=-1)


class PitchReader(nn.Module):
    """Scores log-spaced pitch classes; choosing among them cannot average two octaves."""

    log_hz: Tensor

    def __init__(self, spec: MelSpec, width: int, blocks: int, count: int) -> None:
        super().__init__()
        self.body = ConvNeXt(2 * spec.bands, width, blocks)
        self.output = nn.Linear(width, count)
        classes = torch.linspace(math.log(LOWEST_HZ), math.log(HIGHEST_HZ), count)
        self.register_buffer("log_hz", classes, persistent=False)
        self.spacing = float(classes[1] - classes[0])

    def forward(self, features: Tensor) -> Tensor:
        """(batch, frames, 2 * bands) to logits, (batch, frames, classes)."""
        logits: Tensor = self.output(self.body(features))
        return logits.float()

    def estimate(self, logits: Tensor) -> Tensor:
        """The weighted mean around the peak, in Hz: (batch, frames)."""
        peak = self.log_hz[logits.argmax(-1, keepdim=True)]
        near = (self.log_hz - peak).abs() < 4.5 * self.spacing
        return (torch.where(near, logits, -1e4).softmax(-1) * self.log_hz).sum(-1).exp()

    def loss(self, logits: Tensor, hz: Tensor, sounding: Tensor) -> Tensor:
        """The cross-entropy against soft labels around the true pitch, most where it sounds."""
        distance = (self.log_hz - hz.log()[..., None]) / self.spacing
        labels = (-0.5 * distance.square()).clamp(min=-30).softmax(-1)
        return -((labels * logits.log_softmax(-1)).sum(-1) * (0.2 + 0.8 * sounding)).mean()
