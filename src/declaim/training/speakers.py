"""Which known voice a new one should start from."""

import logging
from collections.abc import Sequence

import numpy as np
import torch

from declaim.models.spectra import Envelope
from declaim.training.alignment import Transcribed
from declaim.training.features import BASE_MEL, load_features
from declaim.voices import Stored
from declaim.voices.speakers import distance

log = logging.getLogger(__name__)

_SAMPLE_CLIPS = 50


def nearest(voices: Sequence[Stored], clips: Sequence[Transcribed]) -> Stored:
    """The voice whose mean spectrum and pitch are nearest, in the clips' language if any is."""
    if len(voices) == 1:
        return voices[0]
    languages = {word.language for word in clips[0].words}
    native = [voice for voice in voices if voice.card.speaker.language in languages]
    sample = [load_features(clip.features) for clip in clips[:: 1 + len(clips) // _SAMPLE_CLIPS]]
    mel = torch.as_tensor(np.concatenate([each.mel for each in sample]))
    pitch = np.log(np.concatenate([each.hz for each in sample])).mean()
    centre = [*Envelope(BASE_MEL)(mel).mean(0).tolist(), float(pitch)]
    chosen = min(native or voices, key=lambda voice: distance(voice.card.speaker.vector, centre))
    log.info("Starting from %s, the nearest voice", chosen.card.name)
    return chosen
