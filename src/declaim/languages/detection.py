"""Which language a text is in. Only clear evidence counts: names and nonsense are in none.

The identifier takes most of a second to load, so it is asked only where the words give a reason.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from declaim.core.script import Passage, Span, primary_language
from declaim.languages.en.pronunciation.dictionary import look_up
from declaim.languages.en.vocabulary import FUNCTION_WORDS
from declaim.languages.generic.table import load_table, tabled_languages

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

ENGLISH = "en"
SAMPLE_LENGTH = 8000
"""No more characters of a text than this are looked at."""
_LONG_TEXT = 400
_NO_LANGUAGE = "zxx"
_LATIN = "la"
"""Mostly it is "Lorem ipsum" or a motto, which any narrator reads in their own accent."""
_FEWEST_WORDS = 4
_FEWEST_WORDS_OF_ANOTHER = 12
"""For a language with no table, or as many letters of another script."""
_WORD = re.compile(r"[^\W\d_]+")
_PART_OF_A_NAME = re.compile(
    r"\b(?:(?i:d[aeiou]s?|del|della|[ae]l|l[aeo]s?|von|y) ){1,2}(?=[A-ZÀ-Þ])"
)
_OTHER_SCRIPT = r"[^\W\d_a-zA-Zª-ɏḀ-ỿ]"
_SENTENCE_OR_QUOTATION = re.compile(r"\w(?:[^.!?…:\"“”«»„()—'’‘]|(?<=\w)['’])*+")
_THREE_LETTER_CODES = dict(
    pair.split(":") for pair in "eng:en spa:es fra:fr fre:fr ita:it por:pt deu:de ger:de".split()
)


def supported_languages() -> list[str]:
    """Those that Declaim has rules for."""
    return list(_function_words())


def language_of_tag(tag: str) -> str | None:
    """The code that a document's tag starts with, or None if it names no known language."""
    code = primary_language(tag)
    code = _THREE_LETTER_CODES.get(code, code)
    is_known = code in _function_words() or (len(code) == 2 and code in _identifier().labels)
    return code if is_known else None


def identify(text: str) -> str | None:
    """A code with no region, such as "en" or "nl"; None in doubt."""
    text = unicodedata.normalize("NFKC", text[:SAMPLE_LENGTH])
    words = _WORD.findall(text)
    if len(words) < 3 and not _is_prose(text, words):  # Too few, so nothing is loaded.
        return None
    small_words = _small_words(text)
    seems_english = sum(look_up(word.lower()) is not None for word in words) >= 0.8 * len(words)
    signs = {code: len(small_words & listed) for code, listed in _function_words().items()}
    if seems_english and signs[ENGLISH] >= max(signs.values()):
        return ENGLISH if len(words) >= _FEWEST_WORDS and signs[ENGLISH] > 1 else None
    is_prose = not seems_english and _is_prose(text, words)
    # A menu's "chili con carne" has small words of another language too.
    fewest_signs = 3 if seems_english else 2 if text.isascii() else 1
    if not is_prose and max(signs.values()) < fewest_signs:
        return None
    code, confidence = _likeliest(text)
    if code in signs:
        is_clear = signs[code] >= fewest_signs and (code == ENGLISH or signs[code] > signs[ENGLISH])
        return code if is_clear and confidence > (0.5 if signs[code] > 1 else 0.8) else None
    # Close relatives, such as Croatian and Bosnian, share the confidence however long the text is.
    is_clear = is_prose and (confidence > 0.8 or len(text) > _LONG_TEXT)
    return code if is_clear and code not in (_NO_LANGUAGE, _LATIN) else None


def passages_in_other_languages(text: str, span: Span, main: str) -> Iterator[Passage]:
    """A paragraph, or its sentences and quotations, where plainly not in the language `main`."""
    sample = text[span[0] : min(span[1], span[0] + SAMPLE_LENGTH)]
    words = _WORD.findall(sample.lower())
    has_signs = len(words) >= 3 and len(_small_words_of_others(main).intersection(words)) >= 2
    if not has_signs and len(sample) < SAMPLE_LENGTH:  # Most paragraphs need no closer look.
        return
    if whole := _other_language(sample, main):
        yield Passage(span, language=whole)
    for piece in _SENTENCE_OR_QUOTATION.finditer(text, *span):
        if own := _other_language(piece[0][:SAMPLE_LENGTH], whole or main):
            yield Passage(piece.span(), language=own)


def _other_language(text: str, expected: str) -> str | None:
    """A supported language whose small words far outnumber those of the one expected."""
    if len(text.split()) < _FEWEST_WORDS:
        return None
    found, lists = _small_words(text), _function_words()
    own = found & lists.get(expected, frozenset())
    rivals = [
        code
        for code, listed in lists.items()
        if len((found & listed) - own) >= max(2, 3 * len(own - listed))
    ]
    code = identify(text) if rivals else None
    return code if code in rivals else None


def _likeliest(text: str) -> tuple[str, float]:
    """A code and its probability. Dialects, whose codes have three letters, are passed over."""
    ranked = [
        each for each in _identifier().rank(text) if len(each[0]) == 2 or each[0] == _NO_LANGUAGE
    ]
    return ranked[0][0], ranked[0][1] / sum(probability for _, probability in ranked)


def _is_prose(text: str, words: list[str]) -> bool:
    """Whether there is enough running text to judge with no list of its language's words."""
    letters = len(re.findall(_OTHER_SCRIPT, text))
    if letters > max(_FEWEST_WORDS_OF_ANOTHER, 0.6 * sum(map(len, words))):
        return True
    plain = [word for word in words if word.islower()]
    short = sum(len(word) <= 3 for word in plain)
    return len(set(plain)) >= _FEWEST_WORDS_OF_ANOTHER and short > 0.1 * len(plain)


def _small_words(text: str) -> set[str]:
    return set(_WORD.findall(_PART_OF_A_NAME.sub("", text).lower()))


@cache
def _function_words() -> dict[str, frozenset[str]]:
    tabled = {code: load_table(code).function_words for code in tabled_languages()}
    return {ENGLISH: frozenset(FUNCTION_WORDS), **tabled}


@cache
def _small_words_of_others(code: str) -> frozenset[str]:
    lists = _function_words()
    return frozenset().union(*lists.values()) - lists.get(code, frozenset())


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
