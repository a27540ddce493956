"""American English, as a `Language`. Inside this folder, sounds are written in ARPAbet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import ascii_lowercase

from declaim.core.arpabet import from_arpabet
from declaim.core.phonemes import Phonemes
from declaim.core.script import Hint, Mark, Reading, Word
from declaim.languages import document_words
from declaim.languages.en import breaks, hints, scanner
from declaim.languages.en.pronunciation.dictionary import is_initialism, look_up
from declaim.languages.en.pronunciation.phones import spelled, without_stress
from declaim.languages.en.pronunciation.respelling import parse_respelling
from declaim.languages.en.pronunciation.sentence import pronounce
from declaim.languages.en.pronunciation.words import is_known
from declaim.languages.en.questions import mark_questions
from declaim.languages.en.rules.maths import CHARACTER_FORMS
from declaim.languages.en.vocabulary import FUNCTION_WORDS, SENTENCE_OPENERS, SPEECH_VERBS, words
from declaim.languages.items import Item
from declaim.languages.language import Language

_PREFIXES = words("re de un in im dis mis pre pro con com ex en em be sub inter per for to a an")
_ELISION = re.compile(r"['‘](?i:tis|twas|twere|twill|em|cause|til|bout|n|neath|tween)\b")
_SPEECH_TAG = re.compile(
    r"(?:I|(?:[A-Z]\w*\.? ){0,2}[A-Z]\w+) (?:\w+ly )?([a-z]+)(?![a-z]|,? [\"“'‘])"
)
_NO_NAMES = SENTENCE_OPENERS - {"i"}
_POSSESSIVE = re.compile(r"['’]s(?![A-Za-z])")
_TITLE = re.compile(r"(?i:mrs?|ms|dr|prof|st|mt|[a-z])")
_LETTER_NAMES = (
    "ay,bee,see,dee,ee,eff,jee,aitch,eye,jay,kay,ell,em,en,oh,pee,cue,are,ess,tee,you,vee,"
    "double you,ex,why,zee"
)
_NAMES = dict(zip(ascii_lowercase, _LETTER_NAMES.split(","), strict=True))


class English(Language):
    sample = "Once the lamps were lit, she opened the book, and the whole room fell quiet."
    code = "en-US"
    keeps_accents = False
    thousands_separator = ","
    character_forms = CHARACTER_FORMS
    clause_openers = breaks.CLAUSE_OPENERS
    proclitics = (FUNCTION_WORDS - words("it me him us them you there")) | words("not very no")
    address_breaks = dict.fromkeys(words("backslash dot underscore question"), 7) | {"slash": 6}
    sentence_openers = SENTENCE_OPENERS
    capitalised_pronouns = words("i")

    def scan(self, text: str, start: int, end: int, in_heading: bool = False) -> Iterator[Item]:
        return scanner.scan(text, start, end, in_heading)

    def read_as(self, reading: Reading, written: str, start: int, end: int) -> list[Item]:
        return scanner.spoken_items(hints.said_as(reading, written), start, end)

    def pronounce(self, words: Sequence[Item]) -> None:
        mark_questions(words)
        # Words of another language are taken for a noun, so "a" and "the" keep their weak forms.
        pronounce([*words, Item("name", 0, 0)] if words[-1].mark is Mark.NONE else words)

    def break_cost(self, word: str, following: str) -> float:
        return breaks.break_cost(word, following)

    def line_break_cost(self, last: str, following: str) -> float | None:
        return breaks.line_break_cost(last, following)

    def is_word(self, word: str) -> bool:
        return is_known(word)

    def is_split_word(self, left: str, right: str) -> bool:
        if not (left + right).isascii():
            return False
        if look_up(left + right):
            return True
        if left in _PREFIXES or len(right) <= 3:
            return is_known(left + right) or not is_known(right)
        return not (is_known(left) and is_known(right)) or right in ("ness", "less", "ment", "able")

    def is_speech_tag(self, text: str, start: int) -> bool:
        match = _SPEECH_TAG.match(text, start, start + 80)
        if not match or match[0].split()[0].lower() in _NO_NAMES:
            return False
        # A verb with other senses, such as "began", makes a tag only if nothing follows it.
        is_last = text.startswith((".", ",", ";"), match.end())
        return match[1] in SPEECH_VERBS or (
            is_last and match[1] in document_words.words("speech_verbs")
        )

    def has_apostrophe_before(self, text: str, start: int) -> bool:
        return bool(_ELISION.match(text, start))

    def may_end_in_apostrophe(self, word: str) -> bool:
        return word.endswith(("s", "in")) or word in ("o", "an", "and", "ol")

    def is_dictionary_word(self, word: str) -> bool:
        return bool(look_up(word)) and not is_initialism(word)

    def respelled(self, said: str) -> list[Phonemes] | None:
        return list(map(from_arpabet, parse_respelling(said) or ())) or None

    def stems(self, word: str) -> Sequence[tuple[str, str]]:
        return hints.stems(word)

    def with_affix(self, hint: Hint, affix: str) -> Hint:
        is_alias = hint.reading is Reading.ALIAS
        if affix in ("s", "es"):
            takes_plain_s = is_alias and re.search("[a-z]{2}$(?<![sxzhy])", hint.value)
            affix = "s" if takes_plain_s else "'s"
        if is_alias:
            return replace(hint, value=hint.value + affix)
        phonemes = hints.with_contraction(tuple(hint.value.split()), affix)
        return replace(hint, value=" ".join(phonemes))

    def take_ending(self, word: Item, text: str, limit: int) -> int:
        if _POSSESSIVE.match(text, word.end, limit):
            word.word += "'s"
            word.phonemes = word.phonemes and hints.with_contraction(word.phonemes, "'s")
            return word.end + 2
        has_dot = text.startswith(".", word.end, limit)
        return word.end + bool(has_dot and _TITLE.fullmatch(text, word.start, word.end))

    def in_letters(self, word: Word) -> str:
        """A spelled letter becomes its name."""
        letter = word.word.removesuffix("'s")
        if letter in _NAMES and without_stress(word.phones) == without_stress(spelled(word.word)):
            return word.word if word.word == "i" else _NAMES[letter] + word.word[1:]
        return word.word
