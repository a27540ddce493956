"""What `declaim.text` asks of a language. Only `scan`, `read_as` and `pronounce` are required."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence

from declaim.core.phonemes import Phonemes
from declaim.core.script import Hint, Reading, Word
from declaim.languages.items import Item

UNNATURAL_BREAK = 10.0
"""A break that costs this much is made only where there is no other. A full stop costs 0."""


class Language(ABC):
    """Turns written text into words with phonemes. One instance serves all threads.

    The `text` that it is given is one cleaned paragraph: single spaces, plain punctuation, and
    a line break only before an item of a list. Words are always in lower case.
    """

    code: str
    sample = "1, 2, 3, 4, 5."
    """A few words by which to judge a voice."""

    keeps_accents = True
    """If false, Latin letters are cleaned to a to z."""
    thousands_separator = ""
    """What a no-break space between groups of digits is cleaned to."""
    character_forms: Mapping[str, str] = {}
    """What to clean a character to where this language differs, as for German quotation marks."""

    clause_openers: frozenset[str] = frozenset()
    """Conjunctions and the like, before which a speaker may breathe."""
    proclitics: frozenset[str] = frozenset()
    """Articles, prepositions and other words that lean on the next, so that no break follows."""
    address_breaks: Mapping[str, float] = {}
    """The cost of a break before each spoken sign of a web address, such as "slash"."""
    sentence_openers: frozenset[str] = frozenset()
    """Words that are no names, so that a capital on one shows a new sentence."""
    capitalised_pronouns: frozenset[str] = frozenset()
    """Words whose capital shows nothing, as in English "I"."""

    @abstractmethod
    def scan(self, text: str, start: int, end: int, in_heading: bool = False) -> Iterator[Item]:
        """The words of `text[start:end]` in order, with numbers and signs written out.

        Whatever lies between items is read as punctuation, so an abbreviation's item must span
        its dot. The text around the range may be looked at.
        """

    @abstractmethod
    def read_as(self, reading: Reading, written: str, start: int, end: int) -> list[Item]:
        """Read `written` as CHARACTERS, DIGITS, a CARDINAL or an ORDINAL, all with one span.

        The result is empty if the text is no such thing, and it is then scanned as usual.
        """

    @abstractmethod
    def pronounce(self, words: Sequence[Item]) -> None:
        """Give phonemes, never none, to those of a sentence's words that lack them.

        The words have their marks, and a QUESTION may be turned into a WH_QUESTION here. A last
        word with no mark is followed directly by words of another language.
        """

    def break_cost(self, word: str, following: str) -> float:
        """How bad a break before `word` would sound, where no punctuation asks for one."""
        if word in self.clause_openers:
            return 5
        return 7.5 if word in self.proclitics else UNNATURAL_BREAK + 1

    def line_break_cost(self, last: str, following: str) -> float | None:
        """How much it hinders reading to end a subtitle's line between two written words.

        A comma costs 1. None leaves it at the 5 of two ordinary words.
        """
        if last in self.proclitics or last in self.clause_openers:
            return 6
        return 2.5 if following in self.clause_openers else None

    def is_word(self, word: str) -> bool:
        """False if it may be an abbreviation that `scan` does not know."""
        return True

    def is_split_word(self, left: str, right: str) -> bool:
        """Whether a hyphen between these, at the end of a line, is only the typesetter's."""
        return True

    def is_speech_tag(self, text: str, start: int) -> bool:
        """Whether capitalised words after a quotation carry on its sentence: "Tom asked"."""
        return False

    def has_apostrophe_before(self, text: str, start: int) -> bool:
        """Whether the sign at `start` begins a word such as "'tis", rather than a quotation."""
        return False

    def may_end_in_apostrophe(self, word: str) -> bool:
        """Whether a lone apostrophe after `word` may be part of it, as in "boys'"."""
        return False

    def is_dictionary_word(self, word: str) -> bool:
        """If it is, a lexicon entry with capitals matches only where the text has them too."""
        return True

    def respelled(self, said: str) -> list[Phonemes] | None:
        """Each word's phonemes, if a lexicon entry uses this language's own key to sounds."""
        return None

    def stems(self, word: str) -> Sequence[tuple[str, str]]:
        """Each stem and affix by which `word` may match a lexicon entry, the word itself first."""
        return [(word, "")]

    def with_affix(self, hint: Hint, affix: str) -> Hint:
        """A lexicon entry's ALIAS or PHONES, with one of the affixes that `stems` gives."""
        return hint

    def take_ending(self, word: Item, text: str, limit: int) -> int:
        """Join to a hinted word what belongs to it, such as a possessive; return its new end."""
        return word.end

    def in_letters(self, word: Word) -> str:
        """How to write a word for a voice that reads characters."""
        return word.word
