"""Cleaned text to items: plain words directly, and everything else through the rules."""

import re
from collections.abc import Iterator
from functools import lru_cache

from declaim.core.arpabet import from_arpabet
from declaim.core.script import Mark
from declaim.languages.en.pronunciation.phones import phone_table
from declaim.languages.en.pronunciation.words import false_start
from declaim.languages.en.rules import TRIGGERS, read_at
from declaim.languages.en.rules.rule import Found, Said
from declaim.languages.en.rules.spelling import is_plain
from declaim.languages.items import Item, Unspoken
from declaim.languages.unreadable import unreadable_at

# Punctuation at which no rule starts, then a word that nothing is joined to.
_NEXT = re.compile(
    r"""(?:[ ,"“”)?]|[.;!](?=["”]| (?![.])|$)(?<! ;))*+"""
    r"""(?P<plain>[A-Za-z][a-z]*+(?:['’][a-z]++)?(?![\w@&'’/\\²³⁺⁻₀-₉]"""
    r"""|[-.+:(][\w\\/]|! [a-z]|(?<=\bin)\.[ ,]))?""",
    re.ASCII,
)
_LETTERS = re.compile("[A-Za-z]*")
# "a" before an ordinary word, and "I" after no name: elsewhere they may be a letter or a numeral.
_ARTICLE_OR_PRONOUN = re.compile(
    r"a (?!(?:and|or|is|to|through|was) )[a-z]{2}|(?:(?<![A-Za-z] )"
    + "".join(rf"|(?<=\b[a-z]{{{length}}} )" for length in range(2, 7))
    + ")I [a-z]{2}(?<! of)"
)
_MARKS = {",": Mark.COMMA, "/": Mark.BREATH}
# As words of their own these are said otherwise than as prefixes.
_PREFIXES = phone_table("re R IY1, de D IY1, bi B AY1, un AH1 N")


def scan(
    text: str, start: int, end: int, in_heading: bool = False, is_british: bool = False
) -> Iterator[Item]:
    """The items of `text[start:end]`. Rules may look at the text around it."""
    position = start
    while position < end and (match := _NEXT.match(text, position, end)):
        position = match.end()
        if written := match["plain"]:
            word = _plain_word(written)
            if word and (len(word) > 1 or _ARTICLE_OR_PRONOUN.match(text, position - 1)):
                yield Item(word, position - len(written), position, True)
                continue
            position -= len(written)
        if position == end:
            return
        letters = _LETTERS.match(text, position, position + 12)
        trigger = letters[0].lower() if letters else ""
        if reading := read_at(text, position, end, trigger, in_heading, is_british):
            items = _items_of(*reading)
        else:
            items = [item] if (item := unreadable_at(text, position, end)) else []
        yield from items
        position = max(items[-1].end, position + 1) if items else position + 1


def spoken_items(said: str, start: int, end: int) -> list[Item]:
    """Items for words in the notation of `Said`, all with one span."""
    items = []
    for token in said.split():
        word = token.rstrip(",/.-")
        if any(map(str.isalpha, word)):
            mark = _MARKS.get(token[-1], Mark.NONE)
            sounds = from_arpabet(false_start(word, said.split()[-1])) if token[-1] == "-" else ()
            is_letter = word[0].isupper()
            items.append(Item(word.lower(), start, end, False, is_letter, mark, phonemes=sounds))
    return items


@lru_cache(maxsize=1 << 15)
def _plain_word(written: str) -> str:
    word = written.lower().replace("’", "'")
    if written in ("a", "I"):
        return word
    is_letter = len(word.removesuffix("'s")) == 1
    return "" if is_letter or word in TRIGGERS or not is_plain(word) else word


def _items_of(found: Found, said: Said) -> list[Item]:
    if isinstance(said, Unspoken):
        return [Item("", found.start, found.end, unspoken=said)]
    if isinstance(said, str):
        items = spoken_items(said, found.start, found.end - said.endswith("."))
        if len(items) == 1 and said == found.text.lower():
            items[0].is_verbatim = True
            if said in _PREFIXES and found.precedes("-[A-Za-z]"):
                items[0].phonemes = from_arpabet(_PREFIXES[said])
        return items
    return [item for start, end, piece in said or () for item in spoken_items(piece, start, end)]
