"""Griffin-Lim, as a vocoder."""

import numpy as np

from declaim.audio.griffin_lim import griffin_lim
from declaim.core.speech import Floats
from declaim.voices import Stored


class GriffinLimVocoder:
    def __init__(self, stored: Stored, device: str) -> None:
        self._spec = stored.card.mel

    def vocode(self, mel: Floats, rng: np.random.Generator) -> Floats:
        return griffin_lim(mel, self._spec, rng)
