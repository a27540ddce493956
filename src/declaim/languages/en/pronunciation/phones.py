"""Small operations on ARPAbet."""

Phones = tuple[str, ...]

_SIBILANTS = frozenset("S Z SH ZH CH JH".split())
_VOICELESS = frozenset("P T K F TH S SH CH".split())
_LETTER_NAMES = (
    "EY1,B IY1,S IY1,D IY1,IY1,EH1 F,JH IY1,EY1 CH,AY1,JH EY1,K EY1,EH1 L,EH1 M,EH1 N,OW1,P IY1,"
    "K Y UW1,AA1 R,EH1 S,T IY1,Y UW1,V IY1,D AH1 B AH0 L Y UW0,EH1 K S,W AY1,Z IY1"
)
_LETTERS = dict(zip("abcdefghijklmnopqrstuvwxyz", _LETTER_NAMES.split(","), strict=True))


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
    *earlier, last = (tuple(_LETTERS[char].split()) for char in letters if char in _LETTERS)
    phones = (*(phone for name in earlier for phone in demoted(name)), *last)
    return phones if letters == word else with_s(phones)
