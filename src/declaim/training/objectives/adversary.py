"""The adversarial terms that finish a model."""

import torch
from torch import Tensor, nn

from declaim.training.hardware import mixed_precision


def contest(critics: nn.ModuleList, real: Tensor, made: Tensor) -> tuple[Tensor, Tensor]:
    """The maker's loss and the critics': least squares, with one for real and zero for made."""
    with mixed_precision():
        scores = [(critic(real), critic(made)) for critic in critics]
    deception = [(of_made - 1).square().mean() for _, of_made in scores]
    errors = [
        (of_real - 1).square().mean() + of_made.square().mean() for of_real, of_made in scores
    ]
    return torch.stack(deception).mean(), torch.stack(errors).mean()


def ramp(progress: float, start: float) -> float:
    """From 0 to 1 just after `start`, so that a critic learns something before it is heeded."""
    return min(1.0, max(0.0, (progress - start) / 0.1))
