"""Roman numerals, told from the pronoun "I", from letters and from initialisms by context."""

import re
import unicodedata

from declaim.languages.en.numbers import cardinal, in_pairs, ordinal
from declaim.languages.en.pronunciation.words import is_known
from declaim.languages.en.rules.rule import END, Found, Said, rule
from declaim.languages.en.vocabulary import AUXILIARIES, SENTENCE_OPENERS, SPEECH_VERBS, words
from declaim.languages.patterns import roman_value

_LABELS = words(
    """chapter chapters part parts book books volume volumes vol act acts scene canto section
    article title war bowl phase stage type class level grade tier category episode adventure
    appendix table figure plate psalm sonnet letter stave lesson unit division mark series round
    schedule amendment olympiad vatican apollo page pages"""
)
_LETTERED_LABELS = words("appendix class type grade unit series schedule letter table figure")
_RULERS = words(
    """henry edward george william richard charles james john elizabeth mary anne victoria louis
    philip philippe francis napoleon frederick wilhelm otto leopold ferdinand joseph peter paul
    catherine alexander nicholas ivan pius leo gregory benedict clement innocent urban boniface
    alfonso carlos felipe juan gustav christian harald olaf ramses ramesses thutmose amenhotep
    ptolemy cleopatra darius xerxes cyrus constantine justinian mehmed suleiman abdullah hassan
    robert david malcolm albert emmanuel isabella margaret margrethe harold sixtus julius rudolf"""
)
_ROYAL_TITLES = words(
    "king queen pope emperor empress tsar czar kaiser pharaoh sultan prince duke saint"
)
_AFTER_THE_PRONOUN = (AUXILIARIES | SPEECH_VERBS) - words("is has does isn't") | words(
    """think thought know knew see saw want wanted like liked love loved hate read wrote hope
    believe mean meant feel felt need remember suppose guess found heard told met took made got
    went came never always really just still"""
)
# Elsewhere a lone X after a name is a letter: "Model X", "Generation X".
_NUMBERED_SERIES = words(
    """Saturn Fantasy Saw Rocky Rambo Quest Fighter Civilization Scrolls Trek OS iPhone WrestleMania
    GTA Civ Diablo Kombat Battlefield"""
)
_INITIALISMS = words("IV XX XXX VI XI")
_UNICODE_NUMERALS = "ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪⅫ"
_SMALL = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()


@rule(
    rf"([IVXLCDM]+|[{_UNICODE_NUMERALS}])(['’]s)?{END}(?!['’&][A-Za-z]|\.[A-Za-z])",
    starts="IVXLCDM" + _UNICODE_NUMERALS,
    triggers=["i"],
)
def capital_numeral(found: Found) -> Said:
    numeral = unicodedata.normalize("NFKC", found[1])
    value = roman_value(numeral)
    if value is None or (numeral == "I" and found.precedes(" [a-z]") and not found.follows_name):
        return None
    possessive = "'s" * bool(found[2])
    if _is_regnal(found, numeral, value):
        return f"the {ordinal(value)}{possessive}"
    if not found[1].isascii() or _is_labelled(found, numeral) or _stands_alone(found, numeral):
        return (in_pairs(value) if value > 1000 else cardinal(value)) + possessive
    return None


@rule(rf"[ivx]+{END}(?!['’]|\.[a-z])", triggers=_SMALL)
def small_numeral(found: Found) -> Said:
    value = roman_value(found.text)
    is_marker = found.precedes(r"\)") or (found.starts_line and found.precedes(r"\. \S"))
    is_labelled = found.before.lower() in _LABELS and (found.text != "i" or not found.after)
    if found.text in ("i", "v", "x", "vi", "xi", "xx", "xxx"):
        is_numeral = (is_labelled or is_marker) and (found.text != "x" or found.starts_line)
        return cardinal(value) if value and is_numeral else None
    return cardinal(value) if value else None


@rule(rf"WW ?(II?|[12]){END}", starts="W")
def world_war(found: Found) -> Said:
    return "world war " + ("one" if found[1] in "I1" else "two")


def is_numeral(found: Found) -> bool:
    """Whether what another rule found begins with a numeral, as "V." may."""
    match = capital_numeral.pattern.match(found.match.string, found.start)
    return bool(match and capital_numeral.read(Found(match, found.in_heading)))


def _is_regnal(found: Found, numeral: str, value: int) -> bool:
    *_, earlier, name = "", "", *found.left.lower().strip("\"“'‘(").split()
    if not found.follows_name or value > 30 or name in _LABELS:
        return False
    if name not in _RULERS and earlier not in _ROYAL_TITLES:
        is_heir = earlier in _RULERS or found.follows(r"\b[A-Z]\. \w+ ")
        return is_heir and numeral in ("II", "III", "IV")
    if len(numeral) > 1:
        return True
    surname = re.match(r"\. ([A-Z]\w*)", found.right)
    is_initial = surname and surname[1].lower() not in SENTENCE_OPENERS
    if (name, numeral) == ("malcolm", "X") or (is_initial and earlier not in _ROYAL_TITLES):
        return False
    if numeral != "I" or not earlier or earlier in _ROYAL_TITLES:
        return True
    is_object = earlier in words("told tell asked ask promised to with for gave showed assured")
    is_first_person = found.after in ("am", "have", "think", "know", "hope", "do", "don")
    return not (is_first_person or (is_object and found.after not in ("", "of", "in", "and")))


def _is_labelled(found: Found, numeral: str) -> bool:
    label = found.before.lower() or ("vol" if found.follows(r"(?i:\b(?:vol|ch|pt|no))\. ") else "")
    if found.follows(r"\b(?:[A-Z]\w+s|[A-Z]+S) (?:[IVX]+(?:,? and|,? or|,| to) )+"):
        return numeral != "I"
    if label not in _LABELS:
        return False
    if numeral == "I":
        if found.follows("(?i:world war) "):
            return True
        if found.before.islower():
            return not found.after and not found.precedes("[-—…]") and label != "letter"
        return found.after.lower() not in _AFTER_THE_PRONOUN - {"was", "had", "will"}
    if len(numeral) == 1:
        numerals = "VXLC" if label in ("chapter", "bowl", "psalm") else "VX"
        return numeral in numerals and (label, numeral) != ("series", "X")
    return label not in _LETTERED_LABELS or set(numeral) <= set("IVX")


def _stands_alone(found: Found, numeral: str) -> bool:
    if found.starts_line and (found.precedes(r"[.:)]| ?[-–—]") or not found.right.strip()):
        if len(numeral) > 1:
            return found.in_heading or set(numeral) <= set("IVXL")
        is_title = found.precedes(r"[.)] (?![A-Z]\.)[A-Z]") and (
            numeral == "I" or found.precedes(r"\. (?:The|An?|THE|AN?) ")
        )
        return numeral in "IVX" and (is_title or (found.in_heading and not found.precedes("-")))
    if len(numeral) == 1:
        is_sequel = numeral == "V" and found.follows(r"\b[A-Z]\w+ [A-Z]\w+ ")
        is_sequel |= numeral in "VX" and found.before in _NUMBERED_SERIES
        return is_sequel and not found.precedes(r"\. [A-Z]")
    if numeral in _INITIALISMS:
        return numeral != "XXX" and found.follows_name and not found.precedes(" (?:drip|fluid|Jin)")
    return set(numeral) <= set("IVX") or (len(numeral) > 3 and not is_known(numeral.lower()))
