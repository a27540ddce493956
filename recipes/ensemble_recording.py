"""Has Kokoro read the shared model's parts, and measures and aligns them and the recordings.

Each part is kept as it is finished, so a stopped run carries on. Only features are stored.
"""

import multiprocessing
import pickle
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from safetensors.torch import load_model, save_model

from declaim.audio.mel import mel_spectrogram
from declaim.audio.resampling import resample
from declaim.core.files import atomic_output
from declaim.errors import AudioError
from declaim.training.alignment import Transcribed
from declaim.training.datasets.checking import align_and_judge
from declaim.training.features import BASE_MEL, analyse, cache_features, save_features
from declaim.training.hardware import on_device, prepare_process
from declaim.training.loop import Budget, Trainer
from declaim.training.preparation import Material
from recipes.ensemble_corpus import Line, Part, plan_parts
from recipes.speakers import SPEAKERS
from recipes.teachers.kokoro import Kokoro, load_kokoro
from recipes.teachers.mel_head import MelHead, MelHeadObjective, save_inputs

_HEAD_FILE = "mel-head.safetensors"
_HEAD_STEPS = 1500


def planned_parts(material: Path, folder: Path) -> list[Part]:
    (folder / "features").mkdir(parents=True, exist_ok=True)
    if not (script := folder / "script.pickle").exists():
        with atomic_output(script) as unfinished:
            unfinished.write_bytes(pickle.dumps(plan_parts(material)))
    return list(pickle.loads(script.read_bytes()))


def record_parts(
    material: Path, folder: Path, chosen: Sequence[int], sketch: bool, processes: int, device: str
) -> None:
    """Record the `chosen` parts that are missing. With `sketch`, the mel head finishes Kokoro's."""
    parts = planned_parts(material, folder)
    paths = {folder / f"{index:04}.part": parts[index] for index in chosen}
    missing = [(path, part) for path, part in paths.items() if not path.exists()]
    with multiprocessing.get_context("spawn").Pool(processes, prepare_process, (1,)) as pool:
        pool.starmap(partial(_record_part, material, sketch, device), missing, chunksize=1)


def train_mel_head(folder: Path, device: str) -> None:
    """On every clip that Kokoro has spoken whole."""
    with on_device(device):
        objective = MelHeadObjective(sorted((folder / "features").glob("*.inputs")))
        trainer = Trainer(objective, folder / "mel-head.checkpoint", seed=0)
        head = trainer.train(Budget(steps=_HEAD_STEPS))
    save_model(head, str(folder / _HEAD_FILE))


def recorded(folder: Path) -> Material:
    """The clips of the parts that are finished."""
    parts = (pickle.loads(path.read_bytes()) for path in sorted(folder.glob("*.part")))
    return Material([alignment for part in parts for alignment in part])


def _record_part(material: Path, sketch: bool, device: str, path: Path, part: Part) -> None:
    clips = []
    for index, line in enumerate(part):
        name = f"{path.stem}-{index:03}"
        features = path.with_name("features") / name
        try:
            if isinstance(line.source, Path):
                features = cache_features(material / line.source, features.parent)
            else:
                with on_device(device):
                    _read(line, features, _mel_head(path.parent) if sketch else None)
        except AudioError:
            continue
        clips.append(Transcribed(name, features, line.words, line.speakers))
    alignments, _ = align_and_judge(clips)
    with atomic_output(path) as unfinished:
        unfinished.write_bytes(pickle.dumps(alignments))
    print(f"Part {path.stem}: kept {len(alignments)} of {len(part)} clips", flush=True)


def _read(line: Line, path: Path, head: MelHead | None) -> None:
    voices = {SPEAKERS[name].teacher: share for name, share in line.speakers.items()}
    decoding = load_kokoro().decode(str(line.source), voices)
    if head:
        save_features(head.sketch(decoding), path)
        return
    samples = resample(load_kokoro().generate(decoding), Kokoro.sample_rate, BASE_MEL.sample_rate)
    features = analyse(samples)
    save_features(features, path)
    # The analysis trimmed some frames and changed the level, so its start is found by the mel.
    whole, count = mel_spectrogram(samples, BASE_MEL), len(features.mel)
    misfits = [
        np.std(whole[at : at + count] - features.mel) for at in range(len(whole) - count + 1)
    ]
    save_inputs(decoding, int(np.argmin(misfits)), path)


@cache
def _mel_head(folder: Path) -> MelHead:
    head = MelHead()
    load_model(head, folder / _HEAD_FILE)
    return head.eval()
