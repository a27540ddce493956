"""The training loop, on small models."""

import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from declaim.errors import TrainingError
from declaim.models.storage import build_model, load_model
from declaim.training import loop
from declaim.training.crops import CachedClip
from declaim.training.features import load_features
from declaim.training.objectives.base import Losses, Objective
from declaim.training.objectives.hifigan import HifiGanObjective
from declaim.training.objectives.source_filter import SourceFilterObjective
from declaim.training.objectives.wavenet import WaveNetObjective
from declaim.training.objectives.wavernn import WaveRNNObjective
from declaim.training.prefetch import made_ahead
from declaim.training.presets import new_card
from declaim.training.teachers import acoustic_objective
from declaim.voices import find_voice

SMALL = {
    "location": {
        "embedding": 64,
        "prenet": 32,
        "attention_lstm": 64,
        "decoder_lstm": 64,
        "postnet": 32,
        "zoneout": 0.1,
    },
    "multi-head": {"width": 64, "encoder_layers": 1, "decoder_layers": 1, "postnet": 32},
    "wavenet": {"layers": 2},
    "wavernn": {"width": 16},
    "hifi-gan": {"channels": 32, "block_kernels": (3,), "dilations": ((1,),)},
}
GRADIENTS = """
import sys, torch
from pathlib import Path
from declaim.training.loop import Trainer
from declaim.training.process_group import joined_group
objective = torch.load(sys.argv[1], weights_only=False)
with joined_group("cpu", batches=2) as group:
    Trainer(objective, Path("none"), 0, group).find_gradients(progress=0.9)
    if group.is_leader:
        parts = [objective.model, objective.discriminator]
        torch.save([weight.grad for part in parts for weight in part.parameters()], sys.argv[2])
"""


class Record:
    def __init__(self, stop_at=None):
        self.losses, self.stop_at = [], stop_at

    def stepped(self, step, progress, losses):
        self.losses.append(losses)
        if step == self.stop_at:
            raise KeyboardInterrupt

    def validated(self, step, losses, preview):
        pass


class Drifting(Objective):
    """One weight that climbs for ever, and validates best at 1."""

    rate = 0.02

    def __init__(self, breaks_at=None):
        super().__init__(torch.nn.Linear(1, 1, bias=False))
        torch.nn.init.zeros_(self.model.weight)
        self.breaks_at = breaks_at

    def losses(self, draw, rng, progress):
        return Losses(
            {"loss": -self.model.weight.sum() * (torch.nan if draw == self.breaks_at else 1)}
        )

    def validate(self, model):
        return {"loss": 10 + abs(model.weight.item() - 1)}

    def preview(self, model):
        return None


@pytest.fixture(scope="module")
def objective(material, untrained):
    examples, _ = material.examples(find_voice("clara").card)
    recordings = [
        CachedClip(c.features, len(load_features(c.features).mel)) for c in material.clips
    ]
    stored = find_voice(untrained(int8=False)[0])

    def make(kind):
        torch.manual_seed(0)
        if kind == "source-filter":
            return SourceFilterObjective(load_model(stored.own_vocoder()), recordings, [])
        if kind == "duration":
            return acoustic_objective(load_model(stored), stored.card, examples)
        model = {"location": "tacotron2", "multi-head": "transformer"}.get(kind, kind)
        card = new_card(model, kind if model != kind else None, "compact")
        card = replace(card, sizes=replace(card.sizes, **SMALL[kind]))
        if card.kind == "voice":
            return acoustic_objective(build_model(card), card, examples[:2])
        vocoders = {"wavenet": WaveNetObjective, "wavernn": WaveRNNObjective}
        return vocoders.get(kind, HifiGanObjective)(build_model(card), recordings, [])

    return make


@pytest.fixture(autouse=True)
def _a_checkpoint_every_step(monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)


@pytest.mark.parametrize(
    ("kind", "term", "share"),
    [
        ("duration", "mel", 0.85),
        ("source-filter", "spectrum", 0.85),
        ("location", "after", 0.85),
        ("multi-head", "attention", 0.95),
        ("wavenet", "likelihood", 0.99),
        ("wavernn", "likelihood", 0.99),
        ("hifi-gan", "mel", 0.99),
    ],
)
def test_the_loss_falls(objective, kind, term, share, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_WARM_UP_STEPS", 2)
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 60)
    made, record = objective(kind), Record()
    if kind in ("location", "multi-head"):
        made.rate = 0.015  # A narrow network needs a higher one.
    if kind in SMALL:
        made.prepare(is_new=True)
    before = made.validate(made.model.eval())[term]
    # Tacotron 2 starts at the mean mel, and needs longer to do clearly better.
    budget = loop.Budget(steps=30 if kind == "location" else 12)
    model = loop.Trainer(made, tmp_path / "run.checkpoint", 0).train(budget, record)
    assert made.validate(model)[term] < share * before
    assert ("discriminator" in record.losses[-1]) == (kind in ("duration", "hifi-gan"))


def test_a_resumed_run_ends_as_an_unbroken_one(objective, tmp_path):
    def train(name, stop_at=None):
        run = loop.Trainer(objective("duration"), tmp_path / name, 0)
        return run.train(loop.Budget(steps=6), Record(stop_at)).state_dict()

    with pytest.raises(KeyboardInterrupt):
        train("broken", stop_at=4)
    torch.testing.assert_close(train("broken"), train("whole"), atol=0, rtol=0)


def test_a_checkpoint_of_format_1_resumes(tmp_path):
    path = tmp_path / "run.checkpoint"
    with pytest.raises(KeyboardInterrupt):
        loop.Trainer(Drifting(), path, 0).train(loop.Budget(steps=10), Record(stop_at=4))
    later = ("best", "standing", "data")
    state = {key: value for key, value in torch.load(path).items() if key not in later}
    torch.save(state | {"format": 1}, path)
    record = Record()
    loop.Trainer(Drifting(), path, 0).train(loop.Budget(steps=10), record)
    assert len(record.losses) == 6
    assert record.losses[0]["loss"] == -state["model"]["weight"].item()


def test_a_finished_run_trains_on_from_its_weights_once_its_clips_change(tmp_path):
    def train(data):
        record = Record()
        run = loop.Trainer(Drifting(), tmp_path / "run.checkpoint", 0, data=data)
        run.train(loop.Budget(steps=10), record)
        return [each["loss"] for each in record.losses]

    first, again, corrected = train("first"), train("first"), train("corrected")
    assert (len(first), len(again), len(corrected)) == (10, 0, 10)
    assert corrected[0] < first[-1]


def test_the_weights_that_validated_best_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 60)
    drifting = Drifting()
    best = loop.Trainer(drifting, tmp_path / "run.checkpoint", 0).train(loop.Budget(300), Record())
    assert best.weight.item() == pytest.approx(1, abs=0.3)
    assert drifting.model.weight.item() > 3


def test_a_diverging_run_stops_with_its_last_good_checkpoint(tmp_path):
    with pytest.raises(TrainingError, match="diverged at step 3"):
        loop.Trainer(Drifting(breaks_at=3), tmp_path / "run.checkpoint", 0).train(
            loop.Budget(9), Record()
        )
    state = torch.load(tmp_path / "run.checkpoint")
    assert (state["step"], state["model"]["weight"].isfinite().all()) == (3, True)


def test_batches_that_are_made_ahead_come_in_order(monkeypatch):
    monkeypatch.setattr("declaim.training.prefetch._WORKERS", 1)
    batches = made_ahead(partial(np.full, (1, 2)), first=7)
    assert [next(batches)[0].tolist() for _ in range(3)] == [[7, 7], [8, 8], [9, 9]]


def test_a_damaged_checkpoint_is_named(tmp_path):
    (tmp_path / "run.checkpoint").write_bytes(b"not a checkpoint")
    with pytest.raises(TrainingError, match=r"run\.checkpoint is damaged"):
        loop.Trainer(Drifting(), tmp_path / "run.checkpoint", 0)


def test_two_processes_give_the_gradients_of_one(objective, tmp_path):
    torch.save(objective("duration"), tmp_path / "objective")
    (tmp_path / "gradients.py").write_text(GRADIENTS)
    torchrun = (
        "-m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc-per-node 2".split()
    )
    for name, launcher in {"one": [], "two": torchrun}.items():
        subprocess.run(
            [sys.executable, *launcher, "gradients.py", "objective", name], cwd=tmp_path, check=True
        )
    one, two = (torch.load(tmp_path / name) for name in ("one", "two"))
    assert sum(gradient.abs().sum() for gradient in one) > 1
    torch.testing.assert_close(two, one, atol=1e-5, rtol=1e-3)
