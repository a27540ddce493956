"""The phonetic alphabets of SSML's `phoneme`, turned into ARPAbet."""

import re
import unicodedata

from declaim.text.tokens import PHONES, VOWELS

_SOUNDS = """
    aɪ:AY aʊ:AW ɔɪ:OY eɪ:EY oʊ:OW əʊ:OW ɑ:AA a:AA ɒ:AA æ:AE ʌ:AH ə:AH ɐ:AH ɔ:AO ɛ:EH e:EY ɝ:ER ɚ:ER
    ɜɹ:ER ɜr:ER ɜ:ER ɪ:IH ɨ:IH ᵻ:IH i:IY o:OW ʊ:UH u:UW tʃ:CH ʧ:CH dʒ:JH ʤ:JH b:B d:D ð:DH f:F ɡ:G
    g:G h:HH k:K x:K l:L ɫ:L m:M n:N ŋ:NG p:P ɹ:R r:R ɻ:R s:S ʃ:SH t:T ɾ:T ʔ:T θ:TH v:V w:W ʍ:W j:Y
    z:Z ʒ:ZH
"""
_ARPABET = dict(sound.split(":") for sound in _SOUNDS.split())
_STRESSES = {"ˈ": "1", "'": "1", "ˌ": "2", ",": "2"}
_SYMBOL = re.compile("|".join([*sorted(_ARPABET, key=len, reverse=True), r"[^\s.:ːˑʰ‿/\[\]-]"]))
_X_SAMPA = str.maketrans('A{V@OE3IUQDNSTZ4?"%', "ɑæʌəɔɛɜɪʊɒðŋʃθʒɾʔˈˌ", "\\`_")
_SYLLABIC = re.compile("(.)\u0329")


def to_arpabet(transcription: str, alphabet: str) -> str:
    """Raise ValueError, with the symbol at fault, if a sound is not one of English."""
    alphabet = alphabet.lower()
    if "arpa" in alphabet or "cmu" in alphabet:
        phones = transcription.upper().split()
    elif alphabet in ("", "ipa"):
        phones = _from_ipa(transcription)
    elif alphabet == "x-sampa":
        phones = _from_ipa(transcription.replace("@`", "ɚ").translate(_X_SAMPA))
    else:
        raise ValueError(alphabet)
    phones = [phone + "0" if phone in VOWELS else phone for phone in phones]
    for phone in phones or [transcription]:
        if phone not in PHONES:
            raise ValueError(phone)
    return " ".join(_stressed(phones))


def _from_ipa(transcription: str) -> list[str]:
    letters = unicodedata.normalize("NFD", _SYLLABIC.sub(r"ə\1", transcription))
    phones, stress = [], "0"
    for symbol in _SYMBOL.findall("".join(x for x in letters if not unicodedata.combining(x))):
        phone = _ARPABET.get(symbol, symbol)
        if symbol in _STRESSES:
            stress = _STRESSES[symbol]
        elif phone in VOWELS:
            phones.append(phone + stress)
            stress = "0"
        else:
            phones.append(phone)
    return phones


def _stressed(phones: list[str]) -> list[str]:
    """Where no stress is marked, stress the first full vowel."""
    full = [n for n, phone in enumerate(phones) if phone[-1] == "0" and phone != "AH0"]
    if full and not any(phone[-1] == "1" for phone in phones):
        phones[full[0]] = phones[full[0]][:-1] + "1"
    return phones
