"""What WaveNet and WaveRNN share: one sample a step, but in many overlapping folds at once.

A step costs about the same for one fold as for dozens. Each fold starts early, with the
noise that its neighbour is given at the same samples, so the two have drawn together by the join.
"""

from abc import ABC, abstractmethod
from math import ceil
from typing import Generic, NamedTuple, TypeVar, cast

import numpy as np

from declaim.audio.excitation import running_cycles
from declaim.audio.griffin_lim import matched_to_mel
from declaim.audio.prediction import fixed_predictor, predictor_from_mel
from declaim.core.speech import Floats, Ints
from declaim.engine.runtime import Graph
from declaim.voices import Stored
from declaim.voices.sizes import WaveNetSizes, WaveRNNSizes

Sizes = TypeVar("Sizes", bound=WaveNetSizes | WaveRNNSizes)

MOST_FOLDS = 64
_FADE = 128
_PITCHED_LEAD = 512
_UNPITCHED_LEAD = 4096
"""With no phase to follow, a fold needs longer to fall in with its neighbour."""
_VOICED_TEMPERATURE = 0.5
_LARGEST_RESIDUAL = 30.0


class Drive(NamedTuple):
    """All that each sample depends on, but for the samples before it."""

    conditioning: Floats
    """(samples, channels)"""
    uniform: Floats
    """(samples, draws): the noise that picks among components or classes."""
    logistic: Floats
    """(samples, 1): the noise within a logistic distribution."""


class AutoregressiveVocoder(ABC, Generic[Sizes]):
    def __init__(self, stored: Stored, device: str) -> None:
        self._spec, self._sizes = stored.card.mel, cast(Sizes, stored.card.sizes)
        self._limit = np.float32(_LARGEST_RESIDUAL if self._sizes.prediction_order else 1)
        self._step = Graph(stored, "step.onnx", device)
        self._upsampling = Graph(stored, "upsampling.onnx", device)
        is_pitched = self._sizes.upsampling == "pitched"
        self._reading = Graph(stored, "reading.onnx", device) if is_pitched else None
        self._lead = _PITCHED_LEAD if is_pitched else _UNPITCHED_LEAD

    def vocode(
        self,
        mel: Floats,
        rng: np.random.Generator,
        folds: int = MOST_FOLDS,
        matched: bool = True,
    ) -> Floats:
        sizes = self._sizes
        residual = self.generate(self.drive(mel, rng), folds)
        if not sizes.prediction_order:
            return fixed_predictor(len(mel), sizes.emphasis, sizes.gain).synthesise(residual)
        samples = predictor_from_mel(mel, self._spec, sizes.prediction_order).synthesise(residual)
        # A small network leaves noise between the low harmonics, where the mel shows there is none.
        return matched_to_mel(samples, mel, self._spec) if matched else samples

    def drive(self, mel: Floats, rng: np.random.Generator) -> Drive:
        hop = self._spec.hop
        shape = (len(mel) * hop, self._sizes.draws + 1)
        uniform = rng.random(shape, np.float32).clip(1e-5, 1 - 1e-5)
        logistic = np.log(uniform[:, :1] / (1 - uniform[:, :1]))
        if self._reading is None:
            return Drive(self._upsampling(mel=mel[None])[0][0], uniform[:, 1:], logistic)
        summary, hz, voicing = self._reading(mel=mel[None])
        cycles = running_cycles(hz[0], hop, self._spec.sample_rate)
        (conditioning,) = self._upsampling(summary=summary, cycles=cycles[None])
        # A small model is less sure than speech is, and in vowels its doubt is heard as hoarseness.
        logistic *= np.repeat(1 - (1 - _VOICED_TEMPERATURE) * voicing[0], hop)[:, None]
        return Drive(conditioning[0], uniform[:, 1:], logistic)

    def generate(self, drive: Drive, folds: int) -> Floats:
        """(samples,) of what the network models, made in at most this many folds."""
        total, lead = len(drive.logistic), self._lead
        count = max(1, min(folds, (total - lead) // (2 * lead)))
        stride = ceil((total - lead) / count)
        places = np.arange(stride + lead)[:, None] + stride * np.arange(count)
        made = self._run(drive, np.minimum(places, total - 1))
        fade = np.linspace(0, 1, _FADE, dtype=np.float32)[:, None]
        if count > 1:
            made[-_FADE:, :-1] += fade * (made[lead - _FADE : lead, 1:] - made[-_FADE:, :-1])
        return np.concatenate([made[:, 0], made[lead:, 1:].T.ravel()])[:total]

    @abstractmethod
    def _run(self, drive: Drive, places: Ints) -> Floats:
        """The samples at `places`, (steps, folds), with each fold starting from silence."""

    def _limited(self, samples: Floats) -> Floats:
        return np.maximum(np.minimum(samples, self._limit), -self._limit)
