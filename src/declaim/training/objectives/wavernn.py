"""Teaches WaveRNN, on crops that are cut again into many short sequences."""

import torch
from torch import Tensor
from torch.nn import functional

from declaim.models.wavenet.mixture import LEVELS
from declaim.models.wavernn.model import WaveRNN
from declaim.training.objectives.autoregressive import AutoregressiveObjective, Signals

_PAPER_SEQUENCE = 960
_PITCHED_SEQUENCE = 256
"""Told the phase, a network need not remember a whole period. Short sequences are quicker."""


class WaveRNNObjective(AutoregressiveObjective[WaveRNN]):
    def _cross_entropy(self, model: WaveRNN, signals: Signals) -> Tensor:
        nats = model.network.cross_entropy(self._outputs(model, signals), signals.residual)
        if model.sizes.output == "logistic":
            # From the residual's density to a 16-bit level's mass.
            nats = nats + (signals.gains * LEVELS / 2).log()
        return nats

    def _sample(self, model: WaveRNN, signals: Signals, uniform: Tensor) -> Tensor:
        noise = uniform[:, :1].logit() if model.sizes.output == "logistic" else uniform[:, 1:]
        return model.network.sample(self._outputs(model, signals)[0], noise)

    def _outputs(self, model: WaveRNN, signals: Signals) -> Tensor:
        batch, length = signals.gains.shape
        size = _PITCHED_SEQUENCE if model.sizes.upsampling == "pitched" else _PAPER_SEQUENCE
        sequences = (
            functional.pad(each, (0, 0, 0, -length % size)).reshape(-1, size, each.shape[-1])
            for each in (signals.previous, signals.conditioning, signals.residual)
        )
        outputs = torch.unflatten(model.network(*sequences), 0, (batch, -1))
        return outputs.flatten(1, 2)[:, :length]
