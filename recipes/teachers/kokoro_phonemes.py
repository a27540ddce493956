"""Declaim's ARPAbet words in the American phoneme set that Kokoro v1.0 was trained on.

The conventions are those of misaki, Kokoro's own front end: A, I, O, W and Y are diphthongs,
T is a flapped t, and a stress mark stands directly before its vowel.
"""

import re
from collections.abc import Sequence

from declaim.core.script import Mark, Word

_PAIRS = (
    "AA:ɑ AE:æ AH:ʌ AO:ɔ AW:W AY:I EH:ɛ ER:ɜɹ EY:A IH:ɪ IY:i OW:O OY:Y UH:ʊ UW:u AH0:ə ER0:əɹ "
    "B:b CH:ʧ D:d DH:ð F:f G:ɡ HH:h JH:ʤ K:k L:l M:m N:n NG:ŋ P:p R:ɹ S:s SH:ʃ T:t TH:θ V:v "
    "W:w Y:j Z:z ZH:ʒ"
)
_SYMBOLS = dict(pair.split(":") for pair in _PAIRS.split())
_STRESSES = {"1": "ˈ", "2": "ˌ"}
_MARKS = {Mark.BREATH: ",", Mark.DASH: " —", Mark.WH_QUESTION: "?"}
_VOWELS = "AIOWYiuæɑɔəɛɜɪʊʌᵻɐ"
_CONSONANT = f"[^{_VOWELS}ˈˌ]"

# Applied in order, within a word.
_SOUND_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("(?<=[ˈˌ])iɹ", "ɪɹ"),
        ("æɹ", "ɛɹ"),
        ("ɹɹ", "ɹ"),
        ("(?<=.)ˌ(?=[iO]z?$|iə)", ""),
        (f"^ˌɪ(?={_CONSONANT}+[ˈˌ])", "ɪ"),
        ("(?<=[td])[ɪə]d$", "ᵻd"),
        ("(?<=[szʃʒʧʤ])[ɪə]z$", "ᵻz"),
        (f"(?<={_CONSONANT})(?<![hw])ɪ(?![ŋkʃvʤɹɡ]|z$)", "ə"),
        (f"(?<={_CONSONANT})(?<![ɹjw])əl(?![ˈˌ])", "ᵊl"),
        (f"(?<=[{_VOWELS}ɹ])tən(?![ˈˌts])", "tn"),
        (f"(?<=[dzsftʤʧ])ən(?![ˈˌ{_VOWELS}])", "ᵊn"),
        (f"(?<=[{_VOWELS}ɹ])t(?=[iəɪᵊᵻO])", "T"),
    ]
]

# Kokoro learned small words with these stresses, whatever their place in the sentence.
_WEAK_FORMS = dict(
    pair.split(":")
    for pair in "an:ɐn and:ænd of:ʌv on:ˌɔn than:ðən was:wʌz were:wɜɹ your:jʊɹ".split()
)
_UNSTRESSED = frozenset(
    "am are as at for from he he'd he'll he's if in is it it's its or she she'd she'll she's "
    "that that's their they they'd they'll they're they've we we'd we'll we're we've with you "
    "you'd you'll you're you've".split()
)
_UNSTRESSED_UNLESS_LAST = frozenset(
    "be been by can could get gone got had has have her his my there there's these this those "
    "through will would".split()
)
_HALF_STRESSED = frozenset(
    "but down go him how i i'd i'll i'm i've made make me might near not our put shall should sir "
    "so some them up us what what's when where which while who why".split()
)


def kokoro_phonemes(words: Sequence[Word]) -> str:
    """The symbols that Kokoro reads for `words`, with their punctuation and quotes."""
    pieces = []
    for word, following in zip(words, [*words[1:], None], strict=False):
        sounds = _word_sounds(word, following if word.mark is Mark.NONE else None)
        mark = _MARKS.get(word.mark, word.mark.value)
        pieces.append("“" * word.opens_quote + sounds + mark + "”" * word.closes_quote)
    return " ".join(pieces)


def _word_sounds(word: Word, following: Word | None) -> str:
    """`following` is None where a pause comes next."""
    before_vowel = following is not None and following.phones[0][-1].isdigit()
    if word.phones == ("AH0",):
        return "ɐ"
    if word.word == "the":
        return "ði" if before_vowel else "ðə"
    if word.word == "to":
        return "tu" if following is None else "tʊ" if before_vowel else "tə"
    if word.word in _WEAK_FORMS:
        return _WEAK_FORMS[word.word]
    sounds = _sounds(word.phones)
    if word.word == "i" and following is None:  # Most often the spelled letter.
        return sounds
    if word.word in _UNSTRESSED or (following and word.word in _UNSTRESSED_UNLESS_LAST):
        return sounds.replace("ˈ", "").replace("ˌ", "")
    return sounds.replace("ˈ", "ˌ") if word.word in _HALF_STRESSED else sounds


def _sounds(phones: Sequence[str]) -> str:
    sounds = "".join(
        _STRESSES.get(phone[-1], "") + _SYMBOLS.get(phone, _SYMBOLS[phone.rstrip("012")])
        for phone in phones
    )
    for pattern, replacement in _SOUND_RULES:
        sounds = pattern.sub(replacement, sounds)
    return sounds
