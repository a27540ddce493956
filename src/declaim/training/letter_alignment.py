"""Finds which phones each letter of a word stands for, by Viterbi training."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from declaim.core.arpabet import CONSONANTS, VOWELS
from declaim.languages.en.pronunciation.guessing import LETTERS
from declaim.languages.en.pronunciation.phones import Phones

Indices = NDArray[np.int64]

# A letter's sound is a pair of these, with "" for a place that is not used.
_PHONES = ("", *VOWELS, *CONSONANTS)
_ROUNDS = 4


@dataclass(frozen=True)
class _Group:
    """Words of one length with one number of phones, which are aligned together."""

    words: list[str]
    letters: Indices
    phones: Indices


def align(entries: Mapping[str, Phones]) -> dict[str, list[Phones]]:
    """For each word, the phones of each letter: at most two, and at most one vowel."""
    groups = _groups(entries)
    counts = _first_counts(groups)
    for _ in range(_ROUNDS):
        scores = _scores(counts)
        counts = np.zeros_like(counts)
        paths = [_best_paths(group, scores) for group in groups]
        for group, (first, second, _fits) in zip(groups, paths, strict=True):
            np.add.at(counts, (group.letters, first, second), 1)
    aligned = {}
    for group, (first, second, fits) in zip(groups, paths, strict=True):
        ends = np.cumsum(np.sign(first) + np.sign(second), axis=1).tolist()
        for row in np.flatnonzero(fits):
            word = group.words[row]
            spans = zip([0, *ends[row]], ends[row], strict=False)
            aligned[word] = [entries[word][start:end] for start, end in spans]
    return aligned


def _groups(entries: Mapping[str, Phones]) -> list[_Group]:
    by_size = defaultdict(list)
    for word, phones in entries.items():
        if len(phones) <= 2 * len(word):
            by_size[len(word), len(phones)].append(word)
    return [
        _Group(
            words,
            np.array([[LETTERS.index(letter) for letter in word] for word in words]),
            np.array([[_PHONES.index(phone.rstrip("012")) for phone in entries[w]] for w in words]),
        )
        for words in by_size.values()
    ]


def _first_counts(groups: list[_Group]) -> NDArray[np.float64]:
    """Words with as many phones as letters show what each letter tends to say."""
    counts = np.zeros((len(LETTERS), len(_PHONES), len(_PHONES)))
    for group in groups:
        if group.letters.shape == group.phones.shape:
            np.add.at(counts[:, :, 0], (group.letters, group.phones), 1)
    alone = counts[:, 1:, 0]
    counts[:, 1:, 1:] = (alone[:, :, None] + alone[:, None, :]) / 1000
    counts[:, 0, 0] = alone.sum(axis=1) / 5
    counts[:, 1:, 0] += alone.sum(axis=1, keepdims=True) / 300
    return counts


def _scores(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Log probabilities, rounded so that sums tie exactly and "ll" is always aligned alike."""
    scores = np.log((counts + 0.01) / counts.sum(axis=(1, 2), keepdims=True))
    vowels = slice(1, 1 + len(VOWELS))
    scores[:, vowels, vowels] = -np.inf
    rounded: NDArray[np.float64] = np.round(scores * 64)
    return rounded


def _best_paths(
    group: _Group, scores: NDArray[np.float64]
) -> tuple[Indices, Indices, NDArray[np.bool_]]:
    """Each letter's first and second phone, (words, letters), and which words fit at all."""
    phones = group.phones
    rows = np.arange(len(phones))
    best = np.full((len(phones), phones.shape[1] + 1), -np.inf)
    best[:, 0] = 0
    choices = []
    for letter in group.letters.T[:, :, None]:
        options = np.full((3, *best.shape), -np.inf)
        options[0] = best + scores[letter, 0, 0]
        options[1, :, 1:] = best[:, :-1] + scores[letter, phones, 0]
        options[2, :, 2:] = best[:, :-2] + scores[letter, phones[:, :-1], phones[:, 1:]]
        best = options.max(axis=0)
        choices.append(options.argmax(axis=0))
    first, second = np.zeros((2, *group.letters.shape), dtype=np.int64)
    end = np.full(len(phones), phones.shape[1])
    for at in reversed(range(len(choices))):
        taken = choices[at][rows, end]
        first[:, at] = phones[rows, end - np.maximum(taken, 1)] * (taken > 0)
        second[:, at] = phones[rows, end - 1] * (taken > 1)
        end -= taken
    return first, second, np.isfinite(best[:, -1])
