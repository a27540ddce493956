"""Discriminators that tell real spectrograms from generated ones, only in training.

Those of mels take (batch, frames, bands), with frames a multiple of 4, and score its parts.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.models.layers import Conv

_SLOPE = 0.2
_TEXTURE_GAIN = 4.0
_QUIET_POWER = 1e-8


class PatchDiscriminator(nn.Module):
    """Judges local texture, seeing a spectrogram as an image."""

    def __init__(self, width: int = 32) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            [
                nn.Conv2d(4, width, (3, 5), (1, 2), (1, 2)),
                nn.Conv2d(width, width, (3, 3), (2, 2), (1, 1)),
                nn.Conv2d(width, 2 * width, (3, 3), (2, 2), (1, 1)),
            ]
        )
        self.output = nn.Linear(2 * width, 1)
        _keep_variance(self.layers)

    def forward(self, mel: Tensor) -> Tensor:
        height = torch.linspace(-1, 1, mel.shape[2], device=mel.device).expand_as(mel)
        in_time = _texture(mel, 1)
        x = torch.stack([0.5 * mel, in_time, _texture(in_time, 2) / _TEXTURE_GAIN, height], dim=-1)
        x = x.permute(0, 3, 1, 2)
        for layer in self.layers:
            x = functional.leaky_relu(layer(x), _SLOPE)
        scores: Tensor = self.output(x.permute(0, 2, 3, 1))
        return scores.float()


class FrameDiscriminator(nn.Module):
    """Judges whole spectra and how they move, seeing bands as channels."""

    def __init__(self, bands: int, width: int = 192) -> None:
        super().__init__()
        widths = pairwise([2 * bands, width, width, width])
        self.layers = nn.ModuleList(Conv(inputs, outputs, 3) for inputs, outputs in widths)
        self.output = nn.Linear(width, 1)
        _keep_variance(self.layers)

    def forward(self, mel: Tensor) -> Tensor:
        x = torch.cat([0.5 * mel, 0.5 * _texture(mel, 2)], dim=-1)
        for index, layer in enumerate(self.layers):
            x = functional.leaky_relu(layer(x[:, :: 2 if index else 1]), _SLOPE)
        scores: Tensor = self.output(x)
        return scores.float()


class SpectrumDiscriminator(nn.Module):
    """Judges a waveform by one resolution of its STFT: log magnitudes, and compressed spectra."""

    def __init__(self, width: int = 32) -> None:
        super().__init__()
        strided = (nn.Conv2d(width, width, (3, 5), (1, 2), (1, 2)) for _ in range(2))
        layers = [
            nn.Conv2d(4, width, (3, 7), (1, 2), (1, 3)),
            *strided,
            nn.Conv2d(width, width, 3, padding=1),
            nn.Conv2d(width, 1, 3, padding=1),
        ]
        self.layers = nn.ModuleList(layers)
        _keep_variance(self.layers[:-1])

    def forward(self, spectra: Tensor, power: Tensor) -> list[Tensor]:
        """(batch, frames, bins, 2) and (batch, frames, bins) to each layer's output."""
        log_power = (power + _QUIET_POWER).log()[..., None]
        height = torch.linspace(-1, 1, power.shape[2], device=power.device)[:, None]
        channels = [spectra * (-0.35 * log_power).exp(), log_power / 6 + 1.5]
        x = torch.cat([*channels, height.expand_as(log_power)], dim=-1).permute(0, 3, 1, 2)
        outputs = []
        for layer in self.layers[:-1]:
            outputs.append(x := functional.leaky_relu(layer(x), _SLOPE))
        return [*outputs, self.layers[-1](x)]


def _texture(x: Tensor, dim: int) -> Tensor:
    """Differences between neighbours, magnified so that a discriminator notices them."""
    return _TEXTURE_GAIN * x.diff(dim=dim, prepend=x.narrow(dim, 0, 1))


def _keep_variance(layers: nn.ModuleList) -> None:
    for weight in layers.parameters():
        if weight.ndim > 1:
            nn.init.kaiming_normal_(weight, _SLOPE)
