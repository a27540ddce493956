"""The adversarial terms that finish a model."""

import torch
from torch import Tensor, nn

from declaim.models.discriminators import critic_loss, deception_loss
from declaim.training.hardware import mixed_precision


def contest(critics: nn.ModuleList, views: list[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor]:
    """The maker's loss and the critics', from one real and one made view for each critic."""
    with mixed_precision():
        verdicts = [
            (critic(real), critic(made))
            for critic, (real, made) in zip(critics, views, strict=True)
        ]
    return (
        torch.stack([deception_loss(*pair) for pair in verdicts]).mean(),
        torch.stack([critic_loss(*pair) for pair in verdicts]).mean(),
    )


def ramp(progress: float, start: float) -> float:
    """From 0 to 1 just after `start`, so that a critic learns something before it is heeded."""
    return min(1.0, max(0.0, (progress - start) / 0.04))
