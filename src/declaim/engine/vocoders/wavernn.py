"""Mels to samples with WaveRNN, whose whole past is the state of its GRUs."""

import numpy as np

from declaim.core.speech import Floats, Ints
from declaim.engine.vocoders.autoregressive import AutoregressiveVocoder, Drive
from declaim.voices.sizes import WaveRNNSizes


class WaveRNNVocoder(AutoregressiveVocoder[WaveRNNSizes]):
    def _run(self, drive: Drive, places: Ints) -> Floats:
        sizes, folds = self._sizes, places.shape[1]
        noise = drive.logistic if sizes.output == "logistic" else drive.uniform
        state = np.zeros((sizes.grus, folds, sizes.width), np.float32)
        made = np.zeros((len(places) + 1, folds, 1), np.float32)
        for step, at in enumerate(places):
            sample, state = self._step(
                previous=made[step],
                conditioning=drive.conditioning[at],
                state=state,
                noise=noise[at],
            )
            made[step + 1] = self._limited(sample)
        return made[1:, :, 0]
