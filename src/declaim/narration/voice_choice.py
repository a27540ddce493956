"""Chooses voices for the speakers whom the user has not cast."""

from collections import Counter
from collections.abc import Sequence

from declaim.core.script import primary_language
from declaim.voices.speakers import Speaker, distance

_SHIFTS = (0.0, -3.0, 3.0)
"""In semitones. Once every fitting voice is taken, each is used again at another pitch."""


class VoicePool:
    """Hands out voices that are easy to tell apart, always in the same order."""

    def __init__(self, available: Sequence[Speaker], language: str, accent: str) -> None:
        """Of the voices of `language`, those of `accent`, such as "en-GB", come first."""
        primary = primary_language(language)
        self.voices = [each for each in available if primary_language(each.language) == primary]
        self._accent = accent
        self._uses: Counter[Speaker] = Counter()
        """In the order in which they were first taken."""

    def is_free(self, voice: Speaker) -> bool:
        return not self._uses[voice]

    def suiting(self, gender: str | None) -> list[Speaker]:
        return [voice for voice in self.voices if suits(voice, gender)]

    def reserve(self, voice: Speaker) -> None:
        self._uses[voice] += 1

    def take(self, gender: str | None) -> tuple[Speaker, float]:
        """A voice, of that gender if the language has one, and the shift of its pitch."""
        voice = min(self.suiting(gender) or self.voices, key=self._rank)
        shift = _SHIFTS[self._uses[voice] % len(_SHIFTS)]
        self.reserve(voice)
        return voice, shift

    def _rank(self, voice: Speaker) -> tuple[float, ...]:
        if uses := self._uses[voice]:  # The first to be taken have the main parts: share them last.
            return uses, -list(self._uses).index(voice)
        peers = [each for each in self._uses if each.gender == voice.gender]
        nearest = min((distance(voice.vector, each.vector) for each in peers), default=0)
        return 0, voice.language != self._accent, len(peers), -nearest


def suits(voice: Speaker, gender: str | None) -> bool:
    return gender is None or voice.gender in (gender, None)
