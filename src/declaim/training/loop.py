"""The one training loop: schedule, weight averaging, validation, checkpoints and resuming."""

import copy
import math
import pickle
import time
from collections import defaultdict
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Generic

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from declaim.core.files import atomic_output
from declaim.errors import TrainingError
from declaim.training.monitor import Monitor
from declaim.training.objectives.base import Losses, Model, Objective
from declaim.training.optimiser import Optimiser
from declaim.training.process_group import ProcessGroup

CHECKPOINT_FORMAT = 2
"""Format 1 has no `best` and no `standing`."""
_CHECKPOINT_SECONDS = 60
_WARM_UP_STEPS = 40
_HOLD = 0.3
_VALIDATIONS = 20
_FEWEST_STEPS_BETWEEN_VALIDATIONS = 25
_DIVERGED = 4
"""Times the lowest validation loss so far."""


@dataclass(frozen=True, slots=True)
class Budget:
    """A run ends at whichever limit it meets first."""

    steps: float = math.inf
    seconds: float = math.inf

    def share(self, part: float) -> "Budget":
        return Budget(max(1, self.steps * part), self.seconds * part)


@dataclass(slots=True)
class _ValidationHistory:
    """What validation has found so far."""

    step: int = 0
    progress: float = 0.0
    lowest: float = math.inf
    best: float = math.inf
    """The lowest loss since `Objective.settled_from`, which is that of the weights kept."""


class Trainer(Generic[Model]):
    """Trains one objective, carrying on from `checkpoint` if it exists.

    `data` identifies the clips. If the checkpoint's were others, its weights get a whole new run.
    """

    def __init__(
        self,
        objective: Objective[Model],
        checkpoint: Path,
        seed: int,
        group: ProcessGroup | None = None,
        data: str = "",
    ) -> None:
        self._objective, self._checkpoint, self._seed = objective, checkpoint, seed
        self._group, self._data = group or ProcessGroup(), data
        self._average = copy.deepcopy(objective.model).eval()
        self._best = copy.deepcopy(self._average)
        by_part = bool(objective.rate_scales(0))
        self._optimiser = Optimiser(objective.model, objective.smallest_matrix, by_part)
        self._discriminator_optimiser = torch.optim.AdamW(
            [{"params": list(objective.discriminator.parameters())}],
            objective.discriminator_rate,
            betas=(0.6, 0.98),
            fused=True,
        )
        self._step, self._seconds, self._history = 0, 0.0, _ValidationHistory()
        if checkpoint.exists():
            self._restore()
        self._scorer = _Scorer(objective)
        self._shared = None
        if self._group.size > 1:
            self._shared = DistributedDataParallel(self._scorer, broadcast_buffers=False)

    def train(self, budget: Budget, monitor: Monitor | None = None) -> Model:
        """Train until the budget is spent, and return the averaged weights that validated best."""
        self._objective.model.train()
        saved_at, origin = self._seconds, time.monotonic() - self._seconds
        while (progress := self._progress(budget)) < 1:
            losses = self.find_gradients(progress)
            self._update(progress)
            self._seconds = self._group.broadcast(time.monotonic() - origin)
            progress = min(1, self._progress(budget))
            if self._is_validation_due(progress):
                self._validate(progress, monitor)
            if self._seconds - saved_at > _CHECKPOINT_SECONDS or progress == 1:
                self._save()
                saved_at = self._seconds
            if monitor:
                monitor.stepped(self._step, progress, losses)
        return self._best if self._history.best < math.inf else self._average

    def find_gradients(self, progress: float) -> dict[str, float]:
        """Leave this step's gradients on the weights, and return this process's losses."""
        model, discriminator = self._objective.model, self._objective.discriminator
        model.zero_grad()
        discriminator.zero_grad()
        draws, values = self._group.draws(self._step), defaultdict[str, float](float)
        for draw in draws:
            # Randomness comes from the batch's number, so a resumed run draws the same.
            rng = np.random.default_rng([self._seed, draw])
            torch.manual_seed(int(rng.integers(1 << 62)))
            with self._shared.no_sync() if self._shared and draw != draws[-1] else nullcontext():
                losses: Losses = (self._shared or self._scorer)(draw, rng, progress)
                total = torch.stack(list(losses.model.values())).sum() / len(draws)
                _backward(total, model, retain_graph=losses.discriminator is not None)
            terms = dict(losses.model)
            if losses.discriminator is not None:
                _backward(losses.discriminator / len(draws), discriminator, retain_graph=False)
                terms["discriminator"] = losses.discriminator
            for name, loss in terms.items():
                values[name] += loss.item() / len(draws)
        self._group.average_gradients(discriminator)
        return values

    def _progress(self, budget: Budget) -> float:
        return max(self._step / budget.steps, self._seconds / budget.seconds)

    def _update(self, progress: float) -> None:
        model = self._objective.model
        if not nn.utils.clip_grad_norm_(model.parameters(), 1.0).isfinite():
            raise self._diverged()
        self._discriminator_optimiser.step()
        self._step += 1
        schedule = min(1, self._step / _WARM_UP_STEPS, 0.02 + (1 - progress) / (1 - _HOLD))
        self._optimiser.step(self._objective.rate * schedule, self._objective.rate_scales(progress))
        current, share = model.state_dict(), max(0.01, 10 / (self._step + 9))
        for name, average in self._average.state_dict().items():
            if average.is_floating_point():
                average.lerp_(current[name], share)

    def _is_validation_due(self, progress: float) -> bool:
        last = self._history
        is_later = int(progress * _VALIDATIONS) > int(last.progress * _VALIDATIONS)
        has_moved = self._step - last.step >= _FEWEST_STEPS_BETWEEN_VALIDATIONS
        return progress == 1 or (has_moved and (is_later or progress < last.progress))

    @torch.no_grad()
    def _validate(self, progress: float, monitor: Monitor | None) -> None:
        torch.manual_seed(0)
        losses, history = self._objective.validate(self._average), self._history
        loss = self._group.broadcast(sum(losses.values()))
        if not loss < _DIVERGED * history.lowest:
            raise self._diverged()
        history.step, history.progress = self._step, progress
        history.lowest = min(history.lowest, loss)
        if progress < self._objective.settled_from:
            history.best = math.inf  # A finished run has been given more time.
        elif loss < history.best:
            history.best = loss
            self._best.load_state_dict(self._average.state_dict())
        if monitor:
            monitor.validated(self._step, losses, self._objective.preview(self._average))

    def _diverged(self) -> TrainingError:
        return TrainingError(
            f"training diverged at step {self._step}; run it again with another --seed "
            "to carry on from the last good checkpoint"
        )

    def _parts(self) -> dict[str, Any]:
        """What a checkpoint holds, by its stored key; "critic" is the discriminator's."""
        return {
            "model": self._objective.model,
            "average": self._average,
            "best": self._best,
            "critic": self._objective.discriminator,
            "optimiser": self._optimiser,
            "critic_optimiser": self._discriminator_optimiser,
        }

    def _save(self) -> None:
        if not self._group.is_leader:
            return
        state = {name: part.state_dict() for name, part in self._parts().items()}
        state |= {"format": CHECKPOINT_FORMAT, "step": self._step, "seconds": self._seconds}
        with atomic_output(self._checkpoint) as partial:
            torch.save(state | {"standing": asdict(self._history), "data": self._data}, partial)

    def _restore(self) -> None:
        try:
            state = torch.load(self._checkpoint, "cpu", weights_only=True)
            if state["format"] > CHECKPOINT_FORMAT:
                raise TrainingError(f"{self._checkpoint} is from a newer Declaim; upgrade Declaim")
            if state["format"] == 1:
                state |= {"best": state["average"], "standing": {}}
            for name, part in self._parts().items():
                part.load_state_dict(state[name])
            if state.get("data", self._data) == self._data:
                self._step, self._seconds = state["step"], state["seconds"]
                self._history = _ValidationHistory(**state["standing"])
        except (RuntimeError, KeyError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise TrainingError(
                f"{self._checkpoint} is damaged or belongs to another model; "
                "delete it to start this stage again"
            ) from error


class _Scorer(nn.Module):
    """An objective as a module of its model's weights, which DistributedDataParallel can wrap."""

    def __init__(self, objective: Objective[Model]) -> None:
        super().__init__()
        self.model = objective.model
        self.forward = objective.losses


def _backward(loss: Tensor, module: nn.Module, retain_graph: bool) -> None:
    torch.autograd.backward(loss, inputs=list(module.parameters()), retain_graph=retain_graph)
