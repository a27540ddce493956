"""Makes the bundled dictionary, one pronunciation a word, from CMUdict.

    python -m recipes.dictionary cmudict.dict

`cmudict.dict` is in https://github.com/cmusphinx/cmudict.
"""

import argparse
import re
from collections.abc import Container
from pathlib import Path

from declaim.languages.en.pronunciation.dictionary import DICTIONARY_FILE

CORRECTIONS_FILE = Path(__file__).with_name("dictionary_corrections.txt")

# A spelling, and the sound that makes one of its variants the usual one.
_PREFERENCES = (
    (r"a[uw]|ough|al[kl]|o(ss|st|ft|ff|ng)", r"AO1"),
    (r"^re", r"^R IH0"),
    (r"^pre", r"^P R IH0"),
    (r"days?$", r"D EY2"),
)
_UNSTRESSED_PREFIX = re.compile("un|re|non|mis|dis|pre|over|under|out|in|down|up|there|where|semi")


def read_cmudict(path: Path) -> dict[str, list[str]]:
    """Every variant of each word that is spelled with letters and apostrophes alone."""
    variants: dict[str, list[str]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if entry := re.match(r"([a-z']+)(?:\(\d\))? ([^#]+)", line):
            variants.setdefault(entry[1], []).append(entry[2].strip())
    return variants


def build(variants: dict[str, list[str]]) -> dict[str, str]:
    entries = {
        word: _one_primary_stress(word, _tidy(word, _usual(word, options)), variants)
        for word, options in variants.items()
    }
    for line in CORRECTIONS_FILE.read_text(encoding="ascii").splitlines():
        if line and not line.startswith("#"):
            word, _, phones = line.partition(" ")
            entries[word] = phones
    return {word: phones for word, phones in sorted(entries.items()) if phones}


def _usual(word: str, options: list[str]) -> str:
    """The first variant, unless another with the same stress has a sound that is preferred."""
    alike = [option for option in options if _beats(option) == _beats(options[0])]
    for spelling, sound in _PREFERENCES:
        if re.search(spelling, word):
            alike = [option for option in alike if re.search(sound, option)] or alike
    return alike[0]


def _beats(phones: str) -> list[bool]:
    return [stress == "1" for stress in re.findall(r"\d", phones)]


def _tidy(word: str, phones: str) -> str:
    if word.startswith("wh"):
        phones = phones.replace("HH W", "W")
    if word.endswith("ing"):
        phones = re.sub("NG G$", "NG", phones)
    if re.search(r"(y|ie)('?s)?$", word) and "1" in phones:
        phones = re.sub(r"IY2( Z)?$", r"IY0\1", phones)
    return phones


def _one_primary_stress(word: str, phones: str, words: Container[str]) -> str:
    """Compounds keep their first primary stress, and other words their last."""
    surplus = phones.count("1") - 1
    if surplus < 0:
        return phones.replace("2" if "2" in phones else "0", "1", 1)
    is_compound = any(word[:at] in words and word[at:] in words for at in range(3, len(word) - 3))
    if is_compound and not _UNSTRESSED_PREFIX.match(word) and "teen" not in word:
        return phones[::-1].replace("1", "2", surplus)[::-1]
    return phones.replace("1", "2", surplus)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cmudict", type=Path)
    entries = build(read_cmudict(parser.parse_args().cmudict))
    lines = (f"{word} {phones}\n" for word, phones in entries.items())
    DICTIONARY_FILE.write_text("".join(lines), encoding="ascii", newline="\n")


if __name__ == "__main__":
    main()
