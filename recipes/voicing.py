"""Small moves of the trained speaker vectors, which need no new weights."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from declaim.voices.speakers import Speaker

_LOOK_ALIKES = {"nora": "tess", "tess": "nora", "russ": "felix", "felix": "russ", "owen": "alfie"}
"""Each voice moves away from the other. `alfie` stays, since moving makes his level uneven."""
_PARTING = 0.1
"""How far it moves, as a share of the gap between them."""
_SEMITONES = {"amelie": -1.5, "giulia": -1.5}
"""The vocoder is clearer on these two a little under their teachers' pitch."""


def voiced(speakers: Sequence[Speaker]) -> tuple[Speaker, ...]:
    """The same speakers, moved. Their levels have to be set again afterwards."""
    vectors = {speaker.name: np.array(speaker.vector) for speaker in speakers}

    def moved(name: str) -> tuple[float, ...]:
        own = vectors[name]
        vector = own + _PARTING * (own - vectors.get(_LOOK_ALIKES.get(name, name), own))
        vector[-1] += _SEMITONES.get(name, 0) * math.log(2) / 12
        return tuple(vector.round(6).tolist())

    return tuple(replace(each, vector=moved(each.name)) for each in speakers)
