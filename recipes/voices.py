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

from declaim.render.level import set_level
from declaim.voices.card import VOCODER_FOLDER, read_card, write_card
from declaim.voices.finding import BUNDLED
from recipes.corpora import HOURS, add_folders, record_corpus
from recipes.sharpening import sharpen_voice
from recipes.speakers import DESCRIPTIONS, SPEAKERS

_CLARA_SHARPENING = 0.25
_TRANSFORMER_PHONES = 74
"""Where the guard cuts its sentences. It learned longer ones, but may lose a repeat in those."""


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
    Stage(
        "tacotron2",
        "clara-reading",
        "--steps 1700 --from none --attention location --vocoder clara",
    ),
    Stage(
        "transformer-draft",
        "clara-reading",
        "--steps 1900 --from none --model transformer --vocoder clara",
    ),
    Stage(
        "transformer",
        "clara-long-reading",
        "--steps 1500 --from ./transformer-draft --vocoder clara",
    ),
    Stage("wavenet", "af_heart", "--steps 2000 --from none --model wavenet"),
)

KOKORO_DATA = (
    "Kokoro's makers say that it learned from permissively licensed and public-domain audio, "
    "and from synthetic audio made by closed models."
)
_PIPER_SPEECH = (
    f"{HOURS['piper']:.0f} hours by Piper's en_US-ljspeech-medium, which learned from LJ Speech"
)
_HEART_SPEECH = f"{HOURS['af_heart']} hours by Kokoro-82M's af_heart"
_CLARA_SPEECH = f"{_PIPER_SPEECH}, then {_HEART_SPEECH}"
_READING = f"{HOURS['clara-reading']:.0f} hours by clara, which learned from {_CLARA_SPEECH}"
_SPEECH = {
    "clara": _CLARA_SPEECH,
    "clara-vocoder": _HEART_SPEECH,
    "tacotron2": _READING,
    "transformer": f"{HOURS['clara-long-reading']:.0f} hours of long sentences, after {_READING}",
    "wavenet": _HEART_SPEECH,
}
_LICENCES = {
    "voice": "MIT. Teachers: Kokoro-82M, Apache-2.0; Piper's voice, MIT; LJ Speech, public domain.",
    "vocoder": "MIT. Teacher: Kokoro-82M, Apache-2.0.",
}


def train(stage: Stage, material: Path, work: Path) -> None:
    dataset = record_corpus(stage.corpus, material, work, os.cpu_count() or 1)
    command = [sys.executable, "-m", "declaim", "train", dataset.resolve(), "-o", stage.name]
    subprocess.run([*map(str, command), *stage.options.split()], cwd=work, check=True)


def bundle(name: str, trained: Path) -> None:
    """Copy a voice or vocoder into the package, with the credits of all that it learned from."""
    shutil.rmtree(BUNDLED / name, ignore_errors=True)
    folder = shutil.copytree(trained, BUNDLED / name)
    for part, place in {name: folder, f"{name}-vocoder": folder / VOCODER_FOLDER}.items():
        if part in _SPEECH:
            card, data = read_card(place), f"Synthetic speech: {_SPEECH[part]}. {KOKORO_DATA}"
            card = replace(card, name=part, data=data, licence=_LICENCES[card.kind])
            if part in DESCRIPTIONS:
                speaker = replace(card.speaker, name=part, description=DESCRIPTIONS[part])
                card = card.narrowed_to(replace(speaker, gender=SPEAKERS[part].gender))
            write_card(card, place)
        elif place.exists():  # It is a copy of a bundled vocoder, whose name will do.
            write_card(replace(read_card(folder), vocoder=read_card(place).name), folder)
            shutil.rmtree(place)
    if name == "transformer":
        write_card(replace(read_card(folder), max_phones=_TRANSFORMER_PHONES), folder)
    if name == "clara":
        sharpen_voice(folder, _CLARA_SHARPENING)
        set_level(folder)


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
                bundle(stage.name, arguments.work / stage.name)


if __name__ == "__main__":
    main()
