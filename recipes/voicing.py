"""Small moves of the trained speaker vectors, which need no new weights."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from declaim.voices.speakers import Speaker

_PARTINGS = {
    "nora": ("tess", 0.1),
    "tess": ("nora", 0.1),
    "russ": ("felix", 0.1),
    "felix": ("russ", 0.1),
    "owen": ("alfie", 0.2),  # `alfie` stays, since moving makes his level uneven.
}
"""Each voice moves away from the one that it sounds like, by a share of the gap between them."""
_SEMITONES = {"amelie": -1.5, "giulia": -1.5}
"""The vocoder is clearer on these two a little under their teachers' pitch."""


def voiced(speakers: Sequence[Speaker]) -> tuple[Speaker, ...]:
    """The same speakers, moved. Their levels have to be set again afterwards."""
    vectors = {speaker.name: np.array(speaker.vector) for speaker in speakers}

    def moved(name: str) -> tuple[float, ...]:
        other, share = _PARTINGS.get(name, (name, 0))
        vector = vectors[name] + share * (vectors[name] - vectors[other])
        vector[-1] += _SEMITONES.get(name, 0) * math.log(2) / 12
        return tuple(vector.round(6).tolist())

    return tuple(replace(each, vector=moved(each.name)) for each in speakers)
