"""The datasets that the bundled voices learn from: `python -m recipes.corpora NAME`."""

import argparse
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from recipes.clara_corpus import clara_sentences, long_sentences
from recipes.kokoro_corpus import kokoro_sentences
from recipes.piper_corpus import piper_sentences
from recipes.recording import Teacher, record

HOURS = {"piper": 4.02, "af_heart": 2.4, "clara-reading": 6.0, "clara-long-reading": 3.0}
_SENTENCES: dict[str, Callable[[Path, Path], list[str]]] = {
    "piper": piper_sentences,
    "af_heart": partial(kokoro_sentences, seed=0),
    "clara-reading": clara_sentences,
    "clara-long-reading": long_sentences,
}


def add_folders(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--material", type=Path, required=True, help="the folder of texts; see docs/voices.md")
    add("--work", type=Path, default=user_cache_path("declaim-recipes"), help="kept, to resume")


def record_corpus(name: str, material: Path, work: Path, processes: int) -> Path:
    """Record what is still missing of one teacher's dataset, and return its folder."""
    texts = material / "ljspeech-transcripts.txt", material / "texts" / "sherlock-holmes.txt"
    reserved = reserved_sentences(material)
    allowed = [
        line for line in _SENTENCES[name](*texts) if without_punctuation(line) not in reserved
    ]
    record(_teacher(name), allowed, work / name, HOURS[name], processes)
    return work / name


def _teacher(name: str) -> Callable[[], Teacher]:
    if name == "piper":
        from recipes.teachers.piper import PiperTeacher

        return PiperTeacher
    if name.startswith("clara"):
        from recipes.teachers.clara import ClaraTeacher

        return ClaraTeacher
    from recipes.teachers.kokoro import KokoroTeacher

    return partial(KokoroTeacher, name)


def reserved_sentences(material: Path) -> set[str]:
    """The test sentences, which no dataset may hold."""
    files = [*material.glob("sentences/*.txt"), *material.glob("languages/*-test.txt")]
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return set(map(without_punctuation, lines))


def without_punctuation(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=list(HOURS))
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    add_folders(parser)
    arguments = parser.parse_args()
    print(record_corpus(arguments.name, arguments.material, arguments.work, arguments.processes))


if __name__ == "__main__":
    main()
