"""American phonemes to those of southern British English, by rule.

The rules and the dictionary write a word as one string, in misaki's notation, which has a single
letter for most diphthongs and affricates.
"""

import re

from declaim.core.arpabet import from_arpabet, to_arpabet
from declaim.core.phonemes import Phonemes, without_stress

_LETTERS = {"eɪ": "A", "aɪ": "I", "oʊ": "O", "əʊ": "Q", "aʊ": "W", "ɔɪ": "Y", "tʃ": "ʧ", "dʒ": "ʤ"}
_PHONEMES = {letter: phoneme for phoneme, letter in _LETTERS.items()}
_PHONEME = re.compile("([ˈˌ]?)(ɪə|ʊə|.ː?)")
_NOT_AMERICAN = frozenset("a ɒ iː uː ɑː ɔː ɜː ɛː əʊ ɪə ʊə".split())
_VOWEL = "[ˈˌAIOQWYaiuæɑɒɔəɚɛɜɝɪʊʌ]"

# Each is a sound, what it becomes, and what the word's spelling must hold. They apply in order.
_RULES = [
    (re.compile(sound), replacement, re.compile(spelling))
    for sound, replacement, spelling in [
        (f"(?<=ˈ)ɝ(?={_VOWEL})", "ʌɹ", "[ou]rr(?!ing|ed)"),  # hurry
        ("ɝ", "ɜːɹ", ""),
        ("ɚ", "əɹ", ""),
        ("ˌɛɹi", "əɹi", "[ae]r(y|ies)$"),  # military
        ("ˌɔɹi", "əɹi", "or(y|ies)$"),  # territory
        (f"ɛɹ(?={_VOWEL})", "aɹ", "arr"),  # marry
        (f"ɛɹ(?={_VOWEL})", "ɛːɹ", "air|ar[eiy]|ear"),  # Mary
        (f"ɛɹ(?!{_VOWEL})", "ɛːɹ", ""),  # square
        (f"[ɪi]ɹ(?={_VOWEL})", "ɪəɹ", "e[ae]?r"),  # hero
        (f"[ɪi]ɹ(?!{_VOWEL})", "ɪəɹ", ""),  # near
        ("ʊɹ", "ʊəɹ", ""),  # cure
        (f"[ɑɔ]ɹ(?={_VOWEL})", "ɒɹ", "orr|[wu]arr|oric"),  # sorry
        (f"(?<=[IW])ɹ(?!{_VOWEL})", "əɹ", ""),  # fire
        ("ɔ(?=[fsθŋɡnl])", "ɒ", "^(?!.*(a[uwl]|ough))"),  # cloth
        ("ɑ(?![ːɹ])", "ɔː", "a[uw]"),  # thought
        ("ɑ(?![ːɹ])", "ɒ", "o(?!$)|wh?a|qua"),  # lot
        ("(?<=[ˈˌ])æ(?=f[ts]?$|ft|θs?$|s[tkp](s?$|ə)|ns$|nʧ)", "ɑ", ""),  # bath
        ("([tdn])([ˈˌ]?)u(?!ː)", r"\1j\2u", "[tdn](e?u|ew)"),  # tune
        (f"(?<=[ˈˌ])i(?!ː)|i(?!ː|z?$|d$|{_VOWEL})", "iː", ""),
        ("i(?=[əQO])", "ɪ", ""),  # radio
        ("(?<=[td])ə(?=d$)|(?<=[szʃʒʧʤ])ə(?=z$)", "ɪ", "e[ds]$"),  # waited
        ("ə(?=tiz?$|sts?$|s$|k|f[ˈˌ]?I|[ndmt][ˈˌ]?A[tʃ])", "ɪ", "i(t[yi]|st|s$|c|f[yi]|[ndmt]at)"),
        ("(?<=j)ə", "ʊ", "[^i]u[lt]"),  # regular
        ("^ˌɪ(?=[^ˈAIQWYaiuæɑɒɔəɛɜɪʊʌ]+ˈ)", "ɪ", ""),  # intend
        ("(ˈ[^ˌ]*)ˌ", r"\1", ""),  # diagram
        ("([ɑɔu])(?!ː)", r"\1ː", ""),
        ("O", "Q", ""),
        ("æ", "a", ""),
        (f"ɹ(?!{_VOWEL})", "", ""),
    ]
]


def converted(sounds: str, spelling: str) -> str:
    """The British form of a word's `sounds`. Those that are British already stay as they are."""
    for sound, replacement, needed in _RULES:
        if needed.search(spelling):
            sounds = sound.sub(replacement, sounds)
    return sounds


def nearest_british(phonemes: Phonemes, spelling: str) -> Phonemes:
    """A pronunciation that the user gave, which may be in any accent or language."""
    # British dictionaries write the vowel of "dress" as e, and that of "square" as eə.
    english = (
        (each,)
        if without_stress(each) in _NOT_AMERICAN
        else from_arpabet(to_arpabet((each,), "en"))
        for each in (re.sub("e$", "ɛ", phoneme) for phoneme in phonemes)
    )
    sounds = as_string(sum(english, ())).replace("ɛə", "ɛː")
    return as_phonemes(converted(sounds, spelling)) or phonemes


def as_string(phonemes: Phonemes) -> str:
    pairs = zip(phonemes, map(without_stress, phonemes), strict=True)
    return "".join(phoneme.replace(bare, _LETTERS.get(bare, bare)) for phoneme, bare in pairs)


def as_phonemes(sounds: str) -> Phonemes:
    return tuple(stress + _PHONEMES.get(bare, bare) for stress, bare in _PHONEME.findall(sounds))
