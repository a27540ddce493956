"""What a trained voice can hand to another model: its mels, or its durations."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from declaim.models.autoregressive import Autoregressive
from declaim.models.non_attentive.model import NonAttentiveTacotron
from declaim.models.storage import load_model
from declaim.text.timing import is_phone, takes_time, whole_frames
from declaim.training.examples import Example
from declaim.training.features import load_features
from declaim.training.objectives.attention import AttentionObjective
from declaim.training.objectives.base import AcousticObjective
from declaim.training.objectives.duration import DurationObjective
from declaim.training.preparation import Material
from declaim.voices import Card, Stored

log = logging.getLogger(__name__)


def acoustic_objective(
    model: nn.Module,
    card: Card,
    examples: Sequence[Example],
    held_out: Sequence[Example] = (),
    batch_scale: int = 1,
) -> AcousticObjective[Any]:
    examples, held_out = (
        [each.converted(card.mel) for each in part] for part in (examples, held_out)
    )
    if isinstance(model, NonAttentiveTacotron):
        return DurationObjective(model, examples, held_out, card, batch_scale)
    assert isinstance(model, Autoregressive)
    return AttentionObjective(model, examples, held_out, card, batch_scale)


def save_predicted_mels(voice: Stored, material: Material, folder: Path) -> None:
    """Write each clip's teacher-forced mel where `Material.recordings` looks for it."""
    log.info("Predicting mels with %s", voice.card.name)
    folder.mkdir(exist_ok=True)
    examples, held_out = material.examples(voice.card)
    model, begun = load_model(voice).to(torch.get_default_device()), set()
    objective = acoustic_objective(model, voice.card, [*examples, *held_out])
    for example, predicted in objective.predicted_mels():
        path = folder / f"{example.features.stem}.npy"
        mel = np.load(path) if path in begun else load_features(example.features).mel.copy()
        mel[example.start : example.start + example.frames] = predicted
        np.save(path, mel)
        begun.add(path)


def attended_durations(voice: Stored, examples: Sequence[Example]) -> list[Example]:
    """The examples, timed by the voice's most diagonal head."""
    log.info("Timing phonemes with %s", voice.card.name)
    objective = acoustic_objective(load_model(voice), voice.card, examples)
    assert isinstance(objective, AttentionObjective)
    originals = {id(twin): each for twin, each in zip(objective.examples, examples, strict=True)}
    retimed = []
    for twin, tokens, alignment in objective.alignments():
        example, timed = originals[id(twin)], takes_time(tokens)
        # Attention on a token that takes no time, such as a boundary, goes to those beside it.
        edges = np.append(0, np.cumsum(alignment.sum(axis=0))) / alignment.sum()
        places = np.flatnonzero(timed)
        between = (edges[places[:-1] + 1] + edges[places[1:]]) / 2
        wanted = np.zeros(len(timed), np.float32)
        wanted[timed] = np.diff([0, *between, 1]) * example.frames
        durations = whole_frames(wanted, at_least=is_phone(tokens).astype(np.int64))
        if durations.sum() == example.frames:
            retimed.append(replace(example, durations=durations))
    return retimed


def save_durations(examples: Sequence[Example], path: Path) -> None:
    rows = ({"tokens": each.tokens.symbols, "frames": each.durations.tolist()} for each in examples)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
