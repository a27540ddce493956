"""Where English may be broken without punctuation: by a voice, and in a subtitle."""

from declaim.languages.en.vocabulary import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    words,
)

_SUBJECTS = words("i you he she it we they there then nobody everybody everyone someone")
_RELATIVES = words("which who whom whose that")
_LINKS = CONJUNCTIONS | _RELATIVES | words("since than")
_BEFORE_NOUNS = (DETERMINERS - words("this that her")) | words(
    "no very mr. mrs. ms. dr. st. prof. gen. sen. rev. no."
)
_PREPOSITIONS = PREPOSITIONS - words("up out off like past")
CLAUSE_OPENERS = CONJUNCTIONS | _RELATIVES | _SUBJECTS


def break_cost(word: str, following: str) -> float:
    starts_clause = following in _SUBJECTS or following in CONJUNCTIONS
    if word in ("and", "or", "nor", "as", "so"):
        if starts_clause:
            return 5
        return 6.2 if following in FUNCTION_WORDS else 7.5
    if word in CONJUNCTIONS:
        return 5
    if word in _RELATIVES:
        return 6 if word != "that" or starts_clause or following in FUNCTION_WORDS else 7.5
    if word in PREPOSITIONS:
        return {"of": 9.5, "up": 11, "out": 11, "off": 11, "than": 8, "to": 7.8}.get(word, 7.2)
    if word in AUXILIARIES:
        return 7.8
    return 9.8 if word in DETERMINERS or word in _SUBJECTS else 11


def line_break_cost(last: str, following: str) -> float | None:
    if last in _BEFORE_NOUNS:
        return 8
    if last in _LINKS or last in _PREPOSITIONS:
        return 6
    if following in _LINKS:
        return 2.5
    return 3.5 if following in _PREPOSITIONS and following != "of" else None
