"""Teaches the bundled aligner: `python -m recipes.aligner DATASET...`.

The bundled one heard Piper's reading (`recipes.voices` records it) and rhasspy's Kathleen (CC0).
"""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, astuple
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from declaim.core.speech import Ints
from declaim.text import spoken_words
from declaim.training.aligner import BUNDLED_ALIGNER, SILENCE, STATES, Aligner, Utterance, fits
from declaim.training.alignment import Transcribed, utterance_of
from declaim.training.datasets.clips import read_dataset
from declaim.training.features import cache_features

CLIPS_FROM_EACH = 300


def learn(utterances: Sequence[Utterance], rounds: int = 14) -> Aligner:
    """Viterbi training, from evenly spread phones."""
    frames = np.concatenate([utterance.cepstra for utterance in utterances])
    shared = np.tile(np.cov(frames.T).astype(np.float32), (STATES, 1, 1))
    flat = Aligner(np.tile(frames.mean(axis=0), (STATES, 1)), shared)
    labels = np.concatenate([_even_labels(utterance) for utterance in utterances])
    for round_ in range(rounds):
        aligner = flat.fitted(frames, labels)
        if round_ < rounds // 2:  # Covariances of their own would let states fit wrong labels.
            pooled = np.cov((frames - aligner.means[labels]).T).astype(np.float32)
            flat = Aligner(flat.means, np.tile(pooled, (STATES, 1, 1)))
            aligner = Aligner(aligner.means, flat.covariances)
        labels = aligner.labels(utterances)
    return flat.fitted(frames, labels)


def _even_labels(utterance: Utterance) -> Ints:
    """The first guess: quiet frames are silence, and the phones share the rest evenly."""
    level = utterance.cepstra[:, 0]
    loud = level > level.min() + 0.1 * np.ptp(level)
    phones = utterance.states[utterance.states != SILENCE]
    labels = np.full(len(level), SILENCE)
    labels[loud] = phones[np.arange(loud.sum()) * len(phones) // loud.sum()]
    return labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, nargs="+")
    utterances: list[Utterance] = []
    with tempfile.TemporaryDirectory() as cache:
        for dataset in parser.parse_args().datasets:
            clips = [
                Transcribed(name, cache_features(audio, Path(cache)), spoken_words(text))
                for name, text, audio in map(astuple, read_dataset(dataset)[:CLIPS_FROM_EACH])
            ]
            utterances += filter(fits, map(utterance_of, clips))
    utterances.sort(key=lambda utterance: len(utterance.cepstra))
    save_file(asdict(learn(utterances)), BUNDLED_ALIGNER)


if __name__ == "__main__":
    main()
