"""Critics that tell real spectrograms from made ones. They are used only in training."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.models.layers import Conv

Verdict = list[Tensor]
"""A critic's hidden features and, last, its scores."""


class PatchCritic(nn.Module):
    """Judges local texture, seeing a spectrogram as an image."""

    def __init__(self, planes: int = 1, width: int = 32) -> None:
        super().__init__()
        # One more input plane tells each patch its frequency.
        self.layers = nn.ModuleList(
            [
                nn.Conv2d(planes + 1, width, (3, 5), (1, 2), (1, 2)),
                nn.Conv2d(width, width, (3, 3), (2, 2), (1, 1)),
                nn.Conv2d(width, 2 * width, (3, 3), (2, 2), (1, 1)),
            ]
        )
        self.output = nn.Linear(2 * width, 1)

    def forward(self, spectrogram: Tensor) -> Verdict:
        """`spectrogram` is (batch, frames, bins, planes)."""
        height = torch.linspace(-1, 1, spectrogram.shape[2], device=spectrogram.device)
        x = torch.cat([spectrogram, height[:, None].expand(*spectrogram.shape[:3], 1)], dim=-1)
        x, features = x.permute(0, 3, 1, 2), []
        for layer in self.layers:
            x = functional.leaky_relu(layer(x), 0.2)
            features.append(x)
        return [*features[1:], self.output(x.permute(0, 2, 3, 1)).float()]


class FrameCritic(nn.Module):
    """Judges whole spectra and how they move, seeing bins as channels."""

    def __init__(self, bins: int, width: int = 192) -> None:
        super().__init__()
        widths = pairwise([bins, width, width, width])
        self.layers = nn.ModuleList(Conv(inputs, outputs, 3) for inputs, outputs in widths)
        self.output = nn.Linear(width, 1)

    def forward(self, spectrogram: Tensor) -> Verdict:
        """`spectrogram` is (batch, frames, bins, planes), with frames a multiple of 4."""
        x, features = spectrogram.flatten(2), []
        for index, layer in enumerate(self.layers):
            x = functional.leaky_relu(layer(x[:, :: 2 if index else 1]), 0.2)
            features.append(x)
        return [*features, self.output(x).float()]


def critic_loss(real: Verdict, made: Verdict) -> Tensor:
    """Least squares, towards one for real and zero for made."""
    return (real[-1] - 1).square().mean() + made[-1].square().mean()


def deception_loss(real: Verdict, made: Verdict) -> Tensor:
    """What the maker lowers: least squares towards one, and the distance between features."""
    distances = [
        (theirs.detach() - ours).abs().mean().float() / theirs.detach().abs().mean().float()
        for theirs, ours in zip(real[:-1], made[:-1], strict=True)
    ]
    return (made[-1] - 1).square().mean() + torch.stack(distances).mean()
