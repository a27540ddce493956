"""Makes the bundled WaveRNN: `python -m recipes.wavernn --material FOLDER`.

It learns from `clara` and `miles`, and starts with the bundled WaveNet's conditioning network,
which can already read the pitch. Run it again to carry on where it stopped.
"""

import argparse
import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from declaim import load_voice
from declaim.models.storage import build_model, load_model, save_model
from declaim.training.presets import new_card
from declaim.voices import find_vocoder
from declaim.voices.finding import BUNDLED
from recipes.corpora import add_folders, reserved_sentences, without_punctuation
from recipes.kokoro_corpus import modern_sentences
from recipes.prose import book_sentences
from recipes.recording import record

_HOURS = 0.4
_STEPS = 1000
_READERS = ("clara", "clara", "miles")
_DATA = (
    f"Synthetic speech: {_HOURS} hours by clara and miles, which learned from Kokoro-82M's "
    "af_heart and am_michael and from Piper's en_US-ljspeech-medium. It started from part of "
    "wavenet: {}"
)
_LICENCE = "MIT. Teachers: Kokoro-82M, Apache-2.0; Piper's voice, MIT; LJ Speech, public domain."


class Readers:
    """Gives each sentence to one of the voices, and always to the same one."""

    sample_rate = 22050

    def __init__(self) -> None:
        self._voices = [load_voice(name, threads=1) for name in _READERS]

    def read(self, text: str) -> NDArray[np.float32]:
        return random.Random(text).choice(self._voices).say(text).samples


def record_readers(material: Path, folder: Path, processes: int) -> None:
    reserved = reserved_sentences(material)
    sentences = [*modern_sentences(), *book_sentences(material / "texts/sherlock-holmes.txt")[:600]]
    allowed = [line for line in sentences if line and without_punctuation(line) not in reserved]
    random.Random(0).shuffle(allowed)
    record(Readers, allowed, folder, _HOURS, processes)


def save_start(folder: Path) -> None:
    """Write an untrained WaveRNN that has the bundled WaveNet's conditioning network."""
    torch.manual_seed(0)
    card = replace(new_card("wavernn", None, "compact"), name=folder.name)
    model = build_model(card)
    model.upsampling = load_model(find_vocoder("wavenet")).upsampling
    save_model(model, card, folder, int8=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--processes", type=int, default=os.cpu_count() or 1)
    add_folders(parser)
    arguments = parser.parse_args()
    work = arguments.work / "wavernn"
    record_readers(arguments.material, work / "readers", arguments.processes)
    save_start(work / "start")
    data = _DATA.format(find_vocoder("wavenet").card.data)
    command = [sys.executable, "-m", "declaim", "train", "readers", "-o", str(BUNDLED / "wavernn")]
    command += ["--work", "training", "--from", "./start", "--steps", str(_STEPS)]
    command += ["--threads", str(arguments.processes), "--data", data, "--licence", _LICENCE]
    subprocess.run(command, cwd=work, check=True)


if __name__ == "__main__":
    main()
