"""Makes the bundled dictionary, one pronunciation a word, from CMUdict and misaki's.

    python -m recipes.dictionary cmudict.dict us_gold.json

`cmudict.dict` is in https://github.com/cmusphinx/cmudict, and `us_gold.json` in
https://github.com/hexgrad/misaki. The package `wordfreq` ranks the words.

Where the two disagree on one of the 20,000 commonest words, each is right about half of the time,
and CMUdict's sound is kept. On rarer words misaki is usually right, and wins. The exceptions to
both are in `dictionary_choices.toml`. Inflections follow their stems, and misaki also adds the
words in use that CMUdict lacks.
"""

import argparse
import re
import tomllib
from collections.abc import Container, Iterator, Mapping, Sequence
from pathlib import Path

from declaim.languages.en.pronunciation.dictionary import DICTIONARY_FILE
from declaim.languages.en.pronunciation.phones import with_ed, with_s
from recipes.misaki import read_misaki, sound_alike

CORRECTIONS_FILE = Path(__file__).with_name("dictionary_corrections.txt")
CHOICES_FILE = Path(__file__).with_name("dictionary_choices.toml")

_JUDGED_WORDS = 20_000
# A shorter word that is rare is more often a name or an abbreviation than what misaki means by it.
_SHORTEST_RARE_WORD = 5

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


def build(
    variants: dict[str, list[str]], misaki: Mapping[str, str], ranked: Sequence[str]
) -> dict[str, str]:
    """The dictionary's entries. `ranked` holds the words in use, the commonest first."""
    cmudict = {
        word: _conventional(word, _usual(word, variants[word]), variants) for word in variants
    }
    others = {word: _conventional(word, phones, variants) for word, phones in misaki.items()}
    judged, in_use = set(ranked[:_JUDGED_WORDS]), set(ranked)
    choices = tomllib.loads(CHOICES_FILE.read_text(encoding="ascii"))
    mended, kept = set(choices["misaki"].split()), set(choices["cmudict"].split())
    entries = dict(cmudict)
    # Shorter words first, so that a stem is settled before its inflections.
    for word in sorted(others.keys() | cmudict.keys(), key=len):
        own, other = cmudict.get(word), others.get(word)
        stems = [(stem, ending) for stem, ending in _stems(word) if stem in entries]
        is_long = len(word) >= _SHORTEST_RARE_WORD
        if own is None:
            if other and (word in mended or (word in in_use and is_long and not stems)):
                entries[word] = other
        elif other and word in mended:
            entries[word] = other
        elif word in kept:
            continue
        elif regular := [
            (stem, ending)
            for stem, ending in stems
            if stem in cmudict and sound_alike(own, _inflected(cmudict[stem], ending))
        ]:
            stem, ending = regular[0]
            if entries[stem] != cmudict[stem] and (stem in mended or word not in judged):
                entries[word] = _inflected(entries[stem], ending)
        elif other and is_long and word not in judged and not sound_alike(own, other):
            entries[word] = other
    for line in CORRECTIONS_FILE.read_text(encoding="ascii").splitlines():
        if line and not line.startswith("#"):
            word, _, phones = line.partition(" ")
            entries[word] = phones
    return {word: phones for word, phones in sorted(entries.items()) if phones}


def _stems(word: str) -> Iterator[tuple[str, str]]:
    """Each stem and ending that would make `word` a regular inflection."""
    for ending in ("'s", "s'", "s", "es", "ed", "ing"):
        if (stem := word.removesuffix(ending)) != word and len(stem) > 2:
            if ending in ("ed", "ing"):
                yield stem + "e", ending
            yield stem, ending


def _inflected(stem: str, ending: str) -> str:
    if ending == "ing":
        return stem + " IH0 NG"
    return " ".join((with_ed if ending == "ed" else with_s)(tuple(stem.split())))


def _conventional(word: str, phones: str, words: Container[str]) -> str:
    return _one_primary_stress(word, _tidy(word, phones), words)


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
    from wordfreq import top_n_list  # type: ignore[import-not-found, unused-ignore]

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cmudict", type=Path)
    parser.add_argument("misaki", type=Path)
    arguments = parser.parse_args()
    ranked = [word for word in top_n_list("en", 10**6) if re.fullmatch("[a-z']+", word)]
    entries = build(read_cmudict(arguments.cmudict), read_misaki(arguments.misaki), ranked)
    lines = (f"{word} {phones}\n" for word, phones in entries.items())
    DICTIONARY_FILE.write_text("".join(lines), encoding="ascii", newline="\n")


if __name__ == "__main__":
    main()
