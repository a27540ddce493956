"""The user's own pronunciations: words or phrases, each with a respelling or ARPAbet."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path

from anyascii import anyascii

from declaim.core.script import Hint, Phrase, Reading, Span
from declaim.errors import LexiconError
from declaim.languages.en.pronunciation.derivation import contracted
from declaim.languages.en.pronunciation.dictionary import is_initialism, look_up
from declaim.languages.en.pronunciation.lexicon_file import read_rows
from declaim.languages.en.pronunciation.notation import parse_arpabet, parse_respelling
from declaim.languages.en.pronunciation.phones import Phones, with_s
from declaim.languages.en.pronunciation.words import pronounce_word

MAX_ENTRY_WORDS = 32

_LETTER = r"[^\W_][\u0300-\u036f\u00ad]*"
_TOKEN = re.compile(rf"(?:{_LETTER})+(?:['’](?:{_LETTER})+)*|\S")
_CONTRACTION = re.compile(r"(.+)('(?:s|ll|d|ve|re))")
_IPA = re.compile("[\u0250-\u02bb\u02c8\u02cc\u02d0]")
_LONGEST_ACRONYM = 4

_Key = tuple[str, ...]
"""Words and signs without capitals or accents; those that follow a space start with one."""


@dataclass(frozen=True, slots=True)
class _Entry:
    tokens: tuple[str, ...]
    needs_capitals: bool
    alias: str
    sounds: tuple[Phones, ...]
    """The phones of each word of the pronunciation; empty if there is an alias."""


class Lexicon:
    """Entries that are found in a text by whole words, the longest first."""

    def __init__(self) -> None:
        self._entries: dict[_Key, list[_Entry]] = {}
        self._beginnings: set[_Key] = set()

    def add(self, written: str, said: str) -> None:
        """Have `written` read as `said`: ARPAbet, syllables such as her-MY-oh-nee, or words."""
        tokens = list(_TOKEN.finditer(written))
        if not 0 < len(tokens) <= MAX_ENTRY_WORDS:
            raise LexiconError(f"an entry must have 1 to {MAX_ENTRY_WORDS} words and signs")
        key = tuple(_key_part(tokens, at, 0) for at in range(len(tokens)))
        sounds = _parse_sounds(said)
        spelling = tuple(token[0] for token in tokens)
        entry = _Entry(spelling, _needs_capitals(written, key), "" if sounds else said, sounds)
        rivals = self._entries.setdefault(key, [])
        if any(rival.tokens == spelling and rival != entry for rival in rivals):
            raise LexiconError(f"{written!r} already has another pronunciation; keep only one")
        if entry not in rivals:
            rivals.append(entry)
        self._beginnings.update(key[:length] for length in range(1, len(key)))

    def hints(self, text: str, span: Span) -> list[Hint]:
        """Hints for the entries found in `text` within `span`, in order and not overlapping."""
        tokens = list(_TOKEN.finditer(text, *span))
        hints: list[Hint] = []
        start = 0
        while start < len(tokens):
            if found := self._longest(tokens, start):
                entry, ending = found
                hints += _hints(entry, ending, tokens[start : start + len(entry.tokens)])
            start += len(found[0].tokens) if found else 1
        return hints

    def _longest(self, tokens: Sequence[re.Match[str]], start: int) -> tuple[_Entry, str] | None:
        """The longest entry that starts here, and the ending that the text gives it."""
        found = None
        key: _Key = ()
        for at in range(start, len(tokens)):
            part = _key_part(tokens, at, start)
            for stem, ending in _stems(part):
                if entries := self._entries.get((*key, stem)):
                    entry = _best_case(entries, [token[0] for token in tokens[start : at + 1]])
                    if entry and (ending not in ("s", "es") or _is_plural(part, stem)):
                        found = entry, ending
                        break
            key = (*key, part)
            if key not in self._beginnings:
                break
        return found


def load_lexicon(path: str | PathLike[str]) -> Lexicon:
    """Read a file with one `WORD = PRONUNCIATION` a line."""
    lexicon = Lexicon()
    for number, written, said in read_rows(Path(path)):
        try:
            lexicon.add(written, said)
        except LexiconError as error:
            raise LexiconError(f"{path}, line {number}: {error}") from None
    return lexicon


def format_guessed(phrases: Iterable[Phrase]) -> Iterator[str]:
    """A lexicon line for each word whose sound was guessed, commonest first."""
    counts = Counter(
        _stems(word.word)[-1][0] if "'" in word.word else word.word
        for phrase in phrases
        for word in phrase.words
        if word.guessed
    )
    for word, count in counts.most_common():
        yield f"{word} = {' '.join(pronounce_word(word).phones)}  # {count}"


def _parse_sounds(said: str) -> tuple[Phones, ...]:
    if _IPA.search(said):
        raise LexiconError(f"{said!r} is IPA; use ARPAbet, or a respelling such as her-MY-oh-nee")
    if not re.search("[A-Za-z0-9]", said):
        raise LexiconError(f"{said!r} is no pronunciation; use ARPAbet, or respell it in English")
    if phones := parse_arpabet(said):
        return (phones,)
    return tuple(parse_respelling(said) or ())


@lru_cache(maxsize=1 << 14)
def _fold(token: str) -> str:
    is_text = unicodedata.category(token[0])[0] in "LNP"
    return (anyascii(token).lower() if is_text else "") or token


def _key_part(tokens: Sequence[re.Match[str]], at: int, start: int) -> str:
    is_spaced = at > start and tokens[at].start() > tokens[at - 1].end()
    return " " * is_spaced + _fold(tokens[at][0])


def _needs_capitals(written: str, key: _Key) -> bool:
    """Whether the entry would otherwise catch an ordinary word, as "US" and "Nice" would."""
    if written == written.lower() or (written.isupper() and len(written) > _LONGEST_ACRONYM):
        return False
    words = [part.strip() for part in key if part[-1].isalnum()]
    return all(look_up(word) and not is_initialism(word) for word in words)


def _best_case(entries: list[_Entry], tokens: list[str]) -> _Entry | None:
    """Of entries that differ only in capitals and accents, the nearest to the text."""

    def pairs(entry: _Entry) -> Iterator[tuple[str, str]]:
        for ours, theirs in zip(entry.tokens, tokens, strict=True):
            yield from zip(ours, theirs, strict=False)

    fitting = (
        entry
        for entry in entries
        if not entry.needs_capitals or not any(a.isupper() and b.islower() for a, b in pairs(entry))
    )
    return max(fitting, key=lambda entry: sum(a == b for a, b in pairs(entry)), default=None)


def _stems(word: str) -> list[tuple[str, str]]:
    """The word as it is, then without each ending that it may have."""
    if contraction := _CONTRACTION.fullmatch(word):
        return [(word, ""), (contraction[1], contraction[2])]
    stems = [(word, "")]
    if word.endswith("s") and len(word.strip()) > 2 and "'" not in word:
        stems.append((word[:-1], "s"))
        if word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
            stems.append((word[:-2], "es"))
    return stems


def _is_plural(word: str, stem: str) -> bool:
    """False where the dictionary shows another word: "his" is not the plural of "hi"."""
    plural, singular = look_up(word.strip()), look_up(stem.strip())
    if plural is None or singular is None:
        return plural is None
    expected = with_s(singular)
    return len(plural) == len(expected) and _stressed(plural) == _stressed(expected)


def _stressed(phones: Phones) -> list[str]:
    return [phone for phone in phones if phone.endswith("1")]


def _hints(entry: _Entry, ending: str, tokens: Sequence[re.Match[str]]) -> list[Hint]:
    start, end = tokens[0].start(), tokens[-1].end()
    if ending in ("s", "es"):
        takes_plain_s = re.search("[a-z]{2}$(?<![sxzhy])", entry.alias)
        ending = "s" if takes_plain_s else "'s"
    if entry.alias:
        return [Hint((start, end), Reading.ALIAS, entry.alias + ending)]
    *sounds, last = entry.sounds
    sounds.append(contracted(ending, lambda _: last) or last)
    spans = [word.span() for word in re.compile(r"\S+").finditer(tokens[0].string, start, end)]
    if len(spans) != len(sounds):
        spans, sounds = [(start, end)], [sum(sounds, ())]
    pairs = zip(spans, sounds, strict=True)
    return [Hint(span, Reading.PHONES, " ".join(phones)) for span, phones in pairs]


def as_lexicon(given: Lexicon | str | PathLike[str] | None) -> Lexicon | None:
    return given if given is None or isinstance(given, Lexicon) else load_lexicon(Path(given))
