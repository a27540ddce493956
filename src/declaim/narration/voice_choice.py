"""Chooses voices for the speakers whom the user has not cast."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import pstdev

from declaim.core.script import primary_language
from declaim.voices.speakers import Speaker

_MEL_BANDS = 80
_SHIFTS = (0.0, -2.0, 2.0)
"""In semitones. Once every fitting voice is taken, each is used again at another pitch."""


class VoicePool:
    """Hands out voices that are easy to tell apart, always in the same order."""

    def __init__(
        self, available: Sequence[Speaker], language: str, taken: Iterable[Speaker]
    ) -> None:
        """Voices of the region of `language`, such as "en-GB", come before its others."""
        primary = primary_language(language)
        self.voices = [each for each in available if primary_language(each.language) == primary]
        self._language = language
        self._taken = list(taken)

    def is_free(self, voice: Speaker) -> bool:
        return all(each.name != voice.name for each in self._taken)

    def has(self, gender: str | None) -> bool:
        return any(suits(voice, gender) for voice in self.voices)

    def reserve(self, voice: Speaker) -> None:
        self._taken.append(voice)

    def take(self, gender: str | None) -> tuple[Speaker, float]:
        """A voice, of that gender if the language has one, and the shift of its pitch."""
        uses = Counter(each.name for each in self._taken)
        genders = Counter(each.gender for each in self._taken)
        # Those that were taken first belong to the main parts, so they are shared last.
        order = {each.name: at for at, each in enumerate(self._taken)}

        def rank(voice: Speaker) -> tuple[float, ...]:
            peers = (each for each in self._taken if each.gender == voice.gender)
            nearest = min((distance(voice, each) for each in peers), default=0)
            is_foreign = voice.language != self._language
            return (
                uses[voice.name],
                is_foreign,
                genders[voice.gender],
                -order.get(voice.name, 0),
                -nearest,
            )

        voice = min([each for each in self.voices if suits(each, gender)] or self.voices, key=rank)
        self.reserve(voice)
        return voice, _SHIFTS[uses[voice.name] % len(_SHIFTS)]


def suits(voice: Speaker, gender: str | None) -> bool:
    return gender is None or voice.gender in (gender, None)


def distance(voice: Speaker, other: Speaker) -> float:
    """How far apart two voices are, by the shapes of their mean spectra and by their pitch."""
    if not voice.vector or not other.vector:
        return 0.0
    ends = (each.vector[-_MEL_BANDS - 1 :] for each in (voice, other))
    *spectrum, log_pitch = (own - its for own, its in zip(*ends, strict=False))
    return math.hypot(pstdev(spectrum), 2 * log_pitch)
