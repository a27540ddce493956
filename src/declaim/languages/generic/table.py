"""What the shared rules need to know of one language. Each is a file in `tables/`."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

_FOLDER = Path(__file__).with_name("tables")


class Table(NamedTuple):
    """Every part may be left out. Patterns are regular expressions, tried in order."""

    sample: str = ""
    """A sentence by which to judge a voice."""
    voice: str = ""
    """espeak-ng's name for the language, where that is not the file's."""
    ordinal_mark: str = "(?!)"
    """A pattern for what may follow digits to make an ordinal."""
    decimals_as_number: bool = False
    """Whether 0,25 ends in "twenty-five", rather than "two five"."""
    quotation_marks: Mapping[str, str] = {}
    """The signs that do not open or close as in English, by the plain mark to read them as."""
    documents: Mapping[str, str] = {}
    """The words that show a document's structure; see `document_words.py`."""
    words: Mapping[str, str] = {}
    """Lists of words or patterns, parted by spaces. Other patterns may name one, as `{king}`.

    `{month}` is CLDR's, and `{function}` is all of `function_words`.
    """
    names: Mapping[str, str] = {}
    """Lists of "written=spoken", parted by commas. A plural follows its singular after "/"."""
    say: Mapping[str, str] = {}
    """The small words within numbers, such as "minus"."""

    # From a pattern for a number in its sentence, as in "page <12>", to a template of what to say.
    # The template's format is the name of a rule set of CLDR's, as in "{:cardinal-feminine}".
    cardinals: Mapping[str, str] = {}
    """The values are the number, and its thousands."""
    ordinals: Mapping[str, str] = {}
    romans: Mapping[str, str] = {}
    fractions: Mapping[str, str] = {}
    times: Mapping[str, str] = {}
    """The values are the hour, the minute, and the word "hour" or "hours"."""
    between: Mapping[str, str] = {}
    """For the sign between two numbers: "-", ":" or "x"."""

    # From a pattern to its replacement.
    corrections: Mapping[str, str] = {}
    """Applied to the words that the rules produce."""
    respellings: Mapping[str, str] = {}
    """Applied to a word that espeak-ng would say wrongly. A spelled letter is a capital."""
    sounds: Mapping[str, str] = {}
    """Applied to a word's IPA from espeak-ng, with spaces between its phonemes."""

    def listed(self, *lists: str) -> frozenset[str]:
        return frozenset(word for name in lists for word in self.words.get(name, "").split())

    @property
    def function_words(self) -> frozenset[str]:
        return self.listed("proclitic", "clause_opener", "question", "common")

    def pairs(self, name: str) -> dict[str, str]:
        entries = re.split(r",\s+", self.names.get(name, "").strip())
        return dict(entry.rsplit("=", 1) for entry in entries if entry)


def tabled_languages() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def load_table(code: str) -> Table:
    """An empty table, if the language has no file."""
    return Table(**read_toml(_FOLDER / f"{code}.toml")) if code in tabled_languages() else Table()


def read_toml(path: Path) -> dict[str, Any]:
    import tomllib  # A short English sentence needs no table.

    return tomllib.loads(path.read_text(encoding="utf-8"))


def replaced(text: str, replacements: Mapping[str, str]) -> str:
    for pattern, replacement in replacements.items():
        text = re.sub(pattern, replacement, text)
    return text
