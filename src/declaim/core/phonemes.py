"""The inventory of phonemes that all languages share. Trained weights depend on its meaning.

A phoneme is a string of IPA. A vowel may start with a stress mark, as in "ˈeɪ". A long consonant
is written twice, and a diphthong that is not listed is written as two phonemes.
"""

Phonemes = tuple[str, ...]

PRIMARY_STRESS, SECONDARY_STRESS = "ˈ", "ˌ"
STRESSES = ("", PRIMARY_STRESS, SECONDARY_STRESS)

VOWELS = (
    *"i ɪ e ɛ æ a ɑ ɒ ɔ o ʊ u ʌ ə ɐ y ʏ ø œ ɨ ɚ ɝ".split(),
    *"iː eː ɛː aː ɑː ɔː oː uː ɜː yː øː".split(),
    *"eɪ aɪ aʊ oʊ ɔɪ əʊ ɪə ʊə".split(),
    *"ɑ̃ ɛ̃ ɔ̃ œ̃ ɐ̃ ẽ ĩ õ ũ".split(),
)
CONSONANTS = (
    *"p b t d k ɡ ʔ m n ɲ ŋ".split(),
    *"f v θ ð s z ʃ ʒ ç x h β ɣ ʝ".split(),
    *"tʃ dʒ ts dz pf".split(),
    *"ɹ r ɾ ʁ l ʎ j w ɥ".split(),
)
PHONEMES = (*(stress + vowel for vowel in VOWELS for stress in STRESSES), *CONSONANTS)


def without_stress(phoneme: str) -> str:
    return phoneme.lstrip(PRIMARY_STRESS + SECONDARY_STRESS)


def is_vowel(phoneme: str) -> bool:
    return without_stress(phoneme) in VOWELS
