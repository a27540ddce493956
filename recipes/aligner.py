"""Teaches the bundled aligner: `python -m recipes.aligner DATASET...`.

The bundled one heard Piper's reading (`recipes.voices` records it) and rhasspy's Kathleen (CC0).
"""

import argparse
import tempfile
from dataclasses import astuple
from pathlib import Path

from declaim.text import spoken_words
from declaim.training.aligner import BUNDLED_ALIGNER, Aligner, Utterance, fits
from declaim.training.alignment import Transcribed, utterance_of
from declaim.training.datasets.clips import read_dataset
from declaim.training.features import cache_features

CLIPS_FROM_EACH = 300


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
    Aligner.learn(utterances).save(BUNDLED_ALIGNER)


if __name__ == "__main__":
    main()
