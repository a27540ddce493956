"""A voice as data: which of a model's speakers it is. Voices blend by mixing their vectors."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from declaim.core.script import DEFAULT_LANGUAGE
from declaim.errors import VoiceError

_PART = re.compile(r"([\w-]+) *(?:\( *(\d{1,6}(?:\.\d*)?|\.\d+) *\))?")
_MOST_PARTS = 40
_MEL_BANDS = 80


@dataclass(frozen=True, slots=True)
class Speaker:
    name: str
    language: str = DEFAULT_LANGUAGE
    gender: str | None = None
    """Either "female" or "male", if it is known."""
    description: str = ""
    gain_db: float = 0.0
    """Brings its speech to the level that all voices share."""
    vector: tuple[float, ...] = ()
    """Empty for a model that knows one speaker."""


def parse_speaker(fields: dict[str, Any], vector_size: int) -> Speaker:
    """A speaker from JSON. Raises ValueError or TypeError for one that could not speak."""
    speaker = Speaker(**{**fields, "vector": tuple(map(float, fields["vector"]))})
    texts = speaker.name, speaker.language, speaker.gender or "", speaker.description
    if not all(isinstance(text, str) for text in texts) or not abs(speaker.gain_db) <= 60:
        raise ValueError(f"the speaker {speaker.name} has a field of the wrong kind")
    if len(speaker.vector) != vector_size or not math.isfinite(sum(speaker.vector)):
        raise ValueError(f"the speaker {speaker.name} has no vector of {vector_size} numbers")
    return speaker


def distance(vector: Sequence[float], other: Sequence[float]) -> float:
    """How far apart two speakers are, by the shapes of their mean spectra and by their pitch."""
    if not vector or not other:
        return 0.0
    ends = (each[-_MEL_BANDS - 1 :] for each in (vector, other))
    *spectrum, log_pitch = (own - its for own, its in zip(*ends, strict=False))
    return math.hypot(float(np.std(spectrum)), 2 * log_pitch)


def is_blend(name: str) -> bool:
    return ("+" in name or "(" in name) and "/" not in name and "\\" not in name


def parse_blend(name: str) -> dict[str, float]:
    """Each voice's weight in a blend such as "clara(2)+miles". A weight left out is 1."""
    weights: dict[str, float] = {}
    for part in name.lower().split("+", _MOST_PARTS):
        if not (match := _PART.fullmatch(part.strip())):
            raise VoiceError(f"{name[:80]} is no blend of voices; write one as clara(2)+miles(1)")
        weights[match[1]] = weights.get(match[1], 0) + float(match[2] or 1)
    if not sum(weights.values()):
        raise VoiceError(f"every weight in {name[:80]} is zero; give one voice a weight above that")
    return weights


def blend(speakers: Sequence[Speaker], weights: Sequence[float]) -> Speaker:
    """The weighted mean of the speakers, in the language of the one that weighs most."""

    def mean(values: Sequence[float]) -> float:
        return math.fsum(v * w for v, w in zip(values, weights, strict=True)) / math.fsum(weights)

    heaviest = speakers[weights.index(max(weights))]
    return Speaker(
        "+".join(
            f"{each.name}({weight:g})" for each, weight in zip(speakers, weights, strict=True)
        ),
        heaviest.language,
        heaviest.gender,
        f"A blend of {', '.join(speaker.name for speaker in speakers)}",
        mean([speaker.gain_db for speaker in speakers]),
        tuple(map(mean, zip(*(speaker.vector for speaker in speakers), strict=True))),
    )
