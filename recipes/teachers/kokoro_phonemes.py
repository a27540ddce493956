"""Declaim's words in the phoneme sets that Kokoro v1.0 was trained on.

The conventions are those of misaki, Kokoro's own front end: A, I, O, Q, W and Y are diphthongs,
T is a flapped t, and a stress mark stands directly before its vowel.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from declaim.core.phonemes import is_vowel
from declaim.core.script import Mark, Word
from declaim.languages.en.british.accent import as_string
from recipes.teachers.kokoro_languages import kokoro_sounds

_MARKS = {Mark.BREATH: ",", Mark.DASH: " —", Mark.WH_QUESTION: "?"}
_VOWELS = "AIOQWYaiuæɑɒɔəɛɜɪʊʌᵻɐː"
_CONSONANT = f"[^{_VOWELS}ˈˌ]"


@dataclass(frozen=True)
class _Accent:
    sound_rules: Sequence[tuple[str, str]]
    """Patterns and their replacements, applied in order within a word."""
    weak_forms: dict[str, str]
    """Kokoro learned small words in these forms, whatever their place in the sentence."""


def _forms(pairs: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in pairs.split())


_AMERICAN = _Accent(
    [
        ("ɝ", "ɜɹ"),
        ("ɚ", "əɹ"),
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
    ],
    _forms("an:ɐn and:ænd of:ʌv on:ˌɔn than:ðən was:wʌz were:wɜɹ your:jʊɹ"),
)
_BRITISH = _Accent(
    [
        (f"(?<={_CONSONANT})(?<![ɹjw])əl(?![ˈˌ])", "ᵊl"),
        (f"(?<=[dzsftʃʒʤʧv])ən(?![ˈˌ{_VOWELS}])", "ᵊn"),
    ],
    _forms("an:ɐn and:and of:ɒv on:ˌɒn than:ðən was:wɒz"),
)
_ACCENTS = {"en-US": _AMERICAN, "en-GB": _BRITISH}

_UNSTRESSED = frozenset(
    "am are as at for from he he'd he'll he's if in is it it's its or she she'd she'll she's "
    "that that's their they they'd they'll they're they've we we'd we'll we're we've with you "
    "you'd you'll you're you've were your".split()
)
_UNSTRESSED_UNLESS_LAST = frozenset(
    "be been by can could get gone got had has have her his my there there's these this those "
    "through will would".split()
)
_HALF_STRESSED = frozenset(
    "but down go him how i i'd i'll i'm i've made make me might near not our put shall should sir "
    "so some them up us what what's when where which while who why".split()
)


def kokoro_phonemes(words: Sequence[Word], language: str | None = None) -> str:
    """The symbols that Kokoro reads for `words`, with their punctuation and quotes.

    Without a `language`, each word's own is used.
    """
    pieces = []
    for word, following in zip(words, [*words[1:], None], strict=False):
        if accent := _ACCENTS.get(language or word.language):
            sounds = _word_sounds(word, following if word.mark is Mark.NONE else None, accent)
        else:
            sounds = kokoro_sounds(word)
        mark = _MARKS.get(word.mark, word.mark.value)
        pieces.append("“" * word.opens_quote + sounds + mark + "”" * word.closes_quote)
    return " ".join(pieces)


def _word_sounds(word: Word, following: Word | None, accent: _Accent) -> str:
    """`following` is None where a pause comes next."""
    before_vowel = following is not None and is_vowel(following.phonemes[0])
    if word.phonemes == ("ə",):
        return "ɐ"
    if word.word == "the":
        return "ði" if before_vowel else "ðə"
    if word.word == "to":
        strong = "tuː" if accent is _BRITISH else "tu"
        return strong if following is None else "tʊ" if before_vowel else "tə"
    if word.word in accent.weak_forms:
        return accent.weak_forms[word.word]
    sounds = as_string(word.phonemes)
    for pattern, replacement in accent.sound_rules:
        sounds = re.sub(pattern, replacement, sounds)
    if word.word == "i" and following is None:  # Most often the spelled letter.
        return sounds
    if word.word in _UNSTRESSED or (following and word.word in _UNSTRESSED_UNLESS_LAST):
        return sounds.replace("ˈ", "").replace("ˌ", "")
    return sounds.replace("ˈ", "ˌ") if word.word in _HALF_STRESSED else sounds
