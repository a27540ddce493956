"""Words that the dictionary lacks, put together from words that it has."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from declaim.languages.en.pronunciation.dictionary import is_initialism, look_up
from declaim.languages.en.pronunciation.phones import (
    Phones,
    demoted,
    is_vowel,
    phone_table,
    with_ed,
    with_s,
)

_MOST_STEPS = 3
_LONGEST_WORD = 40
_SHORTEST_STEM = 3
_SHORTEST_PART = 4
_SHORTEST_DIVISIBLE = 6
_DOUBLED_IN_STEMS = ("ll", "ss", "ff", "zz")

_AMERICAN_SPELLINGS = {
    r"(?<=\w{2})our": "or",
    r"(?<=\w{2}[iy])s(?=e|ing|ation|able)": "z",
    r"(?<=\w[tbgv])re(?=s?$)": "er",
    r"(?<=\w[tbgv])red$": "ered",
    r"(?<=\w{2})ence(?=s?$|less)": "ense",
    r"(?<=\w{2}[aeiou])ll(?=ed|ing|er|or|ous|ist|en)": "l",
    r"(?<=\w{2}[aio])l(?=ment|ful)": "ll",
    r"ae(?=[cdmo]\w|sth|val)|oe(?=str|so|de|tal|tus|uv|a$)": "e",
    r"(?<=\w)ould(?=\w)": "old",
    r"(?<=\w{2})mme(?=s?$)": "m",
    r"(?<=\w{2})xion": "ction",
}
_PREFIXES = phone_table(
    "counter K AW2 N T ER0, electro IH0 L EH2 K T R OW0, pseudo S UW2 D OW0, micro M AY2 K R OW0,"
    "macro M AE2 K R OW0, multi M AH2 L T IY0, inter IH2 N T ER0, intra IH2 N T R AH0,"
    "super S UW2 P ER0, hyper HH AY2 P ER0, ultra AH2 L T R AH0, under AH2 N D ER0,"
    "trans T R AE2 N Z, cyber S AY2 B ER0, neuro N UH2 R OW0, hydro HH AY2 D R OW0,"
    "over OW2 V ER0, anti AE2 N T IY0, semi S EH2 M IY0, auto AO2 T OW0, mega M EH2 G AH0,"
    "giga G IH2 G AH0, nano N AE2 N OW0, meta M EH2 T AH0, mini M IH2 N IY0, mono M AA2 N OW0,"
    "poly P AA2 L IY0, tele T EH2 L AH0, post P OW2 S T, fore F AO2 R, non N AA2 N, mis M IH2 S,"
    "dis D IH0 S, out AW2 T, pre P R IY2, sub S AH2 B, mid M IH2 D, bio B AY2 OW0, geo JH IY2 OW0,"
    "eco IY2 K OW0, neo N IY2 OW0, un AH0 N, re R IY0"
)
_SUFFIXES = phone_table(
    "ing IH0 NG, ness N AH0 S, less L AH0 S, ment M AH0 N T, ful F AH0 L, ship SH IH2 P,"
    "hood HH UH2 D, like L AY2 K, wise W AY2 Z, ward W ER0 D, dom D AH0 M, able AH0 B AH0 L,"
    "ably AH0 B L IY0, ish IH0 SH, ism IH2 Z AH0 M, ist IH0 S T, ize AY2 Z, est AH0 S T,"
    "eth AH0 TH, er ER0, man M AH0 N, men M AH0 N"
)
_CONTRACTIONS = phone_table("'ll AH0 L, 'd AH0 D, 've AH0 V, 're ER0, n't AH0 N T, 'st S T")
# The dictionary's other three-letter entries are mostly names and scraps that only look like parts.
_SHORT_PARTS = frozenset(
    """air ant app arm art ash bag bar bat bed bee bot box boy bug bus cab cap car cat cow cup
    cut day dew dog dry ear egg elf end eye fan fly fog fox gas god gun hat hay hen hip hog hot hub
    hut ice ink jaw jet job key kit lab lap law leg lid lip log low map mat mid mix mud net new nut
    oak off oil old out owl pad pan pay pen pet pie pig pin pit pod pot rag rat raw red rib rod row
    run saw sea set sky spy sun tag tap tax tea tin tip toe top toy tub war wax way
    web wet""".split()
)


def derive(word: str) -> Phones | None:
    """The phones of a word that is in the dictionary or is made of words that are."""
    if len(word) > _LONGEST_WORD:
        return None
    # Fewer steps first: the simplest account of a word is the likeliest.
    return next(filter(None, (_derive(word, steps) for steps in range(_MOST_STEPS + 1))), None)


@lru_cache(maxsize=1 << 12)
def is_plain_form(word: str) -> bool:
    """Whether a word is in the dictionary, but for a plural, a possessive or British spelling."""
    stem = word.removesuffix("s").rstrip("'")
    return bool(look_up(word)) or any(map(look_up, (stem, *_american(word), *_american(stem))))


def contracted(word: str, pronounce: Callable[[str], Phones | None]) -> Phones | None:
    """The phones of a possessive or a contraction, given a way to pronounce its first part."""
    if word.endswith("'s") and (phones := pronounce(word[:-2])):
        return with_s(phones)
    for ending, sounds in _CONTRACTIONS.items():
        if word.endswith(ending) and (phones := pronounce(word.removesuffix(ending))):
            if ending == "'d":
                return with_ed(phones)
            is_elided = is_vowel(phones[-1]) and sounds[0] == "AH0"
            return (*phones, *(sounds[1:] if is_elided else sounds))
    return None


@lru_cache(maxsize=1 << 12)
def _derive(word: str, steps: int) -> Phones | None:
    if (phones := look_up(word)) or steps == 0:
        return phones

    def sound_of(part: str) -> Phones | None:
        is_divisible = len(part) >= _SHORTEST_DIVISIBLE or "'" in word
        return _derive(part, steps - 1 if is_divisible else 0)

    return next(filter(None, _accounts(word, sound_of)), None)


def _accounts(word: str, sound_of: Callable[[str], Phones | None]) -> Iterator[Phones | None]:
    """Each way of making the word in one step, likeliest first."""
    if "'" in word:
        yield contracted(word, sound_of)
        if word.endswith("in'") and (phones := sound_of(word[:-1] + "g")):
            yield (*phones[:-1], "N")
        yield sound_of(word.strip("'"))
        return
    yield from map(sound_of, _american(word))
    for stem, add_ending in _endings(word):
        if len(stem) >= _SHORTEST_STEM and not is_initialism(stem) and (phones := sound_of(stem)):
            yield add_ending(phones)
    for prefix, sounds in _PREFIXES.items():
        rest = word.removeprefix(prefix)
        if rest != word and _is_part(rest, sound_of) and (phones := sound_of(rest)):
            yield (*sounds, *phones)
    for at in range(len(word) - _SHORTEST_STEM, _SHORTEST_STEM - 1, -1):
        first, second = word[:at], word[at:]
        if _is_part(first, look_up) and _is_part(second, look_up):
            yield (*(look_up(first) or ()), *demoted(look_up(second) or ()))


def _american(word: str) -> list[str]:
    spellings = (re.sub(*change, word) for change in _AMERICAN_SPELLINGS.items())
    return [spelling for spelling in spellings if spelling != word]


def _endings(word: str) -> Iterator[tuple[str, Callable[[Phones], Phones]]]:
    """Stems that the word may have, each with what its ending does to the phones."""
    if re.search(r"(?:[sxzoi]|[cs]h)es$", word):
        yield from ((stem, with_s) for stem in (word[:-1], re.sub("i$", "y", word[:-2])))
    elif re.search(r"[^su]s$", word):
        yield word[:-1], with_s
    if word.endswith("ed"):
        yield from ((stem, with_ed) for stem in _stems(word[:-2], "ed"))
    if word.endswith("ly"):
        if word.endswith("ically"):
            yield word[:-4], _with_ly
        yield from ((stem, _with_ly) for stem in (*_stems(word[:-2], "ly"), word[:-1] + "e"))
    for suffix, sounds in _SUFFIXES.items():
        if word.endswith(suffix):
            stems = _stems(word.removesuffix(suffix), suffix)
            yield from ((stem, _adding(sounds)) for stem in stems)


def _stems(base: str, suffix: str) -> tuple[str, ...]:
    """How a stem is spelled alone, given how it is spelled before a suffix."""
    if base.endswith("i"):
        return base[:-1] + "y", base + "e", base
    if suffix[0] not in "aeiouy":
        return (base,)
    if re.search(r"([^aeiou])\1$", base):
        return (base, base[:-1]) if base.endswith(_DOUBLED_IN_STEMS) else (base[:-1], base)
    if re.search(r"(?:^|[^aeiou])[aeiouy][^aeiouwxy]$|[cgsuvz]$(?<!ng)", base):
        return base + "e", base
    return base, base + "e"


def _adding(sounds: Phones) -> Callable[[Phones], Phones]:
    def add(phones: Phones) -> Phones:
        is_doubled = phones[-1] == sounds[0] and not is_vowel(sounds[0])
        return (*phones, *(sounds[1:] if is_doubled else sounds))

    return add


def _with_ly(phones: Phones) -> Phones:
    if phones[-3:] == ("B", "AH0", "L"):
        return (*phones[:-2], "L", "IY0")
    if phones[-1] == "IY0":
        return (*phones[:-1], "AH0", "L", "IY0")
    return _adding(("L", "IY0"))(phones)


def _is_part(word: str, sound_of: Callable[[str], Phones | None]) -> bool:
    """Whether this looks like an ordinary word: unlike most names, those have other forms."""
    if len(word) < _SHORTEST_PART or word.removesuffix("s") in _SHORT_PARTS:
        return word.removesuffix("s") in _SHORT_PARTS
    if not sound_of(word) or is_initialism(word):
        return False
    root = word.removesuffix("e")
    forms = (word + "s", word + "ly", root + "ing", root + "ed", word[:-1] + "ies")
    return len(word) > 5 or any(map(look_up, forms))
