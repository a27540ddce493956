"""Noises ("hmm", "pfft") and drawn-out words ("nooooo")."""

import re
from itertools import product

from declaim.languages.en.pronunciation.dictionary import look_up
from declaim.languages.en.pronunciation.phones import Phones
from declaim.languages.en.vocabulary import SHORT_WORDS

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
DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_MOST_RUNS_TRIED = 3


def noise(word: str) -> Phones | None:
    match = _NOISE.fullmatch(word)
    if match is None or match.lastindex is None:
        return None
    return tuple(list(_NOISES.values())[match.lastindex - 1].split())


def shortened(word: str) -> str:
    """The word with each run of a letter cut to one or two: "no" and "good" for longer ones."""
    if not (runs := DRAWN_OUT.findall(word)):
        return word
    choices = product(*((letter, letter * 2) for letter in runs[:_MOST_RUNS_TRIED]))
    template = DRAWN_OUT.sub("%s", word.replace("%", "%%"))
    forms = [template % (*choice, *runs[_MOST_RUNS_TRIED:]) for choice in choices]
    # The dictionary has names such as "soo", which nobody draws out.
    if forms[0] in SHORT_WORDS and forms[0] not in ("god", "to", "of"):
        return forms[0]
    return next((form for form in reversed(forms) if look_up(form)), forms[0])
