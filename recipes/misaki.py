"""Reads `us_gold.json`, the American dictionary of misaki, as ARPAbet, and compares entries.

misaki (https://github.com/hexgrad/misaki) is under the Apache License 2.0.
"""

import json
import re
from pathlib import Path

_PHONES = dict(
    pair.split(":")
    for pair in """ɑ:AA æ:AE ʌ:AH ə:AH ᵊ:AH ɔ:AO W:AW I:AY ɛ:EH ɜ:ER A:EY ɪ:IH ᵻ:IH i:IY O:OW Y:OY
    ʊ:UH u:UW b:B ʧ:CH d:D ð:DH f:F ɡ:G h:HH ʤ:JH k:K l:L m:M n:N ŋ:NG p:P ɹ:R s:S ʃ:SH t:T ɾ:T ʔ:T
    θ:TH v:V w:W j:Y z:Z ʒ:ZH""".split()
)
_STRESSES = {"ˈ": "1", "ˌ": "2", "": "0"}

# From misaki's way of writing a sound to CMUdict's.
_CONVENTIONS = (
    (r"(ER\d) R", r"\1"),
    (r"AH0 R", "ER0"),
    (r"\bR R\b", "R"),
    (r"(?<=IY\d |OY\d |AY\d )Y (?!U)|(?<=OW\d |AW\d |UW\d )W (?=[AEIOU]\w0)", ""),
    (r"(?<=[TD] )AH0 D$", "IH0 D"),
    (r"(?<=[12] )(.*)(IY|OW)2( Z)?$", r"\1\g<2>0\3"),
)
# Each of these removes a difference of notation or of accent, so that two entries can be compared.
_MERGERS = (
    (r"(ER[12]|AY.|AW.|OY.|IY[12]|EY[12]) AH0 (?=L)", r"\1 "),
    (r"(AY.|AW.|OY.) ER0", r"\1 R"),
    (r"ER(\d)( R)?", r"UH\1 R"),
    (r"AO(\d)(?! R)", r"AA\1"),
    (r"OW(\d) R|AA(\d) R(?= [AEIOU])", r"AO\1\2 R"),
    (r"(?:AE|EY)(\d) R", r"EH\1 R"),
    (r"IY(\d) (R|NG)", r"IH\1 \2"),
    (r"UW(\d) R", r"UH\1 R"),
    (r"(?:AH|UW)0 W (?=[AEIOU])", "UW0 "),
    (r"\b([TDNSZL]|TH|SH|IY\d) Y (?=U)", r"\1 "),
    (r"\bY (?=[AEIOU]\w[02])", "IY0 "),
    (r"HH W", "W"),
    (r"NG (?=[KG])", "N "),
    (r"N CH", "N SH"),
    (r"T CH", "CH"),
    (r"ZH$", "JH"),
    (r"(?<=N )[TD] (?=[SZ])|(?<=M )P (?=[STF])|(?<=N )K (?=[STC])", ""),
    (r"(?<=N )Z|Z(?= [TMKP])", "S"),
    (r"(?<=[\dNR] )D(?= [AEIOU])", "T"),
    (r"(EY|AY|AW|OY)[02]", r"\1"),
    (r"[AEIOU]\w[02]", "ə"),
    (r"ə (?=[RLN] (?:ə|[AEO][YW]\b))", ""),
    (r"\b([A-Z]+) \1\b", r"\1"),
)


def read_misaki(path: Path) -> dict[str, str]:
    """Each word that has one pronunciation, in lower case. A common word goes before a name."""
    entries = json.loads(path.read_text(encoding="utf-8"))
    words = sorted(word for word in entries if re.fullmatch("[A-Za-z][a-z']+", word))
    sounds = {word.lower(): entries[word] for word in words}
    return {word: _arpabet(word, said) for word, said in sounds.items() if isinstance(said, str)}


def sound_alike(first: str, second: str) -> bool:
    """Whether two entries differ only in notation, in weak vowels or in secondary stress."""
    return _rewritten(first, _MERGERS) == _rewritten(second, _MERGERS)


def _arpabet(word: str, said: str) -> str:
    if re.match("be|de|di|re|pre", word):
        said = re.sub("^(b|d|p?ɹ)ə(?!ɹ)", r"\1ɪ", said)
    if word.endswith("est"):
        said = re.sub("[ɪᵻ]st$", "əst", said)
    said = re.sub("(?<=[ʔtd])n(?![ˈˌ]|[iəɪ])|(?<=ʔ)n", "ən", said)  # A syllabic n.
    phones = " ".join(
        _PHONES[sound] + _STRESSES[stress] * (_PHONES[sound][0] in "AEIOU")
        for stress, sound in re.findall("([ˈˌ]?)([^ˈˌ])", said)
    )
    return _rewritten(phones, _CONVENTIONS)


def _rewritten(phones: str, rules: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in rules:
        phones = re.sub(pattern, replacement, phones)
    return phones
