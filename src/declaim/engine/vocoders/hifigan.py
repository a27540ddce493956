"""Mels to samples with HiFi-GAN."""

import numpy as np

from declaim.core.speech import Floats
from declaim.engine.runtime import Graph
from declaim.engine.vocoders.pieces import in_pieces
from declaim.voices import Stored

_PIECE_FRAMES = 256
_MARGIN_FRAMES = 14
"""The published generators see no further, so the pieces join exactly."""
_FEWEST_FRAMES = 6
"""Padding by reflection needs something to reflect."""


class HifiGanVocoder:
    def __init__(self, stored: Stored, device: str) -> None:
        self._hop = stored.card.mel.hop
        self._generator = Graph(stored, "generator.onnx", device)

    def vocode(self, mel: Floats, rng: np.random.Generator) -> Floats:
        def generate(frames: slice) -> Floats:
            piece = np.pad(mel[frames], ((0, max(0, _FEWEST_FRAMES - len(mel))), (0, 0)), "edge")
            samples: Floats = self._generator(mel=piece[None])[0][0]
            return samples

        return in_pieces(generate, len(mel), self._hop, _PIECE_FRAMES, _MARGIN_FRAMES)
