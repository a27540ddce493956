"""The output distribution: a mixture of logistics over 16-bit samples (Salimans et al., 2017)."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

LEVELS = 65536
_FULL_SCALE = 0.999


class Mixture(NamedTuple):
    """Each (..., components)."""

    logits: Tensor
    means: Tensor
    log_scales: Tensor

    def scaled(self, offset: Tensor, gain: Tensor) -> "Mixture":
        """The distribution of offset + gain * x; both are (...,)."""
        offset, gain = offset[..., None], gain[..., None]
        return Mixture(self.logits, offset + gain * self.means, self.log_scales + gain.log())

    def cross_entropy(self, samples: Tensor, levels: int = LEVELS) -> Tensor:
        """The negative log likelihood of each of (...,) samples, in nats."""
        samples, sharpness = samples[..., None], (-self.log_scales).exp()
        centre, half = (samples - self.means) * sharpness, sharpness / (levels - 1)
        # The mass of a level, as a product that loses nothing to cancellation.
        below, above = functional.logsigmoid(centre + half), functional.logsigmoid(half - centre)
        mass = below + above + (-(-2 * half).expm1()).log()
        if samples.abs().max() > _FULL_SCALE:  # The outermost levels take the whole tails.
            mass = mass.where(samples >= -_FULL_SCALE, below).where(samples <= _FULL_SCALE, above)
        return -(mass + self.logits.log_softmax(-1)).logsumexp(-1)

    def sample(self, gumbel: Tensor, logistic: Tensor) -> Tensor:
        """(batch, 1), from noise that picks a component and noise, (batch, 1), within it."""
        chosen = torch.argmax(self.logits + gumbel, dim=-1, keepdim=True)
        return self.means.gather(-1, chosen) + self.log_scales.gather(-1, chosen).exp() * logistic
