"""Teaches WaveNet, on all the samples of a crop at once."""

from torch import Tensor

from declaim.models.wavenet.mixture import Mixture
from declaim.models.wavenet.model import WaveNet
from declaim.training.hardware import mixed_precision
from declaim.training.objectives.autoregressive import AutoregressiveObjective, Signals

_WARMING_SAMPLES = 128


class WaveNetObjective(AutoregressiveObjective[WaveNet]):
    def _cross_entropy(self, model: WaveNet, signals: Signals) -> Tensor:
        mixture = self._mixture(model, signals).scaled(signals.predictions, signals.gains)
        return mixture.cross_entropy(signals.samples)[:, _WARMING_SAMPLES:]

    def _sample(self, model: WaveNet, signals: Signals, uniform: Tensor) -> Tensor:
        mixture = Mixture(*(part[0] for part in self._mixture(model, signals)))
        return mixture.sample(-(-uniform[:, 1:].log()).log(), uniform[:, :1].logit())

    def _mixture(self, model: WaveNet, signals: Signals) -> Mixture:
        with mixed_precision():
            mixture: Mixture = model(signals.previous, signals.conditioning)
        return mixture
