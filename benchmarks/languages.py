"""How many sentences with numbers and abbreviations are read right, beside espeak-ng alone.

A line of `reading/XX.txt` is "text => reading", and "{a|b}" in the reading allows either. The cases
are model-labelled. Spaces, hyphens and case are not compared. espeak-ng gives no words, so its
sounds for the text are compared with its sounds for the reading, with like sounds counted as one.
"""

import argparse
import re
import unicodedata
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks.harness.markdown import print_table
from declaim.languages.generic import espeak
from declaim.languages.generic.table import load_table
from declaim.text import spoken_words

CASES = Path(__file__).with_name("reading")
_LIKE_SOUNDS = str.maketrans("βðɣɛəɜøœɔɪjyʏʊwɑɐæɾʁŋmzʒvdb", "ptkeeeeeoiiiiuuaaarrnnsʃftp", "ˈˌː-")
# espeak-ng says some numbers a little otherwise than the same words written out.
_LIKE_IN_NUMBERS = {
    "es": str.maketrans("ʝ", "ʎ", ""),
    "fr": str.maketrans("", "", "e"),
    "pt": str.maketrans("o", "u", "e"),
}


def cases(language: str) -> Iterator[tuple[str, list[str]]]:
    """Each text, with its acceptable readings."""
    for line in (CASES / f"{language}.txt").read_text("utf-8").splitlines():
        text, reading = line.split(" => ")
        choices = (part.split("|") for part in re.split("[{}]", reading))
        yield text, ["".join(parts) for parts in product(*choices)]


def reading_of(text: str, language: str) -> str:
    return " ".join(word.word for word in spoken_words(text, language=language))


def is_right(said: str, readings: list[str]) -> bool:
    return re.sub(r"\W", "", said) in (re.sub(r"\W", "", reading) for reading in readings)


def espeak_sounds(text: str, language: str) -> str:
    (ipa,) = espeak.phonemize(load_table(language).voice or language, [text])
    sounds = unicodedata.normalize("NFD", "".join(ipa)).replace("ɡ", "k").translate(_LIKE_SOUNDS)
    sounds = re.sub(r"\W", "", sounds).translate(_LIKE_IN_NUMBERS.get(language, {}))
    return re.sub(r"(.)\1+", r"\1", sounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="also list what is read wrongly")
    show_misses = parser.parse_args().misses
    rows = []
    for language in sorted(path.stem for path in CASES.glob("*.txt")):
        ours, theirs = [], []
        for text, readings in cases(language):
            said, sounds = reading_of(text, language), espeak_sounds(text, language)
            ours.append(is_right(said, readings))
            theirs.append(sounds in (espeak_sounds(each, language) for each in readings))
            if show_misses and not ours[-1]:
                print(f"Declaim: {text} => {said}")
            if show_misses and not theirs[-1]:
                print(f"espeak-ng: {text} => {sounds}, not {espeak_sounds(readings[0], language)}")
        rows.append([language, len(ours), sum(ours), sum(theirs)])
    print_table("Sentences read right", ["Language", "Cases", "Declaim", "espeak-ng"], rows)


if __name__ == "__main__":
    main()
