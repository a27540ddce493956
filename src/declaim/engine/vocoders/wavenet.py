"""Mels to samples with WaveNet: one sample a step, but in many segments at once.

A step costs about the same for one segment as for dozens. Each segment starts early, with the
noise that its neighbour is given at the same samples, so the two have drawn together by the join.
"""

from math import ceil
from typing import NamedTuple

import numpy as np

from declaim.audio.excitation import running_cycles
from declaim.audio.griffin_lim import matched_to_mel
from declaim.audio.prediction import fixed_predictor, predictor_from_mel
from declaim.core.speech import Floats, Ints
from declaim.engine.runtime import Graph
from declaim.voices import Stored
from declaim.voices.sizes import WaveNetSizes

MOST_SEGMENTS = 64
_FADE = 128
_PITCHED_LEAD = 512
_UNPITCHED_LEAD = 4096
"""With no phase to follow, a segment needs longer to fall in with its neighbour."""
_VOICED_TEMPERATURE = 0.5
_LARGEST_RESIDUAL = 30.0


class Drive(NamedTuple):
    """All that each sample depends on, but for the samples before it."""

    conditioning: Floats
    """(samples, channels)"""
    gumbel: Floats
    """(samples, components)"""
    logistic: Floats
    """(samples, 1)"""


class WaveNetVocoder:
    def __init__(self, stored: Stored, device: str) -> None:
        assert isinstance(stored.card.sizes, WaveNetSizes)
        self._spec, self._sizes = stored.card.mel, stored.card.sizes
        self._step = Graph(stored, "step.onnx", device)
        self._upsampling = Graph(stored, "upsampling.onnx", device)
        is_pitched = self._sizes.upsampling == "pitched"
        self._reading = Graph(stored, "reading.onnx", device) if is_pitched else None
        self._lead = _PITCHED_LEAD if is_pitched else _UNPITCHED_LEAD

    def vocode(
        self,
        mel: Floats,
        rng: np.random.Generator,
        segments: int = MOST_SEGMENTS,
        matched: bool = True,
    ) -> Floats:
        sizes = self._sizes
        residual = self.generate(self.drive(mel, rng), segments)
        if not sizes.prediction_order:
            return fixed_predictor(len(mel), sizes.emphasis, sizes.gain).synthesise(residual)
        samples = predictor_from_mel(mel, self._spec, sizes.prediction_order).synthesise(residual)
        # A small network leaves noise between the low harmonics, where the mel shows there is none.
        return matched_to_mel(samples, mel, self._spec) if matched else samples

    def drive(self, mel: Floats, rng: np.random.Generator) -> Drive:
        hop = self._spec.hop
        shape = (len(mel) * hop, self._sizes.components + 1)
        uniform = rng.random(shape, np.float32).clip(1e-5, 1 - 1e-5)
        gumbel = -np.log(-np.log(uniform[:, 1:]))
        logistic = np.log(uniform[:, :1] / (1 - uniform[:, :1]))
        if self._reading is None:
            return Drive(self._upsampling(mel=mel[None])[0][0], gumbel, logistic)
        summary, hz, voicing = self._reading(mel=mel[None])
        cycles = running_cycles(hz[0], hop, self._spec.sample_rate)
        (conditioning,) = self._upsampling(summary=summary, cycles=cycles[None])
        # A small model is less sure than speech is, and in vowels its doubt is heard as hoarseness.
        logistic *= np.repeat(1 - (1 - _VOICED_TEMPERATURE) * voicing[0], hop)[:, None]
        return Drive(conditioning[0], gumbel, logistic)

    def generate(self, drive: Drive, segments: int) -> Floats:
        """(samples,) of what the network models, made in at most this many segments."""
        total, lead = len(drive.logistic), self._lead
        count = max(1, min(segments, (total - lead) // (2 * lead)))
        stride = ceil((total - lead) / count)
        places = np.arange(stride + lead)[:, None] + stride * np.arange(count)
        made = self._run(drive, np.minimum(places, total - 1))
        fade = np.linspace(0, 1, _FADE, dtype=np.float32)[:, None]
        if count > 1:
            made[-_FADE:, :-1] += fade * (made[lead - _FADE : lead, 1:] - made[-_FADE:, :-1])
        return np.concatenate([made[:, 0], made[lead:, 1:].T.ravel()])[:total]

    def _run(self, drive: Drive, places: Ints) -> Floats:
        """The samples at `places`, (steps, segments). Each layer's past inputs wait in a ring."""
        sizes, steps = self._sizes, np.arange(len(places))[:, None]
        lags = np.outer(sizes.dilations, np.arange(sizes.kernel - 1, 0, -1))
        rings = lags[:, 0]
        starts = np.cumsum(rings) - rings
        reads = (starts[:, None] + (steps[..., None] - lags) % rings[:, None]).reshape(
            len(steps), -1
        )
        cache = np.zeros((rings.sum(), places.shape[1], sizes.residual), np.float32)
        limit = np.float32(_LARGEST_RESIDUAL if sizes.prediction_order else 1)
        made = np.zeros((len(places) + 1, places.shape[1], 1), np.float32)
        for step, (at, write) in enumerate(zip(places, starts + steps % rings, strict=True)):
            sample, cache[write] = self._step(
                previous=made[step],
                conditioning=drive.conditioning[at],
                past=cache[reads[step]],
                gumbel=drive.gumbel[at],
                logistic=drive.logistic[at],
            )
            made[step + 1] = np.maximum(np.minimum(sample, limit), -limit)
        return made[1:, :, 0]
