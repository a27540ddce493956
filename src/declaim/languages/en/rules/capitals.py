"""Whether letters are said as a word ("NASA", "STOP") or one by one ("FBI", "html")."""

import re
from functools import lru_cache

from declaim.languages.en.numbers import grouped
from declaim.languages.en.pronunciation.dictionary import is_initialism, look_up
from declaim.languages.en.pronunciation.words import is_known
from declaim.languages.en.vocabulary import SHORT_WORDS, words

ACRONYMS = words(
    """nasa nato unesco unicef opec nafta fema fifa uefa osha nascar nasdaq noaa darpa aids covid
    sars mers laser radar scuba sonar lidar jpeg mpeg gif ascii json yaml toml ram rom sim pin
    zip lan wan dos unix gui captcha ebitda gaap faang potus scotus isis isil swat awol yolo fomo
    imax ikea lego cern peta hipaa nimby wysiwyg cobol fortran oled midi saas asean brics
    hud sku dac lut jira fico"""
)
_INITIALISMS = words(
    """usa usda usaid ucla uss aarp asap aclu adhd espn ieee oecd ncaa naacp ymca ywca nypd lapd
    fdic iaea isbn rsvp ascap unhcr wnba aapl aspca usps usaf usmc ussr eeoc afaik imho iirc ioc
    api cia ceo cio coo eu uk un ai ui ux os ios id ip pr pa er gi eta epa doj dod ira
    irs iou ipo roi seo sos sec suv ufo ups url usb vip faq diy dui fyi aka atm tbd tba
    gpu ssd aws sdk cli irl afk ftw omw nvm icymi fwiw ttyl eod eow ooo"""
)
_ALSO_WORDS = words("coo un id pa er eta ira sec ups os")
_INTERJECTION = r"h+m+|m+h?m+|sh+|ps+t+|pf+t*|br{2,}|gr{2,}|tsk|z{3,}|nth|ss+hh+|sss+h"
_ONSET = r"(?:[bcfgp][lr]?|[dt]r?|[cpstw]h|[cpst]hr|s[cklmnptw]|s[cpt]r|spl|sch|[dt]w|kn|wr|[h-z])"
_CODA = (
    r"(?:[lr]?[bdfgkmnpt]|n[cdgkt]|m[bp]|s[kpt]|[cfpx]t|[crnt]?ch|[gpst]h|ck|ll|ff|tt|rl"
    r"|[chlrsvwxz])"
)
_SAYABLE = (
    rf"{_ONSET}?[aeiouy]{{1,2}}(?:(?>{_CODA}?s?{_ONSET}?(?=[aeiouy]))[aeiouy]{{1,2}})*{_CODA}?s?"
)


def spelled(letters: str) -> str:
    return grouped(letters.upper())


@lru_cache(maxsize=4096)
def read_capitals(letters: str, is_shouted: bool = False) -> str:
    """A word in capitals. Among other such words (`is_shouted`), it is more likely a word."""
    word = letters.lower()
    if word in ACRONYMS or word in SHORT_WORDS:
        return word if len(word) > 1 else letters.upper()
    if word in _INITIALISMS or is_initialism(word):
        return spelled(word)
    if not has_vowel(word):
        return word if len(word) > 2 and is_interjection(word) else spelled(word)
    if len(word) <= 3:
        return word if is_shouted and len(word) == 3 and is_known(word) else spelled(word)
    is_word = is_known(word) or len(word) > 7 or re.fullmatch(_SAYABLE, word)
    return word if is_word else spelled(word)


@lru_cache(maxsize=4096)
def read_fragment(letters: str) -> str:
    """Letters in an address, a file name or a code, where case tells little."""
    word = letters.lower()
    if len(word) == 1 or not has_vowel(word):
        return spelled(word)
    if re.fullmatch("[B-DF-HJ-NP-TV-Z][aeiouy]", letters) or letters in ("Sec", "Co"):
        return word
    is_long_word = len(word) > 3 and not re.search("^[^aeiouy]{3}|[^aeiouy]{4}", word)
    if is_long_word and not (letters.isupper() or is_spelled_in_lower_case(word)):
        return word
    if letters.isupper() or len(word) == 2 or word in _INITIALISMS or not is_known(word):
        is_ending = word in ("com", "org", "gov") or letters == "co"
        return word if is_ending else read_capitals(word, True)
    return word


def read_ticker(letters: str) -> str:
    """A share's symbol is spelled, unless it is a long word."""
    word = letters.lower()
    return word if len(word) > 3 and look_up(word) and is_known(word) else spelled(word)


def read_mixed(letters: str) -> str | None:
    """A short name that is mostly capitals, such as "IoT" or "LoRA"; None for any other."""
    word = letters.lower()
    if word in ACRONYMS or not re.fullmatch(r"(?=.{3,4}$)[A-Z]+[a-z][A-Z]+", letters):
        return None
    return word if len(word) == 4 and re.fullmatch(_SAYABLE, word) else spelled(word)


def is_spelled_in_lower_case(word: str) -> bool:
    """Whether a word such as "html" is letters though it has no capitals."""
    if not has_vowel(word):
        return not is_interjection(word) and not (len(word) > 3 and is_known(word))
    if word in _INITIALISMS:
        return word not in _ALSO_WORDS
    return len(word) > 2 and is_initialism(word)


def has_vowel(word: str) -> bool:
    return any(letter in "aeiouy" for letter in word)


def is_interjection(word: str) -> bool:
    return re.fullmatch(_INTERJECTION, word) is not None
