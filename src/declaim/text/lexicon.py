"""The user's own pronunciations: words or phrases, each with IPA, ARPAbet or a respelling."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

from declaim.core.arpabet import from_arpabet
from declaim.core.phonemes import Phonemes
from declaim.core.script import DEFAULT_LANGUAGE, Hint, Reading, Span
from declaim.errors import LexiconError
from declaim.languages.language import Language
from declaim.languages.notation import looks_like_ipa, parse_arpabet, parse_ipa
from declaim.languages.registry import load_language
from declaim.text.lexicon_file import read_rows

MAX_ENTRY_WORDS = 32

_LETTER = r"[^\W_][\u0300-\u036f\u00ad]*"
TOKEN = re.compile(rf"(?:{_LETTER})+(?:['’](?:{_LETTER})+)*|\S")
_LONGEST_ACRONYM = 4

_Key = tuple[str, ...]
"""Words and signs without capitals or accents; those that follow a space start with one."""


class _LexiconEntry(NamedTuple):
    written: str
    tokens: tuple[str, ...]
    said: str
    transcription: tuple[Phonemes, ...]
    """The phonemes of each word, if `said` is IPA or ARPAbet."""

    def pronunciation(self, language: Language) -> tuple[Phonemes, ...] | str:
        """The phonemes of each word, or else the words to read in its place."""
        return self.transcription or tuple(language.respelled(self.said) or ()) or self.said

    def needs_capitals(self, language: Language) -> bool:
        """Whether it would otherwise catch an ordinary word, as "US" and "Nice" would."""
        written = self.written
        if written == written.lower() or (written.isupper() and len(written) > _LONGEST_ACRONYM):
            return False
        words = (word for word in map(fold, self.tokens) if word[-1].isalnum())
        return all(map(language.is_dictionary_word, words))


class Lexicon:
    """Entries that are found in a text by whole words, the longest first."""

    def __init__(self) -> None:
        self._entries: dict[_Key, list[_LexiconEntry]] = {}
        self._beginnings: set[_Key] = set()

    def add(self, written: str, said: str, *, overrides: bool = False) -> None:
        """Have `written` read as `said`: IPA, ARPAbet, syllables (her-MY-oh-nee) or words."""
        tokens = list(TOKEN.finditer(written))
        if not 0 < len(tokens) <= MAX_ENTRY_WORDS:
            raise LexiconError(f"an entry must have 1 to {MAX_ENTRY_WORDS} words and signs")
        key = tuple(_key_part(tokens, at, 0) for at in range(len(tokens)))
        spelling = tuple(token[0] for token in tokens)
        entry = _LexiconEntry(written, spelling, said, _transcription(said, len(written.split())))
        rivals = self._entries.setdefault(key, [])
        twin = next((rival for rival in rivals if rival.tokens == spelling), None)
        if twin is None or overrides:
            rivals[:] = [*(rival for rival in rivals if rival is not twin), entry]
        else:
            language = load_language(DEFAULT_LANGUAGE)
            if twin.pronunciation(language) != entry.pronunciation(language):
                raise LexiconError(f"{written!r} already has another pronunciation; keep only one")
        self._beginnings.update(key[:length] for length in range(1, len(key)))

    def hints(self, text: str, span: Span, code: str = DEFAULT_LANGUAGE) -> list[Hint]:
        """Hints for the entries found in `text` within `span`, in order and not overlapping."""
        language = load_language(code)
        tokens = list(TOKEN.finditer(text, *span))
        hints: list[Hint] = []
        start = 0
        while start < len(tokens):
            if found := self._longest(tokens, start, language):
                entry, affix = found
                hints += _hints(entry, affix, tokens[start : start + len(entry.tokens)], language)
            start += len(found[0].tokens) if found else 1
        return hints

    def _longest(
        self, tokens: Sequence[re.Match[str]], start: int, language: Language
    ) -> tuple[_LexiconEntry, str] | None:
        """The longest entry that starts here, and the affix that the text gives it."""
        found = None
        key: _Key = ()
        for at in range(start, len(tokens)):
            part = _key_part(tokens, at, start)
            space, word = " " * part.startswith(" "), part.removeprefix(" ")
            for stem, affix in language.stems(word):
                if entries := self._entries.get((*key, space + stem)):
                    written = [token[0] for token in tokens[start : at + 1]]
                    if not word.startswith(stem):
                        written[-1] = written[-1][len(affix) :]
                    if entry := _best_case(entries, written, language):
                        found = entry, affix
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


def as_lexicon(given: Lexicon | str | PathLike[str] | None) -> Lexicon | None:
    return given if given is None or isinstance(given, Lexicon) else load_lexicon(given)


def _transcription(said: str, word_count: int) -> tuple[Phonemes, ...]:
    if looks_like_ipa(said):
        words = said.strip("/[]{}").split()
        try:
            return tuple(map(parse_ipa, words if len(words) == word_count else ["".join(words)]))
        except ValueError as error:
            raise LexiconError(f"{said!r} has {str(error)!r}, which is no IPA sound") from None
    if not any(map(str.isalnum, said)):
        raise LexiconError(f"{said!r} is no pronunciation; use IPA, ARPAbet or other words")
    phones = parse_arpabet(said)
    return (from_arpabet(phones),) if phones else ()


@lru_cache(maxsize=1 << 14)
def fold(token: str) -> str:
    """A word or a sign without capitals and accents."""
    is_text = unicodedata.category(token[0])[0] in "LNP"
    return (anyascii(token).lower() if is_text else "") or token


def _key_part(tokens: Sequence[re.Match[str]], at: int, start: int) -> str:
    is_spaced = at > start and tokens[at].start() > tokens[at - 1].end()
    return " " * is_spaced + fold(tokens[at][0])


def _best_case(
    entries: list[_LexiconEntry], tokens: list[str], language: Language
) -> _LexiconEntry | None:
    """Of entries that differ only in capitals and accents, the nearest to the text."""

    def pairs(entry: _LexiconEntry) -> Iterator[tuple[str, str]]:
        for ours, theirs in zip(entry.tokens, tokens, strict=True):
            yield from zip(ours, theirs, strict=False)

    fitting = (
        entry
        for entry in entries
        if not (
            any(a.isupper() and b.islower() for a, b in pairs(entry))
            and entry.needs_capitals(language)
        )
    )
    return max(fitting, key=lambda entry: sum(a == b for a, b in pairs(entry)), default=None)


def _hints(
    entry: _LexiconEntry, affix: str, tokens: Sequence[re.Match[str]], language: Language
) -> list[Hint]:
    start, end = tokens[0].start(), tokens[-1].end()
    said = entry.pronunciation(language)
    if isinstance(said, str):
        hints = [Hint((start, end), Reading.ALIAS, said)]
    else:
        spans = [word.span() for word in re.compile(r"\S+").finditer(tokens[0].string, start, end)]
        if len(spans) != len(said):
            spans, said = [(start, end)], (sum(said, ()),)
        pairs = zip(spans, said, strict=True)
        hints = [Hint(span, Reading.PHONES, " ".join(phonemes)) for span, phonemes in pairs]
    if affix:
        hints[-1] = language.with_affix(hints[-1], affix)
    return hints
