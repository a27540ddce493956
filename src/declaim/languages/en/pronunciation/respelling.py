"""Respelling, in which a user writes a sound as English syllables: her-MY-oh-nee."""

import re

from declaim.core.arpabet import VOWELS
from declaim.languages.en.pronunciation.dictionary import is_initialism, look_up
from declaim.languages.en.pronunciation.phones import Phones, is_vowel, spelled
from declaim.languages.en.pronunciation.words import pronounce_word
from declaim.languages.notation import parse_arpabet

# Patterns within one syllable, tried in order.
_KEY_TEXT = (
    "eye=AY,igh=AY,air=EH R,are$=EH R,eer=IH R,ear=IH R,oor=UH R,ore$=AO R,ire$=AY ER,"
    "arr=AE R,err=EH R,irr=IH R,ar=AA R,or=AO R,[eiu]r=ER,"
    "ah|aa=AA,a[wu]=AO,a[yi]|ey|ei=EY,e[ea]=IY,eh=EH,ew=Y UW,ih=IH,[iy]e$|uy=AY,o[hae]=OW,"
    "ooh?|ue$=UW,o[wu]=AW,o[yi]=OY,uh=AH,uu=UH,"
    "a(?=[^aeiou]e$)=EY,e(?=[^aeiou]e$)=IY,[iy](?=[^aeiou]e$)=AY,o(?=[^aeiou]e$)=OW,"
    "u(?=[^aeiou]e$)=UW,(?<=[aeiouy][^aeiou])e$=,y(?=[aeiou])=Y,"
    "a$=AH,o$=OW,u$=UW,a=AE,e=EH,i=IH,o=AA,u=AH,y=AY,"
    "t?ch=CH,sh=SH,zh=ZH,th=TH,dh=DH,ph=F,wh=W,gh=G,kh|ck=K,ng=NG,n(?=k)=NG,qu=K W,"
    "c(?=[eiy])=S,[cq]=K,x=K S,h=HH,j=JH"
)
_KEY = [row.rpartition("=")[::2] for row in _KEY_TEXT.split(",")]
# The dictionary has names such as "shih" and "gee" that a respelling does not mean.
_KEY_SPELLING = "^g[eiy]|[aeiou]h|eer|a$"
_KEY_PATTERN = "|".join(f"({spelling})" for spelling, _ in _KEY) + "|[a-z]"


def parse_respelling(text: str) -> list[Phones] | None:
    """The phones of each word, or None unless some word is cut into syllables by hyphens."""
    words = text.split()
    if not all(re.fullmatch(r"[A-Za-z]+(?:-[A-Za-z]+)*", word) for word in words):
        return None
    if not any("-" in word and re.search("[A-Za-z]{2}", word) for word in words):
        return None
    return [_respelled(word.split("-")) for word in words]


def _respelled(syllables: list[str]) -> Phones:
    """The syllable in capitals is stressed, or the first if none is."""
    stressed = next((at for at, syllable in enumerate(syllables) if syllable.isupper()), 0)
    phones: list[str] = []
    for at, syllable in enumerate(syllables):
        sounds = _syllable(syllable, alone=len(syllables) == 1)
        if at != stressed:
            weak = "2" if syllable.isupper() or sum(map(is_vowel, sounds)) > 1 else "0"
            sounds = tuple(sound.replace("1", weak) for sound in sounds)
        phones += sounds
    return tuple(phones)


def _syllable(syllable: str, alone: bool) -> Phones:
    """A real word keeps its sound, since people respell with them: "high", "cue", "low"."""
    word = syllable.lower()
    if len(word) == 1 and syllable.isupper():
        return spelled(word)
    known = look_up(word) if (alone or len(word) > 2) and not is_initialism(word) else None
    if known and "1" in "".join(known) and not re.search(_KEY_SPELLING, word):
        return known
    sounds: list[str] = []
    for match in re.finditer(_KEY_PATTERN, re.sub(r"([^aeiour])\1", r"\1", word)):
        sounds += _KEY[match.lastindex - 1][1].split() if match.lastindex else [match[0].upper()]
    if sum(sound in VOWELS for sound in sounds) > 1 and sounds[-1] != "ER":
        return pronounce_word(word).phones
    return parse_arpabet(f"/{' '.join(sounds)}/") or ()
