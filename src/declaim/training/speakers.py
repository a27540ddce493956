"""How alike two speakers are."""

import logging
from collections.abc import Sequence

import numpy as np
from safetensors.numpy import load_file

from declaim.training.alignment import Transcribed
from declaim.training.features import load_features
from declaim.voices import Stored
from declaim.voices.card import WEIGHTS_FILE

log = logging.getLogger(__name__)

_SAMPLE_CLIPS = 50


def nearest(voices: Sequence[Stored], clips: Sequence[Transcribed]) -> Stored:
    """The duration voice whose pitch is nearest the clips'. Training soon moves the rest."""
    if len(voices) == 1:
        return voices[0]
    sample = (load_features(clip.features) for clip in clips[:: 1 + len(clips) // _SAMPLE_CLIPS])
    pitch = np.median(np.log(np.concatenate([each.hz for each in sample])))
    chosen = min(
        voices, key=lambda v: abs(load_file(v.folder / WEIGHTS_FILE)["centre"][-1] - pitch)
    )
    log.info(
        "Starting from %s, the voice nearest to these %.0f Hz", chosen.card.name, np.exp(pitch)
    )
    return chosen
