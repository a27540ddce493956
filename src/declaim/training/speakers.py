"""Which known voice, or blend of voices, a new one should start from."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from declaim.models.spectra import Envelope
from declaim.training.alignment import Transcribed
from declaim.training.features import BASE_MEL, load_features
from declaim.voices import Stored
from declaim.voices.speakers import blend, distance

log = logging.getLogger(__name__)

_SAMPLE_CLIPS = 50
_BLENDED = 4


def nearest(voices: Sequence[Stored], clips: Sequence[Transcribed]) -> Stored:
    """A blend of the voices of one model whose mean spectrum and pitch are nearest to the clips'.

    They are of the clips' language, if any are.
    """
    if len(voices) == 1:
        return voices[0]
    languages = {word.language for word in clips[0].words}
    native = [voice for voice in voices if voice.card.speaker.language in languages]
    sample = [load_features(clip.features) for clip in clips[:: 1 + len(clips) // _SAMPLE_CLIPS]]
    mel = torch.as_tensor(np.concatenate([each.mel for each in sample]))
    pitch = np.log(np.concatenate([each.hz for each in sample])).mean()
    centre = [*Envelope(BASE_MEL)(mel).mean(0).tolist(), float(pitch)]
    known = {v.card.speaker: distance(v.card.speaker.vector, centre) for v in native or voices}
    near = sorted(known, key=known.__getitem__)[:_BLENDED]
    weights = np.array([known[speaker] + 0.01 for speaker in near]) ** -2
    speaker = blend(near, (weights / weights.sum()).round(2).tolist())
    log.info("Starting from %s, the nearest blend", speaker.name)
    return replace(voices[0], card=voices[0].card.narrowed_to(speaker))
