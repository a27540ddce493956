"""Small moves of the trained speaker vectors, which need no new weights."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from declaim.voices.speakers import Speaker

_LOOK_ALIKES = (("nora", "tess"), ("owen", "alfie"), ("russ", "felix"))
"""Their teachers sound alike too."""
_PARTING = 0.1
"""Each moves away from the other by this share of the gap between them."""
_SEMITONES = {"amelie": -1.5, "giulia": -1.5}
"""The vocoder is clearer on these two a little under their teachers' pitch."""


def voiced(speakers: Sequence[Speaker]) -> tuple[Speaker, ...]:
    """The same speakers, moved. Their levels have to be set again afterwards."""
    vectors = {speaker.name: np.array(speaker.vector) for speaker in speakers}
    for one, other in (pair for pair in _LOOK_ALIKES if set(pair) <= vectors.keys()):
        step = _PARTING * (vectors[one] - vectors[other])
        vectors[one] += step
        vectors[other] -= step
    for name, vector in vectors.items():
        vector[-1] += _SEMITONES.get(name, 0) * math.log(2) / 12
    return tuple(
        replace(each, vector=tuple(vectors[each.name].round(6).tolist())) for each in speakers
    )
