"""The adversarial terms that finish a model."""

from collections.abc import Sequence

import torch
from torch import Tensor


def least_squares(scores: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """The generator's loss and the discriminators', summed, with real at 1 and generated at 0.

    Each of `scores` is one discriminator's, for a batch of real rows and then as many generated.
    """
    pairs = [each.float().chunk(2) for each in scores]
    fooling = [(fake - 1).square().mean() for _, fake in pairs]
    errors = [(real - 1).square().mean() + fake.square().mean() for real, fake in pairs]
    return torch.stack(fooling).sum(), torch.stack(errors).sum()


def feature_distance(outputs: Sequence[Sequence[Tensor]], rows: int) -> Tensor:
    """The feature-matching loss over every discriminator's layers, on the first `rows` pairs."""
    pairs = [layer.chunk(2) for layers in outputs for layer in layers]
    distances = [(fake[:rows] - real[:rows].detach()).abs().float().mean() for real, fake in pairs]
    return torch.stack(distances).sum()


def ramp(progress: float, start: float) -> float:
    """From 0 to 1 just after `start`, so that a discriminator learns before its loss counts."""
    return min(1.0, max(0.0, (progress - start) / 0.1))
