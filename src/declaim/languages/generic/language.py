"""A language that espeak-ng pronounces, read by the shared rules if it has a table."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import dropwhile
from typing import TYPE_CHECKING

from declaim.core.phonemes import Phonemes
from declaim.core.script import Hint, Mark, Reading
from declaim.errors import UsageError
from declaim.languages.generic import espeak
from declaim.languages.generic.table import load_table, replaced, tabled_languages
from declaim.languages.items import Item, clauses
from declaim.languages.language import Language
from declaim.languages.notation import nearest_phonemes
from declaim.languages.unreadable import unreadable_at

if TYPE_CHECKING:
    from declaim.languages.generic.rules import Rules

# Many scripts write vowels as combining marks, which `\w` leaves out.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x1100)) if unicodedata.category(c)[0] == "M")
_LETTERS = rf"(?:[^\W\d_ºª²³¹]|[{_MARKS}]){{1,60}}"
_WORD = re.compile(rf"{_LETTERS}(?:['’-]{_LETTERS}){{,4}}")
_ELIDED = re.compile(r"([A-Za-z]{1,6})['’]")
_NUMBER_OR_SIGN = re.compile(r"\d{1,12}(?:[.,]\d{1,6}){,3}|[%&+=@€$£°§]")
_PUNCTUATION = re.compile(r"[ ,;!?¿¡\"“”«»)]*")
_INITIAL = re.compile(r"\.(?:-?[A-ZÀ-Þ]\.| [A-ZÀ-Þ]\.| ?[a-z,]| (?P<name>[A-ZÀ-Þ]\w+))")
_BESIDE_A_CAPITAL = re.compile(
    r"(?:\b[A-Z][ .]|\d)<|[^\W\d] <>(?! [A-ZÀ-Þ])|>(?: [A-Z]\b|\.[A-Z]|-?\d)"
)
# espeak-ng spells those with no vowel by itself.
_TWO_CAPITALS = re.compile("(?!OK)(?=.?[AEIOU])[A-Z]{2}")
_SPELLING = re.compile(r"\b[A-Z] <")
_SHOUTED = re.compile(r"\b[A-ZÀ-Þ]{2,}\W{1,3}<|>\W{1,3}[A-ZÀ-Þ]{2,}\b")
# In a few languages espeak-ng gives these in place of IPA.
_ASCII_SOUNDS = str.maketrans("SZNXAΦ", "ʃʒŋxɑf") | {ord("c"): "tʃ"}
_VOICES = {"no": "nb", "zh": "cmn"}
_NEUTRAL_VOWEL = ("ə",)


class GenericLanguage(Language):
    thousands_separator = " "

    def __init__(self, code: str) -> None:
        self.code, self._has_table = code, code in tabled_languages()
        self._table = table = load_table(code)
        self._voice = table.voice or _VOICES.get(code, code)
        if self._voice not in espeak.voices():
            raise UsageError(f"espeak-ng does not read the language {code!r}; give a code like fr")
        self.sample = table.sample or self.sample
        self.clause_openers = table.listed("clause_opener")
        self.proclitics = table.listed("proclitic")
        self.sentence_openers = table.function_words
        self.character_forms = {"º": "º", "ª": "ª"} | {
            sign: plain for plain, signs in table.quotation_marks.items() for sign in signs
        }
        self._questions, self._spelled = table.listed("question"), table.listed("spelled")
        self._elided = table.listed("elided")
        self._respelled = lru_cache(1 << 15)(lambda word: replaced(word, table.respellings))
        self._phonemes = lru_cache(1 << 15)(self._in_inventory)

    @cached_property
    def _rules(self) -> "Rules | None":
        from declaim.languages.generic.rules import Rules

        return Rules(self.code, self._table) if self._has_table else None

    def scan(self, text: str, start: int, end: int, in_heading: bool = False) -> Iterator[Item]:
        position = start
        while (skipped := _PUNCTUATION.match(text, position, end)) and skipped.end() < end:
            items = self._items_at(text, skipped.end(), end)
            yield from items
            position = max(skipped.end() + 1, items[-1].end if items else 0)

    def _items_at(self, text: str, start: int, limit: int) -> list[Item]:
        if self._rules and (reading := self._rules.read_at(text, start, limit)):
            return _items(reading[0], start, reading[1])
        elided = _ELIDED.match(text, start, limit)
        if elided and self._rules and (reading := self._rules.read_at(text, elided.end(), limit)):
            return _items(f"{elided[1]}'{reading[0]}", start, reading[1])
        if (word := _WORD.match(text, start, limit)) and (letters := self._readable(word[0])):
            return self._word(text, start, start + len(letters))
        if not self._rules and (sign := _NUMBER_OR_SIGN.match(text, start, limit)):
            return [Item(sign[0], start, sign.end(), True)]
        return [item] if (item := unreadable_at(text, start, limit)) else []

    def _readable(self, word: str) -> str:
        """The start of `word` that is in the language's script. Those with tables use Latin."""
        if not self._has_table or word.isascii():
            return word
        return re.split("[^-'’A-Za-zÀ-ɏḀ-ỿ]", word)[0].rstrip("-'’")

    def _word(self, text: str, start: int, end: int) -> list[Item]:
        written = text[start:end].replace("’", "'")
        word = written.lower()
        if not written.isupper():
            return [Item(word, start, end, True)]
        around = f"{text[max(start - 20, 0) : start]}<>{text[end : end + 20]}"
        is_word = word in self.sentence_openers
        if len(word) == 1:
            initial = None if _SPELLING.search(around) else _INITIAL.match(text, end)
            # In "plan B. Then", the dot ends a sentence.
            has_dot = initial and (initial["name"] or "").lower() not in self.sentence_openers
            is_letter = not is_word or (
                bool(has_dot or _BESIDE_A_CAPITAL.search(around)) and not _SHOUTED.search(around)
            )
            return [Item(word, start, end + bool(has_dot), not has_dot, is_letter)]
        is_short = _TWO_CAPITALS.fullmatch(written) and not _SHOUTED.search(around)
        if written in self._spelled or (is_short and not is_word and self._has_table):
            return [Item(x, at, at + 1, True, True) for at, x in enumerate(word, start)]
        return [Item(word, start, end, True)]

    def read_as(self, reading: Reading, written: str, start: int, end: int) -> list[Item]:
        digits = re.sub(r"[\s.,]", "", written)
        if reading in (Reading.CHARACTERS, Reading.DIGITS):
            said = " ".join(written.upper())
        elif not (digits.isdecimal() and len(digits) <= 12):
            return []
        elif reading is Reading.ORDINAL and self._rules:
            said = self._table.say.get("ordinal", "{}").format(self._rules.numbers.number(digits))
        else:
            said = written
        items = list(self.scan(said, 0, len(said)))
        for item in items:
            item.start, item.end, item.is_verbatim = start, end, False
            item.is_letter = len(item.word) == 1 and reading is Reading.CHARACTERS
        return items

    def pronounce(self, words: Sequence[Item]) -> None:
        self._mark_questions(words)
        for clause in clauses(words):
            spellings = [self._respelled(self._spelling(item, clause)) for item in clause]
            for item, ipa in zip(clause, espeak.phonemize(self._voice, spellings), strict=True):
                item.phonemes = item.phonemes or self._phonemes(" ".join(ipa)) or _NEUTRAL_VOWEL

    def _spelling(self, item: Item, clause: Sequence[Item]) -> str:
        """Capitals tell espeak-ng of an acronym, so a shouted clause must lose them."""
        if item.is_letter:
            return item.word.upper()
        if not item.is_verbatim or item.word in self.sentence_openers:
            return item.word
        if item.written.isupper() and sum(other.written.isupper() for other in clause) > 2:
            return item.word
        return item.written if item.written.lower() == item.word else item.word

    def _in_inventory(self, ipa: str) -> Phonemes:
        return nearest_phonemes(replaced(ipa, self._table.sounds).translate(_ASCII_SOUNDS))[0]

    def _mark_questions(self, words: Sequence[Item]) -> None:
        """A question ends low if its main clause starts with a question word."""
        asks: bool | None = None
        for clause in clauses(words):
            lead_ins = (self.proclitics | self._table.listed("lead_in")) - self._questions
            rest = list(dropwhile(lead_ins.__contains__, (item.word for item in clause))) or [""]
            if asks is None or clause[0].opens_quote:
                is_aside = len(clause) == 1 or rest[0] in self.clause_openers
                is_question_word = {rest[0], rest[0].partition("'")[0]} & self._questions
                asks = True if is_question_word else None if is_aside else False
            if asks and clause[-1].mark is Mark.QUESTION:
                clause[-1].mark = Mark.WH_QUESTION
            if clause[-1].mark not in (Mark.COMMA, Mark.NONE):
                asks = None

    def stems(self, word: str) -> Sequence[tuple[str, str]]:
        """A name may follow an elided word, as in "d'Hermione"."""
        elided, apostrophe, stem = word.rpartition("'")
        return [(word, ""), (stem, elided + apostrophe)] if elided and stem else [(word, "")]

    def with_affix(self, hint: Hint, affix: str) -> Hint:
        if hint.reading is Reading.ALIAS:
            return replace(hint, value=affix + hint.value)
        # Alone, the elided word would be spelled, so it is given a vowel to lean on.
        (ipa,) = espeak.phonemize(self._voice, [affix + "a"])
        return replace(hint, value=" ".join((*self._phonemes(" ".join(ipa))[:-1], hint.value)))

    def may_end_in_apostrophe(self, word: str) -> bool:
        return word in self._elided


def _items(said: str, start: int, end: int) -> list[Item]:
    """Items for what a rule says, all with one span."""
    return [
        Item(word.lower(), start, end, False, len(word) == 1 and word.isupper(), Mark(comma))
        for word, comma in re.findall(r"([^\s,]+)(,?)", said)
    ]
