"""Which known voice a new one should start from."""

import logging
from collections.abc import Sequence

import numpy as np

from declaim.training.alignment import Transcribed
from declaim.training.features import load_features
from declaim.voices import Stored

log = logging.getLogger(__name__)

_SAMPLE_CLIPS = 50


def nearest(voices: Sequence[Stored], clips: Sequence[Transcribed]) -> Stored:
    """The voice whose pitch is nearest the clips', in their language if any is.

    Training soon moves the rest.
    """
    if len(voices) == 1:
        return voices[0]
    languages = {word.language for word in clips[0].words}
    native = [voice for voice in voices if voice.card.speaker.language in languages]
    sample = (load_features(clip.features) for clip in clips[:: 1 + len(clips) // _SAMPLE_CLIPS])
    pitch = np.median(np.log(np.concatenate([each.hz for each in sample])))
    chosen = min(native or voices, key=lambda voice: abs(voice.card.speaker.vector[-1] - pitch))
    log.info(
        "Starting from %s, the voice nearest to these %.0f Hz", chosen.card.name, np.exp(pitch)
    )
    return chosen
