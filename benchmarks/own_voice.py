"""Training one's own voice: what `check` finds, and how near the voice comes to its speaker."""

import argparse
import os
import subprocess
import sys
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
from benchmarks.voices import joined_word_error_rate
from declaim.audio.reading import read_audio
from declaim.audio.resampling import resample
from declaim.models.storage import load_model
from declaim.render.speech import Speech
from declaim.training.datasets.checking import check_clips
from declaim.training.datasets.clips import read_dataset
from declaim.training.features import BASE_MEL
from declaim.training.hardware import prepare_process
from declaim.training.loop import Trainer
from declaim.training.preparation import prepare
from declaim.training.teachers import acoustic_objective
from declaim.voices import find_voice

_SENTENCES = 100
_UNSEEN_CLIPS = 40
_RATE = BASE_MEL.sample_rate
_GAP = round(0.3 * _RATE)
_RMS = 0.06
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
    """Trains on the first --minutes of --dataset as one MP3. The voice reads the last clips."""
    dataset = arguments.dataset or bench.material.path("data/kathleen")
    clips = [clip for clip in read_dataset(dataset) if clip.audio]
    sounds = [read_audio(clip.audio, _RATE) for clip in clips if clip.audio]
    heard = int(np.searchsorted(np.cumsum(list(map(len, sounds))), 60 * arguments.minutes * _RATE))
    unseen = max(heard, len(clips) - (bench.material.tuning or _UNSEEN_CLIPS))
    gap, texts = np.zeros(_GAP, np.float32), bench.material.harvard()[:_SENTENCES]
    with tempfile.TemporaryDirectory() as scratch:
        talk, folder = Path(scratch, "talk.mp3"), Path(scratch, "voice")
        soundfile.write(talk, np.concatenate([np.append(s, gap) for s in sounds[:heard]]), _RATE)
        command = [sys.executable, "-m", "declaim", "train", str(talk), "-o", str(folder)]
        before = os.times().children_user + os.times().children_system
        seconds = timed(partial(subprocess.run, command, check=True, stdout=sys.stderr))
        cpu_seconds = os.times().children_user + os.times().children_system - before
        system = bench.system(str(folder))
        voice, sentences = speak(system, [c.text for c in clips[unseen:]]), speak(system, texts)
    judges, speaker = bench.judges, [Speech(sound, _RATE) for sound in sounds[unseen:]]
    one, other = (judges.speaker_vector(list(map(_levelled, each))) for each in (voice, speaker))
    rows = [
        ("Minutes in all", f"{seconds / 60:.1f}", ""),
        ("Core-minutes", f"{cpu_seconds / 60:.1f}", ""),
        ("Likeness", f"{one @ other:.3f}", ""),
        ("Distill-MOS", *(f"{judges.predicted_mos(each):.2f}" for each in (voice, speaker))),
        ("Whisper base errors", f"{joined_word_error_rate(judges, texts, sentences):.1%}", ""),
        ("Power at 45 to 55 Hz, dB", *(f"{_hum_db(each):.1f}" for each in (voice, speaker))),
    ]
    title = f"{arguments.minutes:g} minutes of `{dataset.name}`, on {len(speaker)} other clips:"
    print_table(title, ["", "The voice", "The speaker"], rows)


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


def _levelled(clip: Speech) -> Speech:
    """Resemblyzer hears level: a speaker is only 0.88 like her own clips made 10 dB louder."""
    return Speech(clip.samples * (_RMS / clip.samples.std()), clip.sample_rate)


def _hum_db(clips: Sequence[Speech]) -> float:
    samples = np.concatenate([clip.samples for clip in clips])
    power, hz = np.abs(np.fft.rfft(samples)) ** 2, np.fft.rfftfreq(len(samples), 1 / _RATE)
    return float(10 * np.log10(power[abs(hz - 50) < 5].sum() / power.sum()))


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dataset", type=Path, metavar="FOLDER")
    parser.add_argument("--minutes", type=float, default=1, help="of it to train on")


if __name__ == "__main__":
    launch(
        lambda: run_parts(
            "Your own voice", __doc__, [faults, humming_man, likeness, cost], _add_options
        )
    )
