"""Spanish, French, Italian and Portuguese words in the symbols that Kokoro v1.0 was trained on.

Those are espeak-ng's, as misaki writes them: a diphthong or an affricate is one letter, and a long
stop has a length mark.
"""

import re
import unicodedata

from declaim.core.script import Word

_JOINED = {"aɪ": "I", "aʊ": "W", "eɪ": "A", "oʊ": "O", "əʊ": "Q", "ɔɪ": "Y"}
_JOINED |= {"dz": "ʣ", "dʒ": "ʤ", "ts": "ʦ", "tʃ": "ʧ"}
# Applied in order, within a word. Those of Portuguese undo the `sounds` of its table.
_SOUND_RULES = {
    "es": [("pp", "pː")],
    "fr": [],
    "it": [("ss", "S"), (r"([pbtdkɡʦʣʧʤ])\1", r"\1ː")],
    "pt": [("ɐ̃ũ", "ɐ̃ʊ̃"), ("ɐ(?!\u0303)", "æ"), ("(?<![oɔuɛ])ɪ", "y")],
}


def kokoro_sounds(word: Word) -> str:
    sounds = "".join(
        re.sub("[^ˈˌ]+", lambda sound: _JOINED.get(sound[0], sound[0]), phoneme)
        for phoneme in word.phonemes
    )
    for pattern, replacement in _SOUND_RULES[word.language]:
        sounds = re.sub(pattern, replacement, sounds)
    return unicodedata.normalize("NFD", sounds)
