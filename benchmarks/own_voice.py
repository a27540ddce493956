"""Training one's own voice: what `check` finds, and how near the voice comes to its speaker."""

import argparse
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import soundfile

from benchmarks.harness.bench import Bench, launch, run_parts, speak, timed
from benchmarks.harness.markdown import print_table
from benchmarks.harness.spoiling import PLANTED, spoiled_copy, with_hum
from declaim.audio.reading import read_audio
from declaim.audio.resampling import resample
from declaim.core.speech import Floats
from declaim.models.storage import load_model
from declaim.render.speech import Speech
from declaim.training.datasets.checking import check_clips
from declaim.training.datasets.clips import read_dataset
from declaim.training.features import BASE_MEL, analyse
from declaim.training.hardware import prepare_process
from declaim.training.loop import Trainer
from declaim.training.preparation import prepare
from declaim.training.teachers import acoustic_objective
from declaim.voices import find_voice

_SENTENCES = 100
_RECORDINGS = 60
_RATE = BASE_MEL.sample_rate
_CEPSTRA = np.cos(np.pi / 80 * np.outer(np.arange(80) + 0.5, np.arange(1, 20))) / 80
_HUM_HZ, _HUM_DB = 50.05, -20
_LOWERED = 0.88


def faults(bench: Bench, arguments: argparse.Namespace) -> None:
    clips = read_dataset(arguments.dataset or bench.material.path("data/kathleen"))
    with tempfile.TemporaryDirectory() as folder:
        planted = spoiled_copy(clips, Path(folder, "copy"), each=20)
        findings = check_clips(read_dataset(Path(folder, "copy")), Path(folder)).findings
    found = {(finding.clip, finding.problem) for finding in findings}
    rows = [
        (kind, f"{sum(pair in found for pair in planted.items() if pair[1] == kind)} of 20")
        for kind in PLANTED
    ]
    flagged = sorted(
        f"{clip}: {problem}" for clip, problem in found if clip and clip not in planted
    )
    rows.append(
        (
            "Findings in the other clips",
            f"{len(flagged)} in {len(clips) - len(planted)}: {', '.join(flagged)}",
        )
    )
    print_table("Planted faults that `check` finds:", ["Fault", "Found"], rows)


def humming_man(bench: Bench, arguments: argparse.Namespace) -> None:
    """Makes --dataset: Piper's `john`, slowed to a low pitch, with hum; and a clean twin."""
    from recipes.teachers.piper import PiperTeacher

    teacher, rng = PiperTeacher("john"), np.random.default_rng(0)
    clips = read_dataset(bench.material.path("data/kathleen"))[:360]
    folders = [arguments.dataset, arguments.dataset.with_name(f"{arguments.dataset.name}-clean")]
    for clip in clips:
        low = resample(teacher.read(clip.text), round(_RATE * _LOWERED), _RATE) / np.float32(2)
        for folder, samples in zip(
            folders, (with_hum(low, _RATE, _HUM_HZ, _HUM_DB, rng), low), strict=True
        ):
            folder.mkdir(exist_ok=True)
            soundfile.write(folder / f"{clip.name}.flac", samples, _RATE)
            (folder / f"{clip.name}.txt").write_text(clip.text, encoding="utf-8")


def likeness(bench: Bench, arguments: argparse.Namespace) -> None:
    texts, clips = bench.material.harvard()[:_SENTENCES], read_dataset(arguments.dataset)
    chosen = [clip for clip in clips[:: len(clips) // _RECORDINGS or 1] if clip.audio]
    recordings = [Speech(read_audio(clip.audio, _RATE), _RATE) for clip in chosen if clip.audio]
    voice, start = (speak(bench.system(name), texts) for name in (arguments.voice, arguments.start))
    (hz, timbre), (own_hz, own), (_, starting) = map(_traits, (voice, recordings, start))
    rows = [
        (
            "Word errors, Whisper base",
            f"{bench.judges.word_error_rate('whisper', texts, voice):.1%}",
            "",
        ),
        (
            "Predicted MOS",
            *(f"{bench.judges.predicted_mos(each):.2f}" for each in (voice, recordings)),
        ),
        ("Median pitch, Hz", f"{hz:.0f}", f"{own_hz:.0f}"),
        (
            f"Cepstral distance to the recordings, and to {arguments.start}",
            f"{np.linalg.norm(timbre - own):.3f}, {np.linalg.norm(timbre - starting):.3f}",
            "",
        ),
        ("Power at 45 to 55 Hz, dB", *(f"{_hum_db(each):.1f}" for each in (voice, recordings))),
    ]
    print_table(
        f"`{Path(arguments.voice).name}`, on {len(texts)} sentences:",
        ["", "The voice", "The recordings"],
        rows,
    )


def cost(bench: Bench, arguments: argparse.Namespace) -> None:
    """A step of the default voice on one thread, with and without bfloat16."""
    prepare_process(threads=1)
    stored, rows = find_voice(None), []
    with tempfile.TemporaryDirectory() as folder:
        material = prepare(bench.material.path("data/ljspeech"), Path(folder))
        examples, _ = material.examples(stored.card)
        for name, has_bfloat16 in {"bfloat16": True, "float32": False}.items():
            with patch("torch.cpu._is_avx512_bf16_supported", return_value=has_bfloat16):
                objective = acoustic_objective(load_model(stored).train(), stored.card, examples)
                run = Trainer(objective, Path(folder, "unused"), 0)
                seconds = [timed(partial(run.find_gradients, at), runs=4) for at in (0, 1)]
                rows.append((name, *(f"{each:.2f}" for each in seconds)))
    header = ["Arithmetic", "Teacher-forced, s", "Against the discriminators, s"]
    print_table("One batch of the acoustic model:", header, rows)


def _traits(clips: Sequence[Speech]) -> tuple[float, Floats]:
    """The median pitch, and the mean cepstrum of voiced frames without their level."""
    features = [analyse(clip.samples) for clip in clips[:_RECORDINGS]]
    hz = np.concatenate([each.hz[each.voiced] for each in features])
    mel = np.concatenate([each.mel[each.voiced] for each in features])
    return float(np.median(hz)), mel.mean(axis=0) @ _CEPSTRA


def _hum_db(clips: Sequence[Speech]) -> float:
    samples = np.concatenate([clip.samples for clip in clips])
    power, hz = np.abs(np.fft.rfft(samples)) ** 2, np.fft.rfftfreq(len(samples), 1 / _RATE)
    return float(10 * np.log10(power[abs(hz - 50) < 5].sum() / power.sum()))


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dataset", type=Path, metavar="FOLDER")
    parser.add_argument("--voice", metavar="NAME|FOLDER", help="what was trained on it")
    parser.add_argument("--start", default="clara", metavar="NAME", help="what that started from")


if __name__ == "__main__":
    launch(
        lambda: run_parts(
            "Your own voice", __doc__, [faults, humming_man, likeness, cost], _add_options
        )
    )
