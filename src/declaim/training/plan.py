"""What a training run is asked to do, and the checks on it that come before any work."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from declaim.errors import TrainingError, UsageError
from declaim.files import check_writable
from declaim.training.loop import Budget
from declaim.voices import Stored
from declaim.voices.card import CARD_FILE, VOCODER_FOLDER, read_card

_RUN_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Plan:
    dataset: Path
    output: Path
    work: Path
    """Holds features and checkpoints, from which the same plan resumes."""
    budget: Budget
    model: Literal["tacotron2", "source-filter"] = "tacotron2"
    start: Stored | None = None
    """The voice or vocoder whose weights training starts from."""
    vocoder: Stored | None = None
    """A vocoder for the new voice to take as it is, in place of training one."""
    mels_from: Stored | None = None
    """A voice whose teacher-forced mels a vocoder learns from, in place of the true ones."""
    data: str = ""
    licence: str = ""
    seed: int = 0


def check_plan(plan: Plan) -> None:
    if plan.model == "tacotron2" and plan.start and plan.start.card.kind != "voice":
        raise UsageError(f"{plan.start.card.name} is a vocoder; start a voice --from a voice")
    if plan.model == "tacotron2" and plan.mels_from:
        raise UsageError("--mels-from is for training a vocoder; add --model source-filter")
    if plan.model != "tacotron2" and plan.vocoder:
        raise UsageError("--vocoder is for training a voice; start a vocoder with --from")
    if plan.work.resolve().is_relative_to(plan.output.resolve()):
        raise UsageError("the work folder is inside the output; choose another --work")
    if plan.output.exists() and not _holds_only_a_voice(plan.output):
        raise TrainingError(f"{plan.output} holds something other than a voice; name a new folder")
    check_writable(plan.output.with_name(CARD_FILE))


def open_work_folder(plan: Plan) -> None:
    """Make the work folder, or check that the run in it is this one."""
    run = {
        "format": _RUN_FORMAT,
        "model": plan.model,
        "from": plan.start and plan.start.card.name,
        "dataset": plan.dataset.resolve().name,
    }
    record = plan.work / "run.json"
    (plan.work / "features").mkdir(parents=True, exist_ok=True)
    text = json.dumps(run, indent=2) + "\n"
    if any(plan.work.glob("*.checkpoint")) and record.exists() and record.read_text() != text:
        raise TrainingError(
            f"{plan.work} holds a run with another dataset, --model or --from; "
            "delete it, or choose another --work"
        )
    record.write_text(text)


def _holds_only_a_voice(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    known = set()
    if (folder / CARD_FILE).exists():
        known = {CARD_FILE, VOCODER_FOLDER, *read_card(folder).files}
    return all(path.name in known or path.name.startswith(".") for path in folder.iterdir())
