"""The adversarial terms that finish a model."""

import torch
from torch import Tensor, nn

from declaim.training.hardware import mixed_precision


def adversarial_losses(
    discriminators: nn.ModuleList, real: Tensor, fake: Tensor
) -> tuple[Tensor, Tensor]:
    """The generator's loss and the discriminators': least squares, with real at 1 and fake at 0."""
    with mixed_precision():
        scores = [(discriminator(real), discriminator(fake)) for discriminator in discriminators]
    adversarial = [(of_fake - 1).square().mean() for _, of_fake in scores]
    errors = [
        (of_real - 1).square().mean() + of_fake.square().mean() for of_real, of_fake in scores
    ]
    return torch.stack(adversarial).mean(), torch.stack(errors).mean()


def ramp(progress: float, start: float) -> float:
    """From 0 to 1 just after `start`, so that a discriminator learns before its loss counts."""
    return min(1.0, max(0.0, (progress - start) / 0.1))
