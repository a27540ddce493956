"""`declaim train`: the stages that turn a dataset into a voice or a vocoder folder."""

import hashlib
import logging
import math
import shutil
import time
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import nn

from declaim.models.non_attentive.model import NonAttentiveTacotron
from declaim.models.storage import build_model, load_model, save_model
from declaim.render.level import set_level
from declaim.training.datasets.recordings import check_enough
from declaim.training.features import BASE_MEL
from declaim.training.hardware import on_device
from declaim.training.loop import Budget, Trainer
from declaim.training.monitor import Monitor
from declaim.training.objectives.adaptation import VocoderAdaptation, VoiceAdaptation
from declaim.training.objectives.base import Objective, VocoderObjective
from declaim.training.objectives.hifigan import HifiGanObjective
from declaim.training.objectives.source_filter import (
    AdversarialSourceFilterObjective,
    SourceFilterObjective,
)
from declaim.training.objectives.wavenet import WaveNetObjective
from declaim.training.objectives.wavernn import WaveRNNObjective
from declaim.training.plan import (
    Plan,
    adapts,
    budget_after_preparing,
    choose,
    credited,
    earlier_start,
    own_card,
    record_run,
)
from declaim.training.preparation import Material, longest_phrase, prepare
from declaim.training.presets import new_card
from declaim.training.process_group import ProcessGroup
from declaim.training.speakers import nearest
from declaim.training.teachers import (
    acoustic_objective,
    attended_durations,
    save_durations,
    save_predicted_mels,
)
from declaim.voices import Card, Stored, find_vocoder
from declaim.voices.card import GRIFFIN_LIM, NOTICE_FILE, VOCODER_FOLDER
from declaim.voices.writing import adopt_vocoder, atomic_folder

log = logging.getLogger(__name__)

_ACOUSTIC_SHARE = 0.6
_FEWEST_STEPS = 400
_VOCODER_OBJECTIVES: dict[str, type[VocoderObjective[Any]]] = {
    "source-filter": SourceFilterObjective,
    "wavenet": WaveNetObjective,
    "wavernn": WaveRNNObjective,
    "hifi-gan": HifiGanObjective,
}


def train(plan: Plan, group: ProcessGroup, started: float) -> None:
    """Carry out a plan, or carry on with it. Its time counts from `started`, a monotonic time."""
    card, starts = choose(plan)
    with group.leader_first():
        material = _material(plan)
        resumed = [each for each in starts if each.card.name == earlier_start(plan)]
        start = nearest(resumed or starts, material.clips) if starts else None
        card = own_card(plan, card, start)
        if not (is_adapting := adapts(plan, card, start, material.seconds)):
            record_run(plan, card, start)
        budget = budget_after_preparing(plan, time.monotonic() - started, is_adapting)
    torch.manual_seed(plan.seed)  # A teacher's noise is the same in each process, and on resuming.
    stages = Stages(plan, group, material, start, is_adapting)
    with atomic_folder(plan.output) if group.is_leader else nullcontext(plan.output) as folder:
        if card.kind == "voice":
            stages.make_voice(card, folder, budget)
            if group.is_leader and not set_level(folder):
                log.warning("The voice makes no speech yet; train it for longer")
        else:
            stages.make_vocoder(card, folder, budget)


def _material(plan: Plan) -> Material:
    source = plan.dataset
    dataset = source if isinstance(source, Path) else source.dataset_in(plan.work, plan.progress)
    plan.progress("Checking", 0)
    material = prepare(dataset, plan.work / "features", plan.language)
    if dataset is not source:
        check_enough(material.seconds, f"fit their transcripts in {plan.language}")
    return material


@dataclass(frozen=True, slots=True)
class Stages:
    """Trains on material that is ready, and writes the result into a folder."""

    plan: Plan
    group: ProcessGroup
    material: Material
    start: Stored | None
    is_adapting: bool = False

    def make_voice(self, card: Card, folder: Path, budget: Budget) -> None:
        plan = self.plan
        examples, held_out = self.material.examples(card)
        if plan.durations_from:
            examples = attended_durations(plan.durations_from, examples)
            if self.group.is_leader:
                save_durations(examples, plan.work / "durations.jsonl")
        if card.attention != "duration":
            known = card.max_phones if self.start else 0
            card = replace(card, max_phones=max(longest_phrase(card, examples), known))
        vocoder = plan.vocoder or self._kept_vocoder(card)
        share = 1 if vocoder else _ACOUSTIC_SHARE
        with on_device(plan.device):
            model = self._model(card, self.start)
            objective: Objective[Any]
            if self.is_adapting and isinstance(model, NonAttentiveTacotron):
                objective = VoiceAdaptation(model, examples, held_out, card, plan.batch_scale)
            else:
                objective = acoustic_objective(model, card, examples, held_out, plan.batch_scale)
            model = self._run(objective, "acoustic", card, budget.share(share), 1 / share - 1)
        if not vocoder:
            own = (
                self.start.own_vocoder().card
                if self.start
                else new_card("source-filter", None, "compact")
            )
            own = replace(own, name=f"{card.name}-vocoder")
            self.make_vocoder(own, folder / VOCODER_FOLDER, budget.share(1 - share))
        if self.group.is_leader:
            card = replace(
                card, vocoder=adopt_vocoder(vocoder, folder) if vocoder else VOCODER_FOLDER
            )
            self._save(model, card, self.start, folder)

    def make_vocoder(self, card: Card, folder: Path, budget: Budget) -> None:
        start = self.start.own_vocoder() if self.start else None
        predicted = self.plan.work / "predicted" if self.plan.mels_from else None
        with on_device(self.plan.device):
            with self.group.leader_first():
                if self.plan.mels_from and predicted and self.group.is_leader:
                    save_predicted_mels(self.plan.mels_from, self.material, predicted)
                recordings, held_out = self.material.recordings(card.mel, predicted)
            kind = _VOCODER_OBJECTIVES[card.architecture]
            if kind is SourceFilterObjective and self.plan.adversarial:
                kind = AdversarialSourceFilterObjective
            elif self.is_adapting:
                kind = VocoderAdaptation
            objective = kind(self._model(card, start), recordings, held_out, self.plan.batch_scale)
            model = self._run(objective, "vocoder", card, budget, later=0)
        if self.group.is_leader:
            self._save(model, card, start, folder)

    def _save(self, model: nn.Module, card: Card, start: Stored | None, folder: Path) -> None:
        int8 = card.architecture != "hifi-gan"
        save_model(model, credited(self.plan, card, start), folder, int8=int8)
        if start and (start.folder / NOTICE_FILE).exists():
            shutil.copyfile(start.folder / NOTICE_FILE, folder / NOTICE_FILE)

    def _kept_vocoder(self, card: Card) -> Stored | None:
        """None where a source-filter vocoder can be trained as well: no other is so quick."""
        if self.start:
            own = self.start.own_vocoder()
            return None if own.card.architecture == "source-filter" else own
        return find_vocoder(GRIFFIN_LIM) if card.mel.differences(BASE_MEL) else None

    def _model(self, card: Card, start: Stored | None) -> nn.Module:
        torch.manual_seed(self.plan.seed)
        fits = start and start.card.sizes == card.sizes  # If not, a checkpoint has the weights.
        model = load_model(replace(start, card=card)) if start and fits else build_model(card)
        return model.to(torch.get_default_device())

    def _checkpoint(self, stage: str) -> Path:
        """An adaptation begins afresh once its dataset is corrected, or its start is another."""
        if not (self.is_adapting and self.start):
            return self.plan.work / f"{stage}.checkpoint"
        clips = [(clip.features.name, clip.words) for clip in self.material.clips]
        identity = repr((self.start.card, self.plan.adversarial, clips)).encode()
        path = self.plan.work / f"{stage}-{hashlib.sha256(identity).hexdigest()[:8]}.adaptation"
        for stale in set(self.plan.work.glob(f"{stage}-*.adaptation")) - {path}:
            stale.unlink(missing_ok=True)
        return path

    def _run(
        self, objective: Objective[Any], stage: str, card: Card, budget: Budget, later: float
    ) -> nn.Module:
        log.info("Training the %s model", stage)
        objective.prepare(is_new=self.start is None)
        if self.start and budget.steps == math.inf:
            fewest = 1 if self.is_adapting else _FEWEST_STEPS
            steps = max(objective.useful_batches / self.group.batches, fewest)
            budget = replace(budget, steps=steps)
        clips = [(x.features.name, [word.word for word in x.words]) for x in self.material.clips]
        data = hashlib.sha256(repr(clips).encode()).hexdigest()
        run = Trainer(objective, self._checkpoint(stage), self.plan.seed, self.group, data)
        board = self.plan.work / "tensorboard"
        show = partial(self.plan.progress, f"Training the {stage} model")
        monitor = Monitor(stage, card.mel, board, later, show) if self.group.is_leader else None
        with closing(monitor) if monitor else nullcontext():
            model: nn.Module = run.train(budget, monitor)
        objective.calibrate(model)
        return model.cpu()
