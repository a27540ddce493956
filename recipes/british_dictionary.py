"""Makes the bundled British dictionary from misaki's, for the words of the American dictionary.

    python -m recipes.british_dictionary gb_gold.json

`gb_gold.json` is in https://github.com/hexgrad/misaki. Run this again whenever the American
dictionary, the heteronyms or the accent's rules change, since only the differences are kept.
"""

import argparse
import json
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from declaim.core.arpabet import from_arpabet
from declaim.core.phonemes import PHONEMES
from declaim.languages.en.british.accent import as_phonemes, as_string, converted
from declaim.languages.en.british.dictionary import DICTIONARY_FILE, british_sounds
from declaim.languages.en.pronunciation.derivation import is_plain_form
from declaim.languages.en.pronunciation.heteronyms import heteronyms
from declaim.languages.en.pronunciation.words import pronounce_word

Gold = dict[str, str | dict[str, str | None]]

# These have a weak and a strong form, of which misaki lists only one.
_LEFT_TO_THE_RULES = set("an and in of the to was".split())
_SYLLABIC = re.compile("ᵊ|(?<=[bdfkpstvzɡʃʒʧʤ])(?=[ln](?![ˈˌAIQWYaiuɑɒɔəɛɜɪʊʌᵊj]))")
_CORRECTIONS = {
    "of/ˈʌv": "ˈɒv",
    "was/wˈʌz": "wˈɒz",
    "z": "zˈɛd",
    "z's": "zˈɛdz",
}


def build(gold: Gold) -> dict[str, str]:
    entries = dict(_CORRECTIONS)
    words = {word.lower() for word in gold if re.fullmatch("[A-Za-z][a-z']+[a-z]", word)}
    # Shorter words first, since a longer one may follow from its stem's entry.
    for word in sorted(words - _LEFT_TO_THE_RULES, key=lambda word: (len(word), word)):
        if not is_plain_form(word):
            continue
        senses = _american_senses(word)
        for american, british in _matched(word, senses, _variants(word, gold)):
            # Secondary stress alone is not worth a line.
            if british.replace("ˌ", "") != british_sounds(word, american, entries).replace("ˌ", ""):
                entries[f"{word}/{american}" if len(senses) > 1 else word] = british
    return dict(sorted(entries.items()))


def _american_senses(word: str) -> list[str]:
    senses = [sense.phones for sense in heteronyms().get(word, ())] or [pronounce_word(word).phones]
    return sorted({as_string(from_arpabet(phones)) for phones in senses})


def _variants(word: str, gold: Gold) -> list[str]:
    """misaki's pronunciations, each with a primary stress as the American ones have."""
    entry = gold.get(word) or gold[word.capitalize()]
    listed = [entry] if isinstance(entry, str) else filter(None, entry.values())
    variants = {_stressed(_SYLLABIC.sub("ə", sounds)) for sounds in listed}
    return sorted(each for each in variants if set(as_phonemes(each)) <= set(PHONEMES))


def _stressed(sounds: str) -> str:
    if "ˈ" in sounds:
        return sounds
    return re.sub("ˌ" if "ˌ" in sounds else "(?=[AIQWYaiuɑɒɔɛɜɪʊʌ])", "ˈ", sounds, count=1)


def _matched(word: str, senses: list[str], variants: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs of an American and a British pronunciation, each the nearest to the other."""

    def likeness(american: str, british: str) -> float:
        return SequenceMatcher(None, converted(american, word), british).ratio()

    for british in variants:
        american = max(senses, key=lambda sense: likeness(sense, british))
        is_nearest = british == max(variants, key=lambda variant: likeness(american, variant))
        # A small word that is unstressed in the American dictionary stays so.
        if is_nearest and "ˈ" in american:
            yield american, british


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    entries = build(json.loads(parser.parse_args().gold.read_bytes()))
    lines = (f"{word} {sounds}\n" for word, sounds in entries.items())
    DICTIONARY_FILE.write_text("".join(lines), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
