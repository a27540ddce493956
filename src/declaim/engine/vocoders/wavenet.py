"""Mels to samples with WaveNet, each of whose layers keeps its past inputs in a ring."""

import numpy as np

from declaim.core.speech import Floats, Ints
from declaim.engine.vocoders.autoregressive import AutoregressiveVocoder, Drive
from declaim.voices.sizes import WaveNetSizes


class WaveNetVocoder(AutoregressiveVocoder[WaveNetSizes]):
    def _run(self, drive: Drive, places: Ints) -> Floats:
        sizes, steps = self._sizes, np.arange(len(places))[:, None]
        lags = np.outer(sizes.dilations, np.arange(sizes.kernel - 1, 0, -1))
        rings = lags[:, 0]
        starts = np.cumsum(rings) - rings
        reads = (starts[:, None] + (steps[..., None] - lags) % rings[:, None]).reshape(
            len(steps), -1
        )
        cache = np.zeros((rings.sum(), places.shape[1], sizes.residual), np.float32)
        gumbel = -np.log(-np.log(drive.uniform))
        made = np.zeros((len(places) + 1, places.shape[1], 1), np.float32)
        for step, (at, write) in enumerate(zip(places, starts + steps % rings, strict=True)):
            sample, cache[write] = self._step(
                previous=made[step],
                conditioning=drive.conditioning[at],
                past=cache[reads[step]],
                gumbel=gumbel[at],
                logistic=drive.logistic[at],
            )
            made[step + 1] = self._limited(sample)
        return made[1:, :, 0]
