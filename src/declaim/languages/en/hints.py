"""Text that a hint wants read in a certain way, and the endings of hinted words."""

import re
from functools import lru_cache

from declaim.core.arpabet import Phones, from_arpabet, to_arpabet
from declaim.core.phonemes import Phonemes
from declaim.core.script import Reading
from declaim.languages.en.numbers import NUMBER, as_ordinal, cardinal, digits, grouped, number
from declaim.languages.en.pronunciation.derivation import contracted
from declaim.languages.en.pronunciation.dictionary import look_up
from declaim.languages.en.pronunciation.phones import with_s
from declaim.languages.en.rules.web import SIGN_NAMES
from declaim.languages.patterns import roman_value

_CONTRACTION = re.compile(r"(.+)('(?:s|ll|d|ve|re))")


def said_as(reading: Reading, written: str) -> str:
    """The words, in the notation of `Said`; empty if the text does not fit the reading."""
    if reading is Reading.CHARACTERS:
        return _characters(written)
    if reading is Reading.DIGITS:
        is_all_digits = re.fullmatch(r"[\d\s().,/-]+", written)
        said = ", ".join(map(digits, re.findall(r"\d+", written))) if is_all_digits else ""
        return said or _characters(written)
    if match := re.fullmatch(rf"([-−]?)({NUMBER})(?:st|nd|rd|th|\.)?", written, re.ASCII):
        said = "minus " * bool(match[1]) + number(re.sub(r"^0+(?=\d)", "", match[2]))
    elif value := roman_value(written):
        said = cardinal(value)
    else:
        return ""
    return as_ordinal(said) if reading is Reading.ORDINAL else said


def _characters(written: str) -> str:
    if not written.isascii():
        return ""
    # Hyphens and dots only part the characters, as they do in "F.B.I." or "X-12".
    names = (
        each.upper() if each.isalpha() else digits(each) or SIGN_NAMES.get(each, "")
        for each in written
        if each not in "-.,"
    )
    return grouped(filter(None, names))


@lru_cache(maxsize=1 << 14)
def stems(word: str) -> list[tuple[str, str]]:
    """The word as it is, then without each ending that it may have."""
    if contraction := _CONTRACTION.fullmatch(word):
        return [(word, ""), (contraction[1], contraction[2])]
    if not word.endswith("s") or len(word) <= 2 or "'" in word:
        return [(word, "")]
    takes_es = word.endswith(("ses", "xes", "zes", "ches", "shes", "oes"))
    plurals = [(word.removesuffix(ending), ending) for ending in ("s", "es")[: 1 + takes_es]]
    return [(word, ""), *(plural for plural in plurals if _is_plural(word, plural[0]))]


def _is_plural(word: str, stem: str) -> bool:
    """False where the dictionary shows another word: "his" is not the plural of "hi"."""
    plural, singular = look_up(word), look_up(stem)
    if plural is None or singular is None:
        return plural is None
    expected = with_s(singular)
    return len(plural) == len(expected) and _stressed(plural) == _stressed(expected)


def _stressed(phones: Phones) -> list[str]:
    return [phone for phone in phones if phone.endswith("1")]


def with_contraction(phonemes: Phonemes, ending: str) -> Phonemes:
    """The phonemes followed by those of an ending such as "'s" or "'ll"."""
    stem = to_arpabet(phonemes, "en")
    return phonemes + from_arpabet((contracted(ending, lambda _: stem) or stem)[len(stem) :])
