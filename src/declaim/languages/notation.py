"""Pronunciations as people write them, in IPA, X-SAMPA or ARPAbet, read into shared phonemes."""

import re
import unicodedata

from declaim.core import arpabet
from declaim.core.phonemes import (
    CONSONANTS,
    PRIMARY_STRESS,
    SECONDARY_STRESS,
    VOWELS,
    Phonemes,
    is_vowel,
)
from declaim.errors import LexiconError

# Other ways to write a phoneme, and sounds that the inventory lacks, each with the nearest.
_VARIANTS = (
    "g:ɡ ʧ:tʃ ʤ:dʒ ʦ:ts ʣ:dz ɜ:ɝ ɜɹ:ɝ ɜr:ɝ ɜːɹ:ɝ ɜːr:ɝ ə˞:ɚ ɜ˞:ɝ ᵻ:ɪ ᵊ:ə ɘ:ə ɵ:ə ʉ:u ɯ:u ɤ:o ɶ:œ "
    "ɫ:l ɭ:l ɻ:ɹ ɽ:ɾ ʀ:ʁ χ:x ʍ:w ʋ:v ɸ:f ɦ:h ħ:h ɱ:m ɳ:n ɴ:ŋ ɕ:ʃ ʂ:ʃ ʑ:ʒ ʐ:ʒ ʈ:t ɖ:d c:k q:k ʲ:j "
    "ɞ:œ ᵿ:ʊ ε:ɛ a\u0303:ɐ̃ ʊ\u0303:ũ ɪ\u0303:ĩ ɟ:dʒ ɢ:ɡ ɓ:b ɗ:d ɠ:ɡ ʕ:ʔ ɰ:ɣ ɧ:x ɺ:ɾ ɬ:l ɮ:l "
    "tɕ:tʃ dʑ:dʒ"
)
_PHONEMES = {unicodedata.normalize("NFD", each): each for each in (*VOWELS, *CONSONANTS)} | dict(
    variant.split(":") for variant in _VARIANTS.split()
)
_STRESSES = dict.fromkeys("ˈ'’", PRIMARY_STRESS) | dict.fromkeys("ˌ,", SECONDARY_STRESS)
# Syllable breaks, brackets and diacritics are passed over.
_SYMBOL = "|".join([*sorted(_PHONEMES, key=len, reverse=True), r"[^\s.ˑʰʷ‿/\[\]()\u0300-\u036f-]"])
_SYLLABIC = "(.)\u0329"
_TIES = "[\u0361\u035c\u200d]"
_X_SAMPA = str.maketrans('A{V@OE3IUQY296DNSTZ4RJLHBGC?"%~', "ɑæʌəɔɛɜɪʊɒʏøœɐðŋʃθʒɾʁɲʎɥβɣçʔˈˌ\u0303")

_BRACKETED = r"/(.+)/|\[(.+)\]|\{(.+)\}"
_ARPABET = frozenset((*arpabet.PHONES, *arpabet.VOWELS))
_ONLY_IN_IPA = "[\u0250-\u02bb\u02c8\u02cc\u02d0]"


def parse_transcription(text: str, alphabet: str) -> Phonemes:
    """Read `text` in one of SSML's alphabets. A ValueError holds the symbol or name at fault."""
    alphabet = alphabet.lower()
    if alphabet in ("", "ipa"):
        return parse_ipa(text)
    if alphabet == "x-sampa":
        return parse_ipa(re.sub(r"[\\`_]", "", text.replace("@`", "ɚ")).translate(_X_SAMPA))
    if "arpa" not in alphabet and "cmu" not in alphabet:
        raise ValueError(alphabet)
    symbols = text.upper().split()
    for symbol in symbols or [text]:
        if symbol not in _ARPABET:
            raise ValueError(symbol)
    return _with_stress(arpabet.from_arpabet(_with_digits(symbols)))


def parse_ipa(text: str) -> Phonemes:
    """One word's phonemes, never none. A ValueError holds the symbol at fault."""
    phonemes, unknown = nearest_phonemes(text)
    if unknown or not phonemes:
        raise ValueError(unknown[0] if unknown else text)
    return _with_stress(phonemes)


def nearest_phonemes(ipa: str) -> tuple[Phonemes, list[str]]:
    """The nearest phonemes to any IPA, and the symbols that stand for none, such as tones."""
    text = re.sub(
        _SYLLABIC, r"ə\1", re.sub(_TIES, "", ipa).replace(":", "ː").replace("ɪəʊ", "ɪ.əʊ")
    )
    phonemes: list[str] = []
    unknown: list[str] = []
    stress = ""
    for symbol in re.findall(_SYMBOL, unicodedata.normalize("NFD", text)):
        if symbol in _STRESSES:
            stress = _STRESSES[symbol]
        elif symbol == "ː":
            phonemes += [last for last in phonemes[-1:] if not is_vowel(last)]
        elif symbol not in _PHONEMES:
            unknown.append(symbol)
        elif is_vowel(_PHONEMES[symbol]):
            phonemes.append(stress + _PHONEMES[symbol])
            stress = ""
        else:
            phonemes.append(_PHONEMES[symbol])
    return tuple(phonemes), unknown


def looks_like_ipa(text: str) -> bool:
    """Whether it has a sign that only IPA has, or is between slashes and is no ARPAbet."""
    if re.search(_ONLY_IN_IPA, text):
        return True
    inside = text[1:-1]
    is_one_word = re.fullmatch(r"[^\sA-Z\d]+", inside) and inside.upper() not in _ARPABET
    return bool(re.fullmatch(_BRACKETED, text) and (is_one_word or not inside.isascii()))


def parse_arpabet(text: str) -> arpabet.Phones | None:
    """The phones, or None if the text is not meant as ARPAbet. Stress may be left out."""
    bracketed = re.fullmatch(_BRACKETED, text)
    symbols = (text[1:-1] if bracketed else text).upper().split()
    if not bracketed and not _looks_like_arpabet(symbols, text.isupper()):
        return None
    for symbol in symbols or [text]:
        if symbol not in _ARPABET:
            raise LexiconError(
                f"{symbol!r} is not an ARPAbet phone; the vowels are {' '.join(arpabet.VOWELS)}, "
                f"each with stress 0, 1 or 2, and the consonants are {' '.join(arpabet.CONSONANTS)}"
            )
    vowels = [at for at, symbol in enumerate(symbols) if symbol in arpabet.VOWELS]
    if vowels and not any(symbol[-1].isdigit() for symbol in symbols):
        symbols[next((at for at in vowels if symbols[at] != "AH"), vowels[0])] += "1"
    return _with_digits(symbols)


def _looks_like_arpabet(symbols: list[str], in_capitals: bool) -> bool:
    """A slip in ARPAbet must be reported, where reading it out as letters would hide it."""
    if any(symbol[:2] in arpabet.VOWELS and symbol[2:].isdigit() for symbol in symbols):
        return True
    if not in_capitals or len(symbols) < 2 or any(len(symbol) > 3 for symbol in symbols):
        return False
    has_vowel = any(each in arpabet.VOWELS or re.fullmatch(r"[A-Z]{2}\d", each) for each in symbols)
    return has_vowel and 2 * sum(symbol in _ARPABET for symbol in symbols) > len(symbols)


def _with_digits(symbols: list[str]) -> arpabet.Phones:
    return tuple(symbol + "0" if symbol in arpabet.VOWELS else symbol for symbol in symbols)


def _with_stress(phonemes: Phonemes) -> Phonemes:
    """Where no primary stress is marked, stress the first full vowel."""
    full = [at for at, phoneme in enumerate(phonemes) if phoneme in VOWELS and phoneme != "ə"]
    if not full or any(phoneme.startswith(PRIMARY_STRESS) for phoneme in phonemes):
        return phonemes
    return (*phonemes[: full[0]], PRIMARY_STRESS + phonemes[full[0]], *phonemes[full[0] + 1 :])
