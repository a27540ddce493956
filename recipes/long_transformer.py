"""Trains `transformer` further, on long sentences: `python -m recipes.long_transformer`.

The result stays in the work folder, for `python -m benchmarks.guard table --raw FOLDER --guarded
FOLDER` to judge. Run it again to carry on where it stopped.
"""

import argparse
import os
import random
import subprocess
import sys
from pathlib import Path

from recipes.clara_corpus import hazard
from recipes.corpora import add_folders, reserved_sentences, without_punctuation
from recipes.prose import book_sentences, lj_speech_sentences
from recipes.recording import record
from recipes.teachers.clara import ClaraTeacher

_SENTENCES = 3000
_HAZARD_SHARE = 0.4


def long_sentences(material: Path) -> list[str]:
    """Prose and runs with no grammar, mostly of 5 to 15 seconds, and some short ones."""
    rng, reserved = random.Random(3), reserved_sentences(material)
    prose = lj_speech_sentences(material / "ljspeech-transcripts.txt")
    prose += book_sentences(material / "texts" / "sherlock-holmes.txt")
    prose = [line for line in prose if without_punctuation(line) not in reserved]
    words = sorted({word for line in prose for word in line.split() if word.isalpha()})

    def hazards() -> str:
        runs = (hazard(rng, words, rng.choice(prose).split()) for _ in range(rng.randint(1, 5)))
        return " ".join(run.replace(".", "") for run in runs).rstrip(",") + "."

    weighted = rng.choices(prose, [len(line) for line in prose], k=_SENTENCES)
    return list(dict.fromkeys(hazards() if rng.random() < _HAZARD_SHARE else s for s in weighted))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=3.0, help="of speech by clara")
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--processes", type=int, default=os.cpu_count() or 1)
    add_folders(parser)
    arguments = parser.parse_args()
    work, sentences = arguments.work / "long-transformer", long_sentences(arguments.material)
    record(ClaraTeacher, sentences, work / "reading", arguments.hours, arguments.processes)
    command = [sys.executable, "-m", "declaim", "train", "reading", "-o", "transformer-long"]
    command += ["--from", "transformer", "--vocoder", "clara", "--steps", str(arguments.steps)]
    subprocess.run([*command, "--threads", str(arguments.processes)], cwd=work, check=True)


if __name__ == "__main__":
    main()
