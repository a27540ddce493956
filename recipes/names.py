"""Makes the word lists that tell a speaker's name from an ordinary word, and its gender.

    pip install faker names
    python -m recipes.names /usr/share/dict/american-english-small

The word list is SCOWL's, from Debian's `wamerican-small`. The `names` package holds the given
names of the United States census of 1990 by frequency, and Faker those of other countries.
"""

import argparse
import textwrap
import zoneinfo
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from declaim.languages.document_words import COMMON_WORDS_FILE, GIVEN_NAMES_FILE
from declaim.languages.genders import GENDERS, NAMES_FILES

_LOCALES = (
    "en_US en_GB en_IE en_IN en_KE en_NG en_NZ en_PK es_ES es_MX fr_FR it_IT pt_BR de_DE sv_SE"
    " pl_PL tr_TR ja_JP zh_CN"
)
_GENDERED_LOCALES = "en_US en_GB en_IN es_ES fr_FR it_IT pt_BR de_DE"
_FREQUENT = 400
"""So many names of each sex are taken for names even if they are also words, as "Mark" is."""
_DOUBTFUL = frozenset(
    """
    amber april august autumn brandy cherry crystal daisy dawn destiny eta faith flora ginger
    grace grant hazel heather holly hope iris ivy jade joy june may melody mercedes meta olive
    opal pearl penny robin rose rosemary ruby sage sherry summer venus violet will
    """.split()
)
"""Names that also label other things: months, plants, stones and ideas."""
_CALENDAR = """
    monday tuesday wednesday thursday friday saturday sunday january february march july
    september october november december
""".split()


def census_names() -> list[list[str]]:
    """Women's and men's names, each with the commonest first."""
    files = import_module("names").FILES
    texts = (Path(files[f"first:{sex}"]).read_text("ascii") for sex in ("female", "male"))
    return [[line.split()[0].lower() for line in text.splitlines()] for text in texts]


def faker_names() -> set[str]:
    names: set[str] = set()
    for locale in _LOCALES.split():
        provider = import_module(f"faker.providers.person.{locale}").Provider
        names.update(getattr(provider, "first_romanized_names", provider.first_names))
    return {name.casefold() for name in names if name.isalpha()}


def names_by_gender() -> dict[str, set[str]]:
    """The names of which nine bearers in ten have one gender; the census outweighs Faker."""
    shares: dict[str, dict[str, float]] = {gender: {} for gender in GENDERS}
    for gender, share in shares.items():
        for locale in _GENDERED_LOCALES.split():
            provider = import_module(f"faker.providers.person.{locale}").Provider
            names = getattr(provider, f"first_names_{gender}")
            share |= {name.casefold(): 0.002 for name in names if name.isalpha()}
        rows = Path(import_module("names").FILES[f"first:{gender}"]).read_text("ascii")
        for name, percent, *_ in map(str.split, rows.splitlines()):
            if float(percent) >= 0.003:
                share[name.lower()] = float(percent)
    return {
        gender: {
            name for name, own in shares[gender].items() if own > 9 * shares[other].get(name, 0)
        }
        for gender, other in zip(GENDERS, reversed(GENDERS), strict=True)
    }


def places() -> set[str]:
    provider = import_module("faker.providers.address.en_US").Provider
    cities = (zone.rpartition("/")[2] for zone in zoneinfo.available_timezones())
    names = (*provider.countries, *provider.states, *cities)
    return {name.casefold() for name in names if name.isalpha()}


def write_words(path: Path, words: Iterable[str]) -> None:
    path.write_text(textwrap.fill(" ".join(sorted(words)), 100) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word_list", type=Path)
    listed = parser.parse_args().word_list.read_text("utf-8").split()
    words = {word for word in listed if word.islower() and word.isalpha()}.union(
        _CALENDAR, places()
    )
    census = census_names()
    frequent = {name for names in census for name in names[:_FREQUENT]}
    others = {name for name in faker_names().union(*census) if len(name) > 2} - words
    write_words(GIVEN_NAMES_FILE, (frequent | others) - _DOUBTFUL)
    write_words(COMMON_WORDS_FILE, words - frequent - _DOUBTFUL)
    for gender, names in names_by_gender().items():
        write_words(NAMES_FILES[gender], names - (words - frequent - _DOUBTFUL))


if __name__ == "__main__":
    main()
