"""Trains the heteronym classifier, a logistic regression, in about a minute.

    python -m recipes.heteronyms homographs/train.jsonl

The data is Wikipedia Homograph Data (see `recipes/homographs.py`), and `heteronym_sentences.txt`
for the speech and fiction that an encyclopedia lacks. One tenth is never used, and is left for
`benchmarks.reading`. With `--tune`, another is left out and scored, and nothing is written.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from declaim.languages.en.pronunciation.heteronyms import WEIGHTS_FILE, heteronyms, sense_features
from declaim.languages.items import Item
from declaim.text.reader import UNCUT, read_text
from recipes.homographs import TEST_TENTH, TUNING_TENTH, Example, read_examples

SENTENCES_FILE = Path(__file__).with_name("heteronym_sentences.txt")

_SENTENCE_COPIES = 3
_STEPS = 150
_LEARNING_RATE = 0.1
_L2 = 3.0
# Left to the data, this weight is lower, and suits an encyclopedia at the cost of fiction.
_EVIDENCE_WEIGHT = 3.0
_WEIGHT_STEP = 0.02
_SMALLEST_WEIGHT = 3
_HEADER = """\
# Made by recipes/heteronyms.py from Wikipedia Homograph Data, by Kyle Gorman, Gleb Mazovetskiy and
# Vitaly Nikolaev (https://github.com/google-research-datasets/WikipediaHomographData), which is
# under the Apache License 2.0. Its text is in APACHE-LICENSE.
"""

Weights = NDArray[np.float64]


class Problem:
    """Examples as a sparse matrix, with a row for each sense of each."""

    def __init__(self, examples: Sequence[Example], columns: dict[tuple[str, str], int]) -> None:
        entries: list[tuple[int, int, float]] = []
        owners: list[int] = []
        truths: list[bool] = []
        for number, example in enumerate(examples):
            words, index = _sentence_of(example)
            if example.phones is None or index is None or words[index].word not in heteronyms():
                continue
            for phones, tables in sense_features(words, index).items():
                entries += [
                    (len(owners), columns.setdefault((table, name), len(columns)), value)
                    for table, features in tables.items()
                    for name, value in features.items()
                ]
                owners.append(number)
                truths.append(phones == example.phones)
        rows, cells, self.values = np.array(entries).T
        self.rows, self.columns = rows.astype(int), cells.astype(int)
        self.owners, self.truths = np.array(owners), np.array(truths)

    def chances(self, weights: Weights) -> Weights:
        odds = np.exp(np.bincount(self.rows, weights[self.columns] * self.values))
        return np.asarray(odds / np.bincount(self.owners, odds)[self.owners])

    def fit(self, size: int) -> Weights:
        """Minimise the cross-entropy with an L2 penalty, by Adam on the whole set."""
        weights, mean, square = np.zeros((3, size))
        for step in range(_STEPS):
            errors = self.chances(weights) - self.truths
            slopes = np.bincount(self.columns, errors[self.rows] * self.values, size)
            gradient = slopes + _L2 * weights
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weights -= _LEARNING_RATE * (1 - step / _STEPS) * mean / (np.sqrt(square) + 1e-8)
            weights[0] = _EVIDENCE_WEIGHT  # The first column.
        steps = np.round(weights / _WEIGHT_STEP)
        return np.where(abs(steps) >= _SMALLEST_WEIGHT, steps, 0) * _WEIGHT_STEP


def own_sentences() -> Iterator[Example]:
    """Each line is a sense's number, from 0, and sentences in which "*" marks the word."""
    for line in SENTENCES_FILE.read_text(encoding="utf-8").splitlines()[2:]:
        number, _, sentences = line.partition(" ")
        for sentence in sentences.split(" | "):
            example = Example(sentence.replace("*", ""), sentence.index("*"), None)
            words, index = _sentence_of(example)
            assert index is not None, sentence
            yield Example(example.text, example.start, [*sense_features(words, index)][int(number)])


def _sentence_of(example: Example) -> tuple[list[Item], int | None]:
    """The spoken words of the example's sentence, and the place of its heteronym among them."""
    for phrase in read_text(example.text, max_phones=UNCUT):
        starts = [word.span[0] for word in phrase.words]
        if example.start in starts:
            words = []
            for word in phrase.words:
                written = example.text[slice(*word.span)]
                written = written if len(written) == len(word.word) else word.word
                words.append(Item(word.word, *word.span, mark=word.mark, written=written))
            return words, starts.index(example.start)
    return [], None


def _write(weights: Weights, columns: dict[tuple[str, str], int]) -> None:
    tables = defaultdict(list)
    for (table, name), column in sorted(columns.items()):
        if weights[column]:
            tables[table].append(f"{name} {round(weights[column] / _WEIGHT_STEP)}")
    lines = (f"{table} {' '.join(cells)}\n" for table, cells in tables.items())
    WEIGHTS_FILE.write_text(_HEADER + "".join(lines), encoding="ascii", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("homographs", type=Path)
    parser.add_argument("--tune", action="store_true")
    arguments = parser.parse_args()
    examples = read_examples(arguments.homographs)
    unseen = (TEST_TENTH, TUNING_TENTH) if arguments.tune else (TEST_TENTH,)
    seen = [each for each in examples if each.tenth not in unseen]
    columns: dict[tuple[str, str], int] = {}
    training = Problem([*seen, *[*own_sentences()] * _SENTENCE_COPIES], columns)
    if arguments.tune:
        held_out = [each for each in examples if each.tenth == TUNING_TENTH]
        tuning = Problem(held_out, columns)
        right = (tuning.chances(training.fit(len(columns)))[tuning.truths] > 0.5).mean()
        print(f"{right:.1%} of the tuning examples that have a choice")
    else:
        _write(training.fit(len(columns)), columns)


if __name__ == "__main__":
    main()
