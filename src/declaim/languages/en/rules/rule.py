"""What a rule is, and what it may know of its surroundings."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from string import ascii_letters, ascii_uppercase, digits
from typing import NamedTuple

from declaim.languages.en.vocabulary import (
    ADVERBS,
    DETERMINERS,
    FUNCTION_WORDS,
    SENTENCE_OPENERS,
    is_plural_noun,
    words,
)
from declaim.languages.items import Unspoken

DIGITS = digits
LETTERS = ascii_letters
CAPITALS = ascii_uppercase
END = r"(?![A-Za-z0-9])"

Piece = tuple[int, int, str]
"""A start and end in the text, and what is said for that stretch."""
Said = str | list[Piece] | Unspoken | None
"""Words parted by spaces, pieces of that kind, a reason for silence, or None to decline.

A capital is a spelled letter ("G P U's"). A comma after a word is a pause, and a slash a breath.
A hyphen after a word makes it a stammered start of the last word.
A full stop at the very end says that the match's last dot also ends the sentence.
"""

_REACH = 60
_SENTENCE_BREAK = r"""(?s).*(?:[a-z]{4}\.|[\d%]\.|[!?])["'”’)]* |.*\n"""
_LAST_WORD = r"(?<![A-Za-z'’])[A-Za-z][A-Za-z'’]*(?= \Z)"
_NEXT_WORD = re.compile(r" ([A-Za-z]+)")
_NEXT_SENTENCE = r"""["'”’)\]]*\s["'“‘(\[]*([A-Z][A-Za-z]*)(\.?)"""
_NOT_NOUNS = (
    FUNCTION_WORDS
    | ADVERBS
    | words(
        """worth more less extra total last next long wide tall high deep thick old left right north
        south east west went came goes gone spent paid lost won raised saved owed earned needed
        invested given made sent stolen borrowed allocated required collected
        apart square expected"""
    )
)
_SIZING_ADJECTIVES = words(
    """new big huge small large massive modest hefty record proposed planned annual monthly weekly
    daily flat single crisp first second full whole entire original initial standard heavy"""
)


class Found:
    """A rule's match. Its context stops at the edges of the sentence."""

    def __init__(self, match: re.Match[str], in_heading: bool, is_british: bool = False) -> None:
        self.match = match
        self.in_heading = in_heading
        self.is_british = is_british
        self.text = match[0]
        self.start, self.end = match.span()

    def __getitem__(self, group: int | str) -> str:
        return self.match[group] or ""

    @cached_property
    def left(self) -> str:
        """A few words of the text before."""
        text = self.match.string[max(self.start - _REACH, 0) : self.start]
        earlier = re.match(_SENTENCE_BREAK, text)
        return text[earlier.end() :] if earlier else text

    @cached_property
    def right(self) -> str:
        """A few words of the text after, which may run into the next sentence."""
        return self.match.string[self.end : self.end + _REACH]

    @cached_property
    def before(self) -> str:
        """The word before, as written; empty unless only a space lies between."""
        match = re.search(_LAST_WORD, self.left)
        return match[0] if match else ""

    @cached_property
    def after(self) -> str:
        """The word after, as written; empty unless only a space lies between."""
        match = _NEXT_WORD.match(self.right)
        return match[1] if match else ""

    @property
    def starts_line(self) -> bool:
        head = self.match.string[max(self.start - 8, 0) : self.start]
        return head.endswith("\n") or (self.start < 8 and not head.strip(" #("))

    @property
    def follows_name(self) -> bool:
        return self.before[:1].isupper() and self.before.lower() not in SENTENCE_OPENERS

    @property
    def precedes_name(self) -> bool:
        return self.after[:1].isupper() and self.after.lower() not in SENTENCE_OPENERS

    @property
    def counts_things(self) -> bool:
        """Whether a plural follows, as in "1847 trees" or "1847 apple trees"."""
        if not self.after.islower() or self.after in FUNCTION_WORDS or self.after in ADVERBS:
            return False
        second = _NEXT_WORD.match(self.right, len(self.after) + 1)
        return is_plural_noun(self.after) or bool(second and is_plural_noun(second[1]))

    @property
    def precedes_noun(self) -> bool:
        after = self.after.lower()
        is_adverb = after.endswith("ly") and after not in ("supply", "assembly")
        return bool(after) and after not in _NOT_NOUNS and not is_adverb

    @property
    def modifies_noun(self) -> bool:
        """Whether an amount works as an adjective, as in "a $5 bill", and so is singular."""
        if re.match("-[a-z]", self.right):
            return True
        if not self.precedes_noun:
            return False
        if self.follows(r"\b(?:an?|An?) [\d.]+(?:[-–/]| ?[x×] ?)"):  # "a 3-5 GB file"
            return True
        *_, earlier, last = "", "", *self.left.lower().split()
        if last in DETERMINERS or last.endswith(("'s", "’s")):
            return True
        return earlier in DETERMINERS and last in _SIZING_ADJECTIVES

    def follows(self, pattern: str) -> bool:
        return re.search(rf"(?:{pattern})\Z", self.left) is not None

    def precedes(self, pattern: str) -> bool:
        return re.match(pattern, self.right) is not None

    def mentions(self, pattern: str) -> bool:
        """Whether a word that fits `pattern` stands near, in either case."""
        near = self.left + " " + re.split(r"[.!?]\W*\s", self.right, maxsplit=1)[0]
        return re.search(rf"\b(?:{pattern})", near, re.IGNORECASE) is not None

    def stop(self, before_names: bool = False) -> str:
        """A full stop if the match's last dot also ends the sentence, or else nothing.

        A capital shows that only on a word that is no name, unless `before_names` is set.
        """
        following = re.match(_NEXT_SENTENCE, self.right)
        if not self.text.endswith(".") or following is None:
            return ""
        word, dot = following.groups()
        if len(word) == 1 and dot:
            return ""
        return "." if before_names or word.lower() in SENTENCE_OPENERS else ""


class Rule(NamedTuple):
    source: str
    """Its pattern, which is compiled on first use, since most texts need only a few rules."""
    starts: str
    triggers: frozenset[str]
    read: Callable[[Found], Said]

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source, re.ASCII)


def rule(
    pattern: str, *, starts: str = "", triggers: Iterable[str] = ()
) -> Callable[[Callable[[Found], Said]], Rule]:
    """Make a function the reading of `pattern`.

    The rule is tried at the characters in `starts`, but never at an ordinary word unless that is
    one of its `triggers`, which are in lower case.
    """
    return lambda read: Rule(pattern, starts, frozenset(triggers), read)


def table(text: str) -> dict[str, str]:
    """Parse "written|written=spoken; written=spoken"."""
    entries = (entry.split("=") for entry in text.split(";"))
    return {
        key.strip(): " ".join(said.split()) for keys, said in entries for key in keys.split("|")
    }
