"""Mels to samples: one file a vocoder."""

from importlib import import_module
from typing import Protocol

import numpy as np

from declaim.core.speech import Floats
from declaim.voices import Stored

SLOW_VOCODERS = ("wavenet", "wavernn", "waveglow")

_CLASSES = {
    "source-filter": "source_filter.SourceFilterVocoder",
    "griffin-lim": "griffin_lim.GriffinLimVocoder",
    "wavenet": "wavenet.WaveNetVocoder",
    "wavernn": "wavernn.WaveRNNVocoder",
    "hifi-gan": "hifigan.HifiGanVocoder",
    "waveglow": "waveglow.WaveGlowVocoder",
}


class Vocoder(Protocol):
    def vocode(self, mel: Floats, rng: np.random.Generator) -> Floats:
        """(frames, bands) to (frames * hop,)."""
        ...


def load_vocoder(stored: Stored, device: str = "cpu") -> Vocoder:
    module, name = _CLASSES[stored.card.architecture].split(".")
    vocoder: Vocoder = getattr(import_module(f"{__name__}.{module}"), name)(stored, device)
    return vocoder
