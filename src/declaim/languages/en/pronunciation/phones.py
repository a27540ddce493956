"""Small operations on ARPAbet."""

from declaim.core.arpabet import Phones as Phones

_SIBILANTS = frozenset("S Z SH ZH CH JH".split())
_VOICELESS = frozenset("P T K F TH S SH CH".split())


def phone_table(text: str) -> dict[str, Phones]:
    """Parse "spelling PHONE PHONE, spelling PHONE"."""
    return {spelling: tuple(phones) for spelling, *phones in map(str.split, text.split(","))}


_LETTERS = phone_table(
    """a EY1, b B IY1, c S IY1, d D IY1, e IY1, f EH1 F, g JH IY1, h EY1 CH, i AY1, j JH EY1,
    k K EY1, l EH1 L, m EH1 M, n EH1 N, o OW1, p P IY1, q K Y UW1, r AA1 R, s EH1 S, t T IY1,
    u Y UW1, v V IY1, w D AH1 B AH0 L Y UW0, x EH1 K S, y W AY1, z Z IY1"""
)


def is_vowel(phone: str) -> bool:
    return phone[-1].isdigit()


def without_stress(phones: Phones) -> Phones:
    return tuple(phone.rstrip("012") for phone in phones)


def demoted(phones: Phones) -> Phones:
    """With primary stress made secondary, for the weaker part of a longer word."""
    return tuple(phone.replace("1", "2") for phone in phones)


def with_s(phones: Phones) -> Phones:
    """With the ending of a plural or a possessive."""
    if phones[-1] in _SIBILANTS:
        return (*phones, "IH0", "Z")
    return (*phones, "S" if phones[-1] in _VOICELESS else "Z")


def with_ed(phones: Phones) -> Phones:
    """With the ending of the past tense."""
    if phones[-1] in ("T", "D"):
        return (*phones, "IH0", "D")
    return (*phones, "T" if phones[-1] in _VOICELESS else "D")


def spelled(word: str) -> Phones:
    """The names of the letters, stressed on the last; a final "'s" is an ending."""
    letters = word.removesuffix("'s")
    *earlier, last = (_LETTERS[char] for char in letters if char in _LETTERS)
    phones = (*(phone for name in earlier for phone in demoted(name)), *last)
    return phones if letters == word else with_s(phones)
