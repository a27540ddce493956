"""Reads Wikipedia Homograph Data (Gorman, Mazovetskiy and Nikolaev, 2018; Apache-2.0).

Each line of the file is a JSON object with a sentence's `text`, the `span` of its `word`, that
sense's `wordid`, and a list of its `phones` in ARPAbet.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from declaim.languages.en.pronunciation.heteronyms import heteronyms
from declaim.languages.en.pronunciation.phones import Phones
from declaim.languages.en.pronunciation.words import pronounce_word

TEST_TENTH, TUNING_TENTH = 0, 1


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    start: int
    phones: Phones | None
    """The sense as Declaim writes it, or None if Declaim lacks that sense."""

    @property
    def tenth(self) -> int:
        """Which tenth of the data it is in. Examples with one sentence stay together."""
        return zlib.crc32(self.text.encode()) % 10


def read_examples(path: Path) -> list[Example]:
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    for row in rows:  # Declaim writes the vowel of "tear" as CMUdict does.
        row["label"] = tuple(row["phones"][0].replace("IY1 R", "IH1 R").split())
    labels: dict[str, set[Phones]] = defaultdict(set)
    for row in rows:
        labels[row["word"]].add(row["label"])
    senses: dict[tuple[str, Phones], Phones] = {}
    for word, sounds in labels.items():
        ours = [sense.phones for sense in heteronyms().get(word, ())] or [
            pronounce_word(word).phones
        ]
        for label in sounds:
            nearest = _nearest(label, ours)
            if _nearest(nearest, sorted(sounds)) == label:
                senses[word, label] = nearest
    return [
        Example(row["text"], row["span"][0], senses.get((row["word"], row["label"])))
        for row in rows
    ]


def _nearest(phones: Phones, options: Iterable[Phones]) -> Phones:
    """The option with the same main stress if there is one, and else the most sounds in common."""

    def likeness(option: Phones) -> tuple[bool, float]:
        ratio = SequenceMatcher(None, " ".join(phones), " ".join(option)).ratio()
        return _stressed_syllable(option) == _stressed_syllable(phones), ratio

    return max(options, key=likeness)


def _stressed_syllable(phones: Phones) -> int:
    return "".join(phone[-1] for phone in phones if phone[-1].isdigit()).find("1")
