"""Makes the bundled voices from nothing: `python -m recipes.voices --material FOLDER`.

Teachers read into ordinary dataset folders, and `declaim train` does the rest. Run it again to
carry on where it stopped.
"""

import argparse
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from declaim.voices.card import VOCODER_FOLDER, read_card, write_card
from declaim.voices.finding import BUNDLED
from recipes.corpora import HOURS, add_folders, record_corpus


class Stage(NamedTuple):
    name: str
    corpus: str
    steps: int
    start: str | None = None
    vocoder: str | None = None
    """The stage that made this voice's vocoder; None if this stage makes a vocoder."""


STAGES = (
    Stage("clara-vocoder", "af_heart", 4600),
    Stage("piper-student", "piper", 1300, vocoder="clara-vocoder"),
    Stage("clara-draft", "af_heart", 1400, "piper-student", "clara-vocoder"),
    Stage("clara", "af_heart", 1400, "clara-draft", "clara-vocoder"),
    Stage("miles-vocoder", "am_michael", 1800, "clara-vocoder"),
    Stage("miles", "am_michael", 1000, "clara", "miles-vocoder"),
)

_KOKORO_DATA = (
    "Kokoro's makers say that it learned from permissively licensed and public-domain audio, "
    "and from synthetic audio made by closed models."
)
_PIPER_SPEECH = (
    f"{HOURS['piper']:.0f} hours by Piper's en_US-ljspeech-medium, which learned from LJ Speech"
)
_HEART_SPEECH = f"{HOURS['af_heart']} hours by Kokoro-82M's af_heart"
_MICHAEL_SPEECH = f"{HOURS['am_michael']} hours by Kokoro-82M's am_michael"
_SPEECH = {
    "clara": f"{_PIPER_SPEECH}, then {_HEART_SPEECH}",
    "clara-vocoder": _HEART_SPEECH,
    "miles": f"{_PIPER_SPEECH}, then {_HEART_SPEECH}, then {_MICHAEL_SPEECH}",
    "miles-vocoder": f"{_HEART_SPEECH}, then {_MICHAEL_SPEECH}",
}
_LICENCES = {
    "voice": "MIT. Teachers: Kokoro-82M, Apache-2.0; Piper's voice, MIT; LJ Speech, public domain.",
    "vocoder": "MIT. Teacher: Kokoro-82M, Apache-2.0.",
}


def train(stage: Stage, material: Path, work: Path) -> None:
    dataset = record_corpus(stage.corpus, material, work, os.cpu_count() or 1)
    start = work / stage.start if stage.start else "none"
    kind = ["--vocoder", work / stage.vocoder] if stage.vocoder else ["--model", "source-filter"]
    options = ["-o", work / stage.name, "--from", start, "--steps", stage.steps, *kind]
    command = [sys.executable, "-m", "declaim", "train", dataset, *options]
    subprocess.run([str(part) for part in command], check=True)


def bundle(name: str, trained: Path) -> None:
    """Copy a voice into the package, with the credits of all that it learned from."""
    shutil.rmtree(BUNDLED / name, ignore_errors=True)
    folder = shutil.copytree(trained, BUNDLED / name)
    for part, place in {name: folder, f"{name}-vocoder": folder / VOCODER_FOLDER}.items():
        card = read_card(place)
        data = f"Synthetic speech: {_SPEECH[part]}. {_KOKORO_DATA}"
        write_card(replace(card, name=part, data=data, licence=_LICENCES[card.kind]), place)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_folders(parser)
    arguments = parser.parse_args()
    for stage in STAGES:
        if not (arguments.work / stage.name).exists():
            train(stage, arguments.material, arguments.work)
    for name in ("clara", "miles"):
        bundle(name, arguments.work / name)


if __name__ == "__main__":
    main()
