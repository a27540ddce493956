"""Words whose accents change their sound: "rosé" is not "rose"."""

import re
import unicodedata

from declaim.languages.en.pronunciation.phones import Phones, demoted, is_vowel, phone_table, with_s
from declaim.languages.en.pronunciation.words import pronounce_word

_ACCENTED = phone_table(
    """animé AE1 N AH0 M EY2, blasé B L AA0 Z EY1, chargé SH AA0 R ZH EY1, curé K Y UH0 R EY1,
    divorcé D IH0 V AO2 R S EY1, divorcée D IH0 V AO2 R S EY1, exposé EH2 K S P OW0 Z EY1,
    glacé G L AE0 S EY1, lamé L AA0 M EY1, manqué M AA0 NG K EY1, maté M AA1 T EY2,
    pâté P AA0 T EY1, paté P AA0 T EY1, piqué P IY0 K EY1, résumé R EH1 Z AH0 M EY2,
    resumé R EH1 Z AH0 M EY2, rosé R OW0 Z EY1, saké S AA1 K EY2, mêlée M EY1 L EY2, née N EY1,
    purée P Y UH0 R EY1, pelé P EH1 L EY2, molé M OW1 L EY2, poké P OW1 K EY2,
    señor S EY0 N Y AO1 R, señora S EY0 N Y AO1 R AH0, año AA1 N Y OW0, niño N IY1 N Y OW0,
    niña N IY1 N Y AH0, piña P IY1 N Y AH0, peña P EY1 N Y AH0, doña D OW1 N Y AH0,
    cañon K AE1 N Y AH0 N, crêpe K R EY1 P, crème K R EH1 M, côte K OW1 T, père P EH1 R,
    mère M EH1 R, à AA1, zoë Z OW1 IY0, chloë K L OW1 IY0, noël N OW0 EH1 L,
    brontë B R AA1 N T EY2, léon L EY0 OW1 N, jesús HH EY0 S UW1 S, ángel AA1 N HH EH0 L,
    müller M Y UW1 L ER0, gödel G ER1 D AH0 L"""
)


def accented(word: str, written: str) -> Phones | None:
    """The phones of `word`, if the accents with which it is `written` give it others."""
    if written.isascii():
        return None
    written = unicodedata.normalize("NFC", written.lower())
    stem = re.sub("['’]?s$", "", written)
    if written in _ACCENTED:
        return _ACCENTED[written]
    if stem in _ACCENTED:
        return with_s(_ACCENTED[stem])
    if not written.endswith("é"):
        return None
    # A final é is never silent.
    phones = pronounce_word(word).phones
    return None if is_vowel(phones[-1]) else (*demoted(phones), "EY1")
