"""`declaim train`: the stages that turn a dataset into a voice or a vocoder folder."""

import logging
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from declaim.audio.loudness import loudness
from declaim.audio.mel import MelSpec
from declaim.engine import load_voice
from declaim.engine.voice import VOICE_LUFS
from declaim.errors import TrainingError
from declaim.models.source_filter import SourceFilter
from declaim.models.storage import build_model, load_model, save_model
from declaim.models.tacotron2.model import Tacotron2
from declaim.script import Phrase
from declaim.speech import Delivery
from declaim.text.tokens import SYMBOLS
from declaim.training.alignment import Transcribed
from declaim.training.dataset import read_dataset
from declaim.training.features import load_features
from declaim.training.loop import Budget, Model, Objective, Run
from declaim.training.objectives.tacotron2 import Tacotron2Objective
from declaim.training.objectives.vocoder import Recording, VocoderObjective
from declaim.training.plan import Plan, check_plan, open_work_folder
from declaim.training.preparation import aligned_examples, transcribe
from declaim.voices import Card, Stored
from declaim.voices.card import VOCODER_FOLDER, read_card, write_card
from declaim.voices.sizes import SourceFilterSizes, Tacotron2Sizes

log = logging.getLogger(__name__)

_ACOUSTIC_SHARE = 0.6
_HELD_OUT_EVERY = 50
_LEVEL_CLIPS = 30


def train(plan: Plan) -> None:
    """Carry out a plan, or carry on with it. The output appears only when it is whole."""
    check_plan(plan)
    listed = read_dataset(plan.dataset)
    open_work_folder(plan)
    torch.manual_seed(plan.seed)
    spec = plan.start.card.mel if plan.start else MelSpec()
    clips = transcribe(listed, spec, plan.work / "features")
    with tempfile.TemporaryDirectory(prefix=".declaim-", dir=plan.output.parent) as scratch:
        folder = Path(scratch) / "new"
        if plan.model == "tacotron2":
            _make_voice(plan, spec, clips, folder)
        else:
            _make_vocoder(plan, spec, clips, folder, plan.output.name, plan.budget)
        if plan.output.exists():
            plan.output.replace(Path(scratch) / "old")
        folder.replace(plan.output)


def _make_voice(plan: Plan, spec: MelSpec, clips: Sequence[Transcribed], folder: Path) -> None:
    name = plan.output.name
    sizes = plan.start.card.sizes if plan.start else Tacotron2Sizes()
    card = Card(
        name,
        "voice",
        "tacotron2",
        sizes,
        spec,
        *_credits(plan),
        "duration",
        SYMBOLS,
        VOCODER_FOLDER,
    )
    model = load_model(plan.start) if plan.start else build_model(card)
    assert isinstance(model, Tacotron2)
    examples = aligned_examples(clips)
    held_out = examples[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]
    del examples[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]
    objective = Tacotron2Objective(model, examples)
    objective.centre_on_speaker()
    budget = plan.budget if plan.vocoder else plan.budget.share(_ACOUSTIC_SHARE)
    model = _run(plan, objective, "acoustic", budget)
    objective.calibrate(model, held_out or examples)
    save_model(model, card, folder)
    if plan.vocoder:
        shutil.copytree(plan.vocoder.folder, folder / VOCODER_FOLDER)
    else:
        rest = plan.budget.share(1 - _ACOUSTIC_SHARE)
        _make_vocoder(plan, spec, clips, folder / VOCODER_FOLDER, f"{name}-vocoder", rest)
    set_level(folder, clips)


def _make_vocoder(
    plan: Plan, spec: MelSpec, clips: Sequence[Transcribed], folder: Path, name: str, budget: Budget
) -> None:
    start = plan.start.own_vocoder() if plan.start else None
    sizes = start.card.sizes if start else SourceFilterSizes()
    card = Card(name, "vocoder", "source-filter", sizes, spec, *_credits(plan))
    model = load_model(start) if start else build_model(card)
    assert isinstance(model, SourceFilter)
    if plan.mels_from:
        recordings = _predicted_recordings(plan.mels_from, clips, plan.work / "predicted")
    else:
        recordings = [Recording(c.features, len(load_features(c.features).mel)) for c in clips]
    save_model(_run(plan, VocoderObjective(model, recordings), "vocoder", budget), card, folder)


def _predicted_recordings(
    voice: Stored, clips: Sequence[Transcribed], folder: Path
) -> list[Recording]:
    model, examples = load_model(voice), aligned_examples(clips)
    assert isinstance(model, Tacotron2)
    log.info("Predicting mels with %s", voice.card.name)
    folder.mkdir(exist_ok=True)
    recordings: dict[Path, Recording] = {}
    for example, predicted in Tacotron2Objective(model, examples).predicted_mels():
        source, path = example.features, folder / f"{example.features.stem}.npy"
        mel = np.load(path) if source in recordings else load_features(source).mel.copy()
        mel[example.start : example.start + example.frames] = predicted
        np.save(path, mel)
        recordings[source] = Recording(source, len(mel), path)
    return list(recordings.values())


def _run(plan: Plan, objective: Objective[Model], stage: str, budget: Budget) -> Model:
    def report(step: int, progress: float, losses: dict[str, float]) -> None:
        terms = ", ".join(f"{name} {value:.3f}" for name, value in losses.items())
        log.info("%s %3.0f%%, step %d: %s", stage, 100 * progress, step, terms)

    log.info("Training the %s model", stage)
    return Run(objective, plan.work / f"{stage}.checkpoint", plan.seed).train(budget, report)


def _credits(plan: Plan) -> tuple[str, str]:
    """The card's `data` and `licence`, which carry those of the starting weights."""
    data = f"Recordings in {plan.dataset.resolve().name}."
    licence = "Not stated."
    if plan.start:
        data += f" Started from {plan.start.card.name}: {plan.start.card.data}"
        licence += f" {plan.start.card.name}: {plan.start.card.licence}"
    return plan.data or data, plan.licence or licence


def set_level(folder: Path, clips: Sequence[Transcribed]) -> None:
    """Store the gain that brings the voice in `folder` to the level that all voices share."""
    voice, card = load_voice(folder, threads=1), read_card(folder)
    phrases = [Phrase("", (0, 0), clip.words) for clip in clips[:_LEVEL_CLIPS]]
    samples = np.concatenate([take.samples for take in voice.takes(phrases, Delivery())])
    shortfall = VOICE_LUFS - loudness(samples, voice.sample_rate)
    if not abs(shortfall) < 60:
        raise TrainingError("the trained voice is silent; train it for longer")
    write_card(replace(card, gain_db=round(card.gain_db + shortfall, 2)), folder)
