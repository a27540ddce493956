"""Noises ("hmm", "pfft") and drawn-out words ("nooooo")."""

import re
from itertools import product

from declaim.languages.en.pronunciation.derivation import derive
from declaim.languages.en.pronunciation.phones import Phones

# Voices learn from ordinary words, so a noise needs a vowel to be heard.
_NOISES = {
    "h+m+": "HH AH1 M",
    "m{2,}": "AH1 M",
    "m+h+m+": "AH0 M HH AH1 M",
    "h+m+p+[hf]+": "HH AH1 M F",
    "s+h+": "SH UH1 SH",
    "p+s{2,}t+": "P S IH1 S T",
    "pf+t+|pf{2,}": "P F IH1 T",
    "t+s+k+": "T IH1 S K",
    "br{2,}": "B ER1",
    "gr{2,}": "G ER1",
    "z{3,}": "Z AH1 Z",
    "a+r+g+h+": "AA1 R G",
    "a+h+|a{4,}": "AA1",
    "a+w+": "AO1",
    "u+g+h+": "AH1 G",
    "u+h+": "AH1",
    "u+h*m+": "AH1 M",
    "e+r+m+": "ER1 M",
    "e+w+": "IY1 UW0",
    "o{2,}h+|o{3,}": "UW1",
}
_NOISE = re.compile("|".join(f"({spelling})" for spelling in _NOISES))
_RUN = re.compile(r"(.)\1{2,}")
_MOST_RUNS = 4


def noise(word: str) -> Phones | None:
    match = _NOISE.fullmatch(word)
    if match is None or match.lastindex is None:
        return None
    return tuple(list(_NOISES.values())[match.lastindex - 1].split())


def drawn_out(word: str) -> Phones | None:
    """The phones of the word that is left when each run of one letter is cut to two or one."""
    pieces = _RUN.split(word)
    if not 0 < len(pieces) // 2 <= _MOST_RUNS or len(set(word)) == 1:
        return None
    options = [(piece * 2, piece) if at % 2 else (piece,) for at, piece in enumerate(pieces)]
    if word.endswith("ooo"):
        options[-2] = ("o", "oo")
    return next(filter(None, (derive("".join(parts)) for parts in product(*options))), None)


def without_runs(word: str) -> str:
    return _RUN.sub(r"\1\1", word)
