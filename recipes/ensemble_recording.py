"""Has Kokoro read the shared model's parts, and measures and aligns them and the recordings.

Each part is kept as it is finished, so a stopped run carries on. Only features are stored.
"""

import multiprocessing
import pickle
from collections.abc import Collection
from functools import partial
from pathlib import Path

from declaim.audio.resampling import resample
from declaim.core.files import atomic_output
from declaim.errors import AudioError
from declaim.training.alignment import Transcribed, align_clips, judge_alignments
from declaim.training.features import BASE_MEL, analyse, cache_features, save_features
from declaim.training.hardware import on_device, prepare_process
from declaim.training.preparation import Material
from recipes.ensemble_corpus import Line, Part, plan_parts
from recipes.speakers import SPEAKERS


def record_parts(
    material: Path, folder: Path, languages: Collection[str], processes: int, device: str
) -> None:
    (folder / "features").mkdir(parents=True, exist_ok=True)
    if not (script := folder / "script.pickle").exists():
        with atomic_output(script) as unfinished:
            unfinished.write_bytes(pickle.dumps(plan_parts(material)))
    parts = {
        folder / f"{index:04}.part": part
        for index, part in enumerate(pickle.loads(script.read_bytes()))
    }
    missing = [
        (path, part)
        for path, part in parts.items()
        if part[0].words[0].language in languages and not path.exists()
    ]
    with multiprocessing.get_context("spawn").Pool(processes, prepare_process, (1,)) as pool:
        pool.starmap(partial(_record_part, material, device), missing, chunksize=1)


def recorded(folder: Path) -> Material:
    """The clips of the parts that are finished."""
    parts = (pickle.loads(path.read_bytes()) for path in sorted(folder.glob("*.part")))
    return Material([alignment for part in parts for alignment in part])


def _record_part(material: Path, device: str, path: Path, part: Part) -> None:
    clips = []
    for index, line in enumerate(part):
        name = f"{path.stem}-{index:03}"
        try:
            features = _features(line, material, path.with_name("features") / name, device)
        except AudioError:
            continue
        clips.append(Transcribed(name, features, line.words, line.speakers))
    alignments, _ = judge_alignments(clips, align_clips(clips))
    with atomic_output(path) as unfinished:
        unfinished.write_bytes(pickle.dumps(alignments))
    print(f"Part {path.stem}: kept {len(alignments)} of {len(part)} clips", flush=True)


def _features(line: Line, material: Path, path: Path, device: str) -> Path:
    from recipes.teachers.kokoro import Kokoro, load_kokoro

    if isinstance(line.source, Path):
        return cache_features(material / line.source, path.parent)
    voices = {SPEAKERS[name].teacher: share for name, share in line.speakers.items()}
    with on_device(device):
        samples = load_kokoro().speak(line.source, voices)
    save_features(analyse(resample(samples, Kokoro.sample_rate, BASE_MEL.sample_rate)), path)
    return path
