"""What lies between words: marks, quotations and the ends of sentences.

Each decision depends only on its own sentence, so that an edit changes no other phrase.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from declaim.core.script import Mark
from declaim.languages.items import EMOJI, Item
from declaim.languages.registry import load_language
from declaim.languages.unreadable import BULLETS

_MARKS = (
    (re.compile(r"\?"), Mark.QUESTION),
    (re.compile(r"!"), Mark.EXCLAMATION),
    (re.compile(r"…|\. ?\."), Mark.ELLIPSIS),
    (re.compile(r"\.(?![\"”'’)]*[,;:])"), Mark.STOP),
    (re.compile(r"—|--|[ \"”'’][-–]|–[ \"”]|-[\"”]"), Mark.DASH),
    (re.compile(r"[;:]"), Mark.COLON),
    (re.compile(rf"[,()\[\]{{}}|·{BULLETS}]| / "), Mark.COMMA),
)
_OPENING = re.compile(r"""[“«‹‘]|(?<=[\s(\[])["'](?=\S*\Z)|(?<=[-—:])["'](?=["'_*]*\Z)""")
_CLOSING_DOUBLE = re.compile(r"""[”»›]|(?<![\s(\[])"(?=.)""", re.DOTALL)
_CLOSING_SINGLE = re.compile(r"""(?<![\s(\[])['’](?=.)""", re.DOTALL)
_LEAD = re.compile(r"""\s(?=\S*\Z)|(?=[“«‹‘(\[¿¡])|\n""")
_DASH_DIALOGUE = re.compile(r"[—–]|-[^\s\d-]")
_FINAL = (Mark.STOP, Mark.QUESTION, Mark.EXCLAMATION)


class _Gap(NamedTuple):
    """The punctuation between two words."""

    mark: Mark
    closes: bool
    """Whether a quotation ends here."""
    may_close: bool
    """A lone apostrophe ends a quotation, or a word such as "boys'"."""
    opens: str
    """The quotation marks that open here."""
    trail: int
    """How many of its characters belong to the word before."""
    lead: int
    """How many belong to the word after."""


def punctuate(text: str, items: Iterable[Item]) -> Iterator[Item]:
    """Give each item the punctuation around it, and flag the last of each sentence."""
    previous: Item | None = None
    length, in_single_quotes = 0, False
    for item in items:
        between = text[previous.end : item.start] if previous else " " + text[: item.start]
        if between not in ("", " ") or (previous and previous.unspoken):
            gap = _analyse(between)
            item.lead = gap.lead if previous else len(between.lstrip())
            if previous:
                is_closed = _close(previous, gap, in_single_quotes)
                _mark(previous, gap, between, text, item, length)
                in_single_quotes &= not (is_closed or previous.ends_sentence)
                length *= not previous.ends_sentence
            if gap.opens and not (
                len(gap.opens) == 1
                and load_language(item.language).has_apostrophe_before(text, max(item.start - 1, 0))
            ):
                item.opens_quote = True
                in_single_quotes = in_single_quotes or gap.opens[-1] in "'‘"
        if previous:
            yield previous
        previous = item
        length += 1
    if previous:
        _finish(previous, text[previous.end :].rstrip(), in_single_quotes)
        yield previous


@lru_cache(maxsize=1024)
def _analyse(between: str) -> _Gap:
    # Only the ends of a long run of punctuation bear on the words beside it.
    ends = between if len(between) <= 40 else between[:20] + between[-20:]
    own, _, _ = ends.partition("\n")
    mark = next((mark for pattern, mark in _MARKS if pattern.search(own)), Mark.NONE)
    single = _CLOSING_SINGLE.search(own + " " * ("\n" in ends))
    closes = bool(_CLOSING_DOUBLE.search(ends) or (single and single.start() > 0))
    lead = _LEAD.search(ends)
    lead_length = len(ends[lead.start() :].lstrip()) if lead else 0
    if len(ends) < len(between):
        lead_length = min(lead_length, 20)
    trail = len(between[: len(between) - lead_length].rstrip())
    return _Gap(mark, closes, bool(single), "".join(_OPENING.findall(ends)), trail, lead_length)


def _close(item: Item, gap: _Gap, in_single_quotes: bool) -> bool:
    may_be_part_of_word = load_language(item.language).may_end_in_apostrophe(item.word)
    closes = gap.closes or (gap.may_close and (in_single_quotes or not may_be_part_of_word))
    item.closes_quote |= closes
    item.trail = gap.trail
    return closes


def _mark(item: Item, gap: _Gap, between: str, text: str, following: Item, length: int) -> None:
    mark, next_character = gap.mark, text[following.start : following.start + 1]
    language = load_language(following.language)
    goes_on = next_character.islower()
    if following.pause is not None:  # The word after a pause shows whether a sentence begins.
        next_character = text[following.start : following.start + 8].lstrip(" \"'“‘«([")[:1]
    is_enclosed = item.closes_quote or ")" in between
    if "\n" in between:
        item.ends_sentence = True
        mark = _final_mark(mark, between.partition("\n")[0])
    elif mark is Mark.STOP:
        if goes_on and (between == "." or is_enclosed or _may_be_abbreviation(item)):
            mark = Mark.COMMA if is_enclosed else Mark.NONE
        item.ends_sentence = mark is Mark.STOP
    elif mark in _FINAL:
        is_interjection = mark is Mark.EXCLAMATION and length <= 3
        has_speech_tag = (
            item.closes_quote and not gap.opens and language.is_speech_tag(text, following.start)
        )
        is_listed = between.rstrip()[-1] in ",;"
        # A dash may open the speech tag ("¿Qué? —dijo") or only the paragraph ("– Où ? dit-il").
        is_dashed = between.endswith((" —", " –")) or bool(_DASH_DIALOGUE.match(text))
        goes_on &= is_enclosed or is_interjection or is_dashed
        item.ends_sentence = not (has_speech_tag or is_listed or goes_on)
    elif item.closes_quote and gap.opens and mark is not Mark.COMMA:
        item.ends_sentence = next_character.isupper() and mark is not Mark.NONE
    elif mark is Mark.ELLIPSIS or (mark is Mark.DASH and item.closes_quote):
        is_pronoun = following.word.partition("'")[0] in language.capitalised_pronouns
        item.ends_sentence = next_character.isupper() and not is_pronoun
    elif mark is Mark.NONE and item.unspoken is EMOJI:
        openers = language.sentence_openers - language.capitalised_pronouns
        item.ends_sentence = next_character.isupper() and following.word in openers
        mark = Mark.STOP if item.ends_sentence else mark
    if mark is not Mark.NONE:
        item.mark = mark


def _may_be_abbreviation(item: Item) -> bool:
    is_short = item.is_verbatim and len(item.word) < 7
    return is_short and not load_language(item.language).is_word(item.word)


def _finish(item: Item, rest: str, in_single_quotes: bool) -> None:
    gap = _analyse(rest + " ")
    _close(item, gap, in_single_quotes)
    item.mark = _final_mark(gap.mark, rest)
    item.trail = len(rest)
    item.ends_sentence = True


def _final_mark(mark: Mark, rest: str) -> Mark:
    """A line that stops without punctuation, or on a bracket, still ends like a sentence."""
    return Mark.STOP if mark is Mark.NONE or (mark is Mark.COMMA and "," not in rest) else mark
