"""What a language makes of text: a word, or something unspoken, on its way to a Phrase."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from declaim.core.phonemes import Phonemes
from declaim.core.script import DEFAULT_LANGUAGE, Mark, Role


class Unspoken(NamedTuple):
    """Why some text yields no word. A problem is a loss; anything else is left out on purpose."""

    reason: str
    is_problem: bool = False


EMOJI = Unspoken("emoji")


@dataclass(slots=True)
class Item:
    """Offsets index the cleaned paragraph. An item with no word is a remark or a pause."""

    word: str
    start: int
    end: int
    is_verbatim: bool = False
    """Whether the word is the text under it, rather than a reading of that text."""
    is_letter: bool = False
    """Whether the word is a letter that is said by its name."""
    mark: Mark = Mark.NONE
    opens_quote: bool = False
    closes_quote: bool = False
    phonemes: Phonemes = ()
    guessed: bool = False
    unspoken: Unspoken | None = None
    pause: float | None = None
    lead: int = 0
    """How many characters before `start` are its punctuation."""
    trail: int = 0
    """How many characters after `end` are its punctuation."""
    ends_sentence: bool = False
    ends_phrase: bool = False
    written: str = ""
    """Its spelling in the source, with capitals and accents. Set before it is pronounced."""
    language: str = DEFAULT_LANGUAGE
    """Set by the reader, as is all that concerns punctuation."""
    role: Role = Role.PLAIN


def clauses(words: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """The runs of words between punctuation marks."""
    start = 0
    for end, item in enumerate(words, 1):
        if item.mark is not Mark.NONE or end == len(words):
            yield words[start:end]
            start = end
