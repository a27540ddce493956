"""The values that go into and come out of pronunciation."""

from dataclasses import dataclass

from declaim.core.script import Mark


@dataclass(slots=True)
class Spoken:
    """A word to pronounce. It is not frozen, since that would make it far slower to build."""

    word: str
    """Lower-case a to z and apostrophes, with at least one letter."""
    written: str
    """Its spelling in the source, for the capitals."""
    is_letter: bool = False
    """Whether it is a spelled letter, such as "a" or "u's"."""
    mark: Mark = Mark.NONE


@dataclass(frozen=True, slots=True)
class Pronunciation:
    phones: tuple[str, ...]
    guessed: bool
    """Whether the dictionary had neither the word nor its parts."""
