"""Makes the bundled models that have one speaker: `python -m recipes.voices --material FOLDER`.

Teachers read into ordinary dataset folders, and `declaim train` does the rest. Run it again to
carry on where it stopped. `recipes.ensemble` makes the shared model.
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
from recipes.speakers import DESCRIPTIONS, SPEAKERS

SLT = "slt"
"""The one corpus of recordings, which is in the material's folder."""


class Stage(NamedTuple):
    name: str
    corpus: str
    options: str
    """Of `declaim train`, run in the work folder. ./NAME is an earlier stage."""


STAGES = (
    Stage("clara-vocoder", "af_heart", "--steps 4600 --from none --model source-filter"),
    Stage("piper-student", "piper", "--steps 1300 --from none --vocoder ./clara-vocoder"),
    Stage(
        "clara-draft", "af_heart", "--steps 1400 --from ./piper-student --vocoder ./clara-vocoder"
    ),
    Stage("clara", "af_heart", "--steps 1400 --from ./clara-draft --vocoder ./clara-vocoder"),
    Stage("miles-vocoder", "am_michael", "--steps 1800 --from ./clara-vocoder"),
    Stage("miles", "am_michael", "--steps 1000 --from ./clara --vocoder ./miles-vocoder"),
    Stage(
        "tacotron2",
        "clara-reading",
        "--steps 1700 --from none --attention location --vocoder clara",
    ),
    Stage(
        "transformer",
        "clara-reading",
        "--steps 1900 --from none --model transformer --vocoder clara",
    ),
    Stage("wavenet", "af_heart", "--steps 2000 --from none --model wavenet"),
    Stage("slt", SLT, "--minutes 18 --threads 1 --from clara"),
)

KOKORO_DATA = (
    "Kokoro's makers say that it learned from permissively licensed and public-domain audio, "
    "and from synthetic audio made by closed models."
)
_PIPER_SPEECH = (
    f"{HOURS['piper']:.0f} hours by Piper's en_US-ljspeech-medium, which learned from LJ Speech"
)
_HEART_SPEECH = f"{HOURS['af_heart']} hours by Kokoro-82M's af_heart"
_MICHAEL_SPEECH = f"{HOURS['am_michael']} hours by Kokoro-82M's am_michael"
_CLARA_SPEECH = f"{_PIPER_SPEECH}, then {_HEART_SPEECH}"
_READING = f"{HOURS['clara-reading']:.0f} hours by clara, which learned from {_CLARA_SPEECH}"
_SPEECH = {
    "clara": _CLARA_SPEECH,
    "clara-vocoder": _HEART_SPEECH,
    "miles": f"{_CLARA_SPEECH}, then {_MICHAEL_SPEECH}",
    "miles-vocoder": f"{_HEART_SPEECH}, then {_MICHAEL_SPEECH}",
    "tacotron2": _READING,
    "transformer": _READING,
    "wavenet": _HEART_SPEECH,
    "slt": _CLARA_SPEECH,
    "slt-vocoder": _HEART_SPEECH,
}
_ARCTIC_DATA = (
    "57 minutes of recordings: CMU ARCTIC slt, by John Kominek and Alan W Black. Before them: "
)
_ARCTIC_LICENCE = (
    "CMU ARCTIC's, in NOTICE; these are weights, and not the original data. Otherwise "
)
_LICENCES = {
    "voice": "MIT. Teachers: Kokoro-82M, Apache-2.0; Piper's voice, MIT; LJ Speech, public domain.",
    "vocoder": "MIT. Teacher: Kokoro-82M, Apache-2.0.",
}


def train(stage: Stage, material: Path, work: Path) -> None:
    dataset = material / SLT
    if stage.corpus != SLT:
        dataset = record_corpus(stage.corpus, material, work, os.cpu_count() or 1)
    command = [sys.executable, "-m", "declaim", "train", dataset.resolve(), "-o", stage.name]
    subprocess.run([*map(str, command), *stage.options.split()], cwd=work, check=True)


def bundle(name: str, trained: Path, material: Path) -> None:
    """Copy a voice or vocoder into the package, with the credits of all that it learned from."""
    shutil.rmtree(BUNDLED / name, ignore_errors=True)
    folder = shutil.copytree(trained, BUNDLED / name)
    for part, place in {name: folder, f"{name}-vocoder": folder / VOCODER_FOLDER}.items():
        if part in _SPEECH:
            card, is_arctic = read_card(place), name == SLT
            data = f"{_ARCTIC_DATA * is_arctic}Synthetic speech: {_SPEECH[part]}. {KOKORO_DATA}"
            licence = _ARCTIC_LICENCE * is_arctic + _LICENCES[card.kind]
            card = replace(card, name=part, data=data, licence=licence)
            if part in DESCRIPTIONS:
                speaker = replace(card.speaker, name=part, description=DESCRIPTIONS[part])
                card = card.narrowed_to(replace(speaker, gender=SPEAKERS[part].gender))
            write_card(card, place)
            if is_arctic:
                shutil.copyfile(material / SLT / "COPYING", place / "NOTICE")
        elif place.exists():  # It is a copy of a bundled vocoder, whose name will do.
            write_card(replace(read_card(folder), vocoder=read_card(place).name), folder)
            shutil.rmtree(place)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="STAGE", help="default: all, in order")
    add_folders(parser)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for stage in STAGES:
        if stage.name in (arguments.names or [stage.name]):
            if not (arguments.work / stage.name).exists():
                train(stage, arguments.material, arguments.work)
            if stage.name in _SPEECH and not stage.name.endswith("-vocoder"):
                bundle(stage.name, arguments.work / stage.name, arguments.material)


if __name__ == "__main__":
    main()
