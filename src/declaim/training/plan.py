"""What a training run is asked to do, and the checks on it that come before any work."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from declaim.core.script import DEFAULT_LANGUAGE
from declaim.errors import TrainingError, UsageError
from declaim.text.tokens import SYMBOLS
from declaim.training.datasets.recordings import Recordings
from declaim.training.loop import Budget
from declaim.training.presets import new_card
from declaim.voices import Card, Stored
from declaim.voices.card import VOICE_MODELS
from declaim.voices.finding import SHARED_MODEL, find
from declaim.voices.sizes import DurationSizes
from declaim.voices.speakers import Speaker
from declaim.voices.writing import check_replaceable

NEAREST = "nearest"
_RUN_FORMAT = 2
"""In format 1, a new duration voice had one speaker and read ARPAbet."""
_EXPORT_SECONDS = 25
_DEFAULT_SECONDS = 30 * 60
_ADAPTS_BELOW_SECONDS = 60 * 60
_STARTS = {
    "duration": SHARED_MODEL,
    "source-filter": SHARED_MODEL,
    "location": "tacotron2",
    "forward": "tacotron2",
    "multi-head": "transformer",
    "wavenet": "wavenet",
    "wavernn": "wavernn",
}


@dataclass(frozen=True, slots=True)
class Plan:
    """The options of `declaim train`. None leaves a choice to `start`, or to the defaults."""

    dataset: Path | Recordings
    output: Path
    work: Path
    """Holds features and checkpoints, from which the same plan resumes."""
    budget: Budget
    """With no limit, the amount of speech decides."""
    start: str | None = NEAREST
    """The voice or vocoder whose weights training starts from."""
    model: str | None = None
    attention: str | None = None
    preset: str | None = None
    mel: str | None = None
    vocoder: Stored | None = None
    """A vocoder for the new voice to take as it is, in place of training one."""
    mels_from: Stored | None = None
    """A voice whose teacher-forced mels a vocoder learns from, in place of the true ones."""
    durations_from: Stored | None = None
    """A voice whose attention gives a duration voice its durations, in place of the aligner."""
    data: str = ""
    licence: str = ""
    consent: str | None = None
    language: str = DEFAULT_LANGUAGE
    batch_scale: int = 1
    """Makes each batch so many times larger."""
    adversarial: bool = False
    """Whether a source-filter vocoder is trained against discriminators too."""
    seed: int = 0
    device: str = "cpu"
    progress: Callable[[str, float], None] = lambda stage, done: None
    """Is told the stage, and the share of it that is done."""

    @property
    def source(self) -> str:
        """The name of the dataset, or of the recordings."""
        paths = [self.dataset] if isinstance(self.dataset, Path) else self.dataset.files
        return ", ".join(path.resolve().name for path in paths)


def choose(plan: Plan) -> tuple[Card, list[Stored]]:
    """The model to train, and the bundled or named voices that it may start from."""
    if plan.start in (None, NEAREST):
        model = plan.model or "tacotron2"
        is_compact = plan.preset in (None, "compact") and plan.mel != "paper"
        usual = {"tacotron2": "duration" if is_compact else "location", "transformer": "multi-head"}
        card = new_card(
            model, plan.attention or usual.get(model), plan.preset or "compact", plan.mel
        )
        name = _STARTS.get(card.attention or model) if plan.start and is_compact else None
        start = find(name) if name else None
        card = _continued(replace(plan, mel=None), start) if start else card
    else:
        start = find(plan.start)
        card = _continued(plan, start)
    _check(plan, card)
    return card, [replace(start, card=voice) for voice in start.card.voices()] if start else []


def own_card(plan: Plan, card: Card, start: Stored | None) -> Card:
    """The card under its new name. A voice has one speaker, who begins as `start`'s."""
    name, earlier = plan.output.name, _earlier_run(plan)
    if not card.takes_speaker:
        return replace(card, name=name, speakers=())
    if earlier and earlier["format"] == 1:  # Its checkpoint holds all the weights that it needs.
        return replace(
            card, name=name, sizes=DurationSizes(), symbols=SYMBOLS, speakers=(), languages=()
        )
    vector = start.card.speaker.vector if start else ()
    return card.narrowed_to(Speaker(name, plan.language, vector=vector))


def _continued(plan: Plan, start: Stored) -> Card:
    model = plan.model or start.card.architecture
    if model in VOICE_MODELS and start.card.kind != "voice":
        raise UsageError(f"{start.card.name} is a vocoder; start a voice --from a voice")
    card = start.card if model in VOICE_MODELS else start.own_vocoder().card
    if card.architecture in ("waveglow", "griffin-lim"):
        raise UsageError(f"Declaim does not train {card.architecture}; choose another --from")
    attention = plan.attention or card.attention
    if model != card.architecture or (attention == "duration") != (card.attention == "duration"):
        kind = " with ".join(filter(None, [card.architecture, card.attention]))
        raise UsageError(f"{card.name} is {kind}, and cannot become another kind; use --from none")
    if plan.preset not in (None, "compact") or plan.mel:
        raise UsageError(f"{card.name} has its own sizes and mel; for others use --from none")
    return replace(card, attention=attention)


def _check(plan: Plan, card: Card) -> None:
    if plan.attention and card.architecture != "tacotron2":
        raise UsageError("--attention is a setting of Tacotron 2; leave it out")
    if card.kind == "voice" and plan.mels_from:
        raise UsageError("--mels-from is for training a vocoder; name one with --model")
    if card.kind != "voice" and plan.vocoder:
        raise UsageError("--vocoder is for training a voice; start a vocoder with --from")
    if card.kind == "voice" and not card.takes_speaker and plan.language != DEFAULT_LANGUAGE:
        raise UsageError(
            f"this model reads only {DEFAULT_LANGUAGE}; leave out --from, --model and --attention"
        )
    if plan.vocoder:
        plan.vocoder.fitted_to(replace(card, name=plan.output.name))
    if plan.mels_from:
        Stored(plan.output, replace(card, name=plan.output.name)).fitted_to(plan.mels_from.card)
    if teacher := plan.durations_from:
        if card.attention != "duration":
            raise UsageError("--durations-from is for a voice with --attention duration")
        if teacher.card.attention == "duration" or teacher.card.reads != "phonemes":
            raise UsageError(f"{teacher.card.name} has no attention over phonemes; try transformer")
    if plan.work.resolve().is_relative_to(plan.output.resolve()):
        raise UsageError("the work folder is inside the output; choose another --work")
    check_replaceable(plan.output)


def adapts(plan: Plan, card: Card, start: Stored | None, speech_seconds: float) -> bool:
    """Whether to adapt a model that knows many speakers, which is quicker than to train it.

    Adapting moves the encoder too little to teach it a language.
    """
    is_little = speech_seconds < _ADAPTS_BELOW_SECONDS and plan.language in card.languages
    return bool(start) and card.takes_speaker and is_little and not _earlier_run(plan)


def budget_after_preparing(plan: Plan, seconds: float, is_adapting: bool) -> Budget:
    """What is left for the stages. A resumed run finds its features ready, so it is remembered."""
    record = plan.work / "preparation-seconds.txt"
    if not record.exists():
        record.write_text(f"{seconds:.0f}\n")
    is_unlimited = min(plan.budget.steps, plan.budget.seconds) == math.inf
    total = _DEFAULT_SECONDS if is_unlimited and not is_adapting else plan.budget.seconds
    return replace(
        plan.budget, seconds=max(total - float(record.read_text()) - _EXPORT_SECONDS, total / 4)
    )


def credited(plan: Plan, card: Card, start: Stored | None) -> Card:
    """The card with its `data` and `licence`, which carry those of the starting weights."""
    data, licence = f"Recordings in {plan.source}.", "Not stated."
    if start:
        data += f" Started from {start.card.name}: {start.card.data}"
        licence += f" {start.card.name}: {start.card.licence}"
    data, licence = plan.data or data, plan.licence or licence
    return replace(card, data=data, licence=licence, consent=plan.consent)


def earlier_start(plan: Plan) -> str | None:
    """The name of what the run in the work folder started from, if there is such a run."""
    return (_earlier_run(plan) or {}).get("from")


def record_run(plan: Plan, card: Card, start: Stored | None) -> None:
    """Note in the work folder which run it holds, or check that it is this one."""
    run = {
        "format": _RUN_FORMAT,
        "model": card.architecture,
        "from": start and start.card.name,
        "dataset": plan.source,
    }
    if (earlier := _earlier_run(plan)) is None:
        (plan.work / "run.json").write_text(json.dumps(run, indent=2) + "\n", encoding="utf-8")
    elif earlier | {"format": _RUN_FORMAT} != run:
        raise TrainingError(
            f"{plan.work} holds a run with another dataset, --model or --from; "
            "delete it, or choose another --work"
        )


def _earlier_run(plan: Plan) -> dict[str, Any] | None:
    record = plan.work / "run.json"
    if not any(plan.work.glob("*.checkpoint")) or not record.exists():
        return None
    run: dict[str, Any] = json.loads(record.read_bytes())
    return run
