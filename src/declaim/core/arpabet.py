"""ARPAbet, the notation that many stored voices read, beside the shared inventory of phonemes.

The phonemes of American English map one to one. Any other becomes the nearest phone or two.
"""

from functools import lru_cache

from declaim.core.phonemes import STRESSES, Phonemes, without_stress

Phones = tuple[str, ...]

VOWELS = tuple("AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split())
CONSONANTS = tuple("B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH".split())
PHONES = (*(vowel + stress for vowel in VOWELS for stress in "012"), *CONSONANTS)

_AMERICAN = "ɑ æ ʌ ɔ aʊ aɪ ɛ ɝ eɪ ɪ i oʊ ɔɪ ʊ u  b tʃ d ð f ɡ h dʒ k l m n ŋ p ɹ s ʃ t θ v w j z ʒ"
_IPA = dict(zip((*VOWELS, *CONSONANTS), _AMERICAN.split(), strict=True))
_REDUCED = {"AH0": "ə", "ER0": "ɚ"}
_STRESS_MARKS = dict(zip("012", STRESSES, strict=True))
_OTHERS = (
    "ə AH,ɚ ER,e EY,a AA,ɒ AA,o OW,ɐ AH,y UW,ʏ UH,ø ER,œ ER,ɨ IH,"
    "iː IY,eː EY,ɛː EH,aː AA,ɑː AA,ɔː AO,oː OW,uː UW,ɜː ER,yː UW,øː ER,əʊ OW,ɪə IH AH0,ʊə UH AH0,"
    "ɑ̃ AA N,ɛ̃ AE N,ɔ̃ AO N,œ̃ AH N,ɐ̃ AH N,ẽ EY N,ĩ IY N,õ OW N,ũ UW N,"
    "ʔ T,ɲ N Y,ç HH,x K,β B,ɣ G,ʝ Y,ts T S,dz D Z,pf P F,r R,ɾ R,ʁ R,ʎ L Y,ɥ W"
)
_NEAREST = {phoneme: [phone] for phone, phoneme in _IPA.items()} | {
    phoneme: phones for phoneme, *phones in map(str.split, _OTHERS.split(","))
}
# These two symbols stand for other sounds in English: the vowel of "cat", and the t of "city".
_NEAREST_IN_ENGLISH = _NEAREST | {"a": ["AE"], "ɾ": ["T"]}


@lru_cache(maxsize=1 << 15)
def from_arpabet(phones: Phones) -> Phonemes:
    """Each vowel must have its stress digit."""
    return tuple(
        _REDUCED.get(phone) or _STRESS_MARKS.get(phone[-1], "") + _IPA[phone.rstrip("012")]
        for phone in phones
    )


@lru_cache(maxsize=1 << 15)
def to_arpabet(phonemes: Phonemes, language: str) -> Phones:
    """The phones of a word in the language with this code."""
    nearest = _NEAREST_IN_ENGLISH if language.partition("-")[0] == "en" else _NEAREST
    phones: list[str] = []
    for phoneme in phonemes:
        bare = without_stress(phoneme)
        stress = str(STRESSES.index(phoneme.removesuffix(bare)))
        phones += [phone + stress if phone in VOWELS else phone for phone in nearest[bare]]
    return tuple(phones)
