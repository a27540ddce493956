"""Chooses voices for the speakers whom the user has not cast."""

from collections import Counter
from collections.abc import Sequence

from declaim.core.script import primary_language
from declaim.voices.speakers import Speaker, distance

_SHIFTS = (0.0, -3.0, 3.0)
"""In semitones. Once every fitting voice is taken, each is used again at another pitch."""
_SHIFTS_TO_GENDER = {"male": (-3.0, -5.0), "female": (3.0, 5.0)}
"""For a language that has voices of the other gender alone."""
_BEST_FIRST = """clara miles amos alfie nora ruth owen tess felix grant rupert beatrice edmund
    hazel wren dean theo ivy russ walter imogen poppy june slt""".split()
"""By Distill-MOS. A voice that is not listed comes after these."""
_DISTINCT = 0.4
"""Voices that are nearer than this are easily taken for each other."""


class VoicePool:
    """Hands out the best voices that are easy to tell apart, always in the same order."""

    def __init__(self, available: Sequence[Speaker], language: str, accent: str) -> None:
        """Of the voices of `language`, those of `accent`, such as "en-GB", come first."""
        primary = primary_language(language)
        self.voices = [each for each in available if primary_language(each.language) == primary]
        self._accent = accent
        self._uses: Counter[Speaker] = Counter()
        """In the order in which they were first taken."""
        self._shifts: Counter[tuple[Speaker, float]] = Counter()

    def is_free(self, voice: Speaker) -> bool:
        return not self._uses[voice]

    def suiting(self, gender: str | None) -> list[Speaker]:
        return [voice for voice in self.voices if suits(voice, gender)]

    def reserve(self, voice: Speaker, shift: float = 0.0) -> None:
        self._uses[voice] += 1
        self._shifts[voice, shift] += 1

    def take(self, gender: str | None) -> tuple[Speaker, float]:
        """A voice, of that gender if the language has one, and the shift of its pitch."""
        voice = min(self.suiting(gender) or self.voices, key=self._rank)
        shifts = _SHIFTS if suits(voice, gender) else _SHIFTS_TO_GENDER[gender or ""]
        shift = min(shifts, key=lambda each: self._shifts[voice, each])
        self.reserve(voice, shift)
        return voice, shift

    def _rank(self, voice: Speaker) -> tuple[float, ...]:
        if uses := self._uses[voice]:  # The first to be taken have the main parts: share them last.
            return uses, -list(self._uses).index(voice)
        peers = [each for each in self._uses if each.gender == voice.gender]
        nearest = min((distance(voice.vector, each.vector) for each in peers), default=0)
        place = [*_BEST_FIRST, voice.name].index(voice.name)
        return 0, voice.language != self._accent, len(peers), -min(nearest, _DISTINCT), place


def suits(voice: Speaker, gender: str | None) -> bool:
    return gender is None or voice.gender in (gender, None)
