"""Pitch in semitones."""

import numpy as np
from numpy.typing import NDArray

from declaim.render.speech import Speech
from declaim.training.analysis.pitch import track_pitch

FRAMES_A_SECOND = 100


def semitones(speech: Speech) -> NDArray[np.float64]:
    """(frames,) above 1 Hz, and NaN where there is no voice."""
    hop = speech.sample_rate // FRAMES_A_SECOND
    hz, voiced = track_pitch(speech.samples, speech.sample_rate, hop)
    return np.where(voiced, 12 * np.log2(hz.astype(np.float64)), np.nan)


def voiced_semitones(speech: Speech) -> NDArray[np.float64]:
    pitch = semitones(speech)
    return pitch[~np.isnan(pitch)]
