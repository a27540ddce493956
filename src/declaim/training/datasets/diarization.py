"""Which clips are of a recording's main speaker."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from declaim.core.speech import Floats
from declaim.errors import TrainingError
from declaim.models.speaker_encoder import SpeakerEncoder
from declaim.models.weights import load_weights

BUNDLED_ENCODER = Path(__file__).with_name("speaker_encoder.safetensors")
"""Resemblyzer's weights, by Resemble AI, under the Apache licence 2.0; rounded to 8 bits."""
_SAME_SPEAKER = 0.8
"""A clip's cosine with its own speaker's mean is about 0.9, and with a like voice's about 0.7."""
_RMS = 0.03
"""The encoder hears a change of level as a change of speaker."""
_RIVAL_SHARE = 0.5
"""Of the main speaker's time. With a second speaker above it, it is unclear who is meant."""


def main_speaker(clips: Sequence[Floats], sample_rate: int) -> NDArray[np.bool_]:
    """(clips,): true for those of whoever speaks most."""
    encoder = SpeakerEncoder()
    load_weights(encoder, BUNDLED_ENCODER)
    vectors = np.stack([encoder.embed(clip * (_RMS / clip.std()), sample_rate) for clip in clips])
    seconds = np.array([len(clip) / sample_rate for clip in clips], np.float32)
    own = _largest_cluster(vectors, seconds)
    if not own.all():
        rival = _largest_cluster(vectors[~own], seconds[~own])
        first, second = seconds[own].sum(), seconds[~own][rival].sum()
        if second > _RIVAL_SHARE * first:
            raise TrainingError(
                f"two people seem to speak, for {first:.0f} and {second:.0f} seconds; "
                "cut out a part in which only the one whose voice is wanted speaks"
            )
    return own


def _largest_cluster(vectors: Floats, seconds: Floats) -> NDArray[np.bool_]:
    alike = vectors @ vectors.T > _SAME_SPEAKER
    members: NDArray[np.bool_] = alike[(alike @ seconds).argmax()]
    for _ in range(3):
        centre = seconds[members] @ vectors[members]
        members = vectors @ centre > _SAME_SPEAKER * np.linalg.norm(centre)
    return members
