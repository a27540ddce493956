"""Has a teacher read sentences into an LJ Speech folder, carrying on where it stopped."""

import multiprocessing
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
import soundfile
from numpy.typing import NDArray


class Teacher(Protocol):
    sample_rate: int

    def read(self, text: str) -> NDArray[np.float32]: ...


_teacher: Teacher


def record(
    make_teacher: Callable[[], Teacher],
    sentences: Sequence[str],
    folder: Path,
    hours: float,
    processes: int,
) -> None:
    """Record `sentences` in order until `folder` holds `hours` of speech."""
    (folder / "wavs").mkdir(parents=True, exist_ok=True)
    jobs = [(text, folder / "wavs" / f"{index:05}.flac") for index, text in enumerate(sentences)]
    seconds = 0.0
    with (
        multiprocessing.get_context("spawn").Pool(processes, _hire, (make_teacher,)) as pool,
        (folder / "metadata.csv").open("w", encoding="utf-8", buffering=1) as metadata,
    ):
        for (text, path), length in zip(jobs, pool.imap(_record_clip, jobs), strict=True):
            metadata.write(f"{path.stem}|{text}\n")
            seconds += length
            if seconds >= hours * 3600:
                return
    raise ValueError(f"the text ran out after {seconds / 3600:.1f} of {hours} hours")


def _hire(make_teacher: Callable[[], Teacher]) -> None:
    global _teacher
    _teacher = make_teacher()


def _record_clip(job: tuple[str, Path]) -> float:
    text, path = job
    if not path.exists():
        partial = path.with_suffix(".partial")
        soundfile.write(partial, _teacher.read(text), _teacher.sample_rate, format="FLAC")
        partial.replace(path)
    return float(soundfile.info(path).duration)
