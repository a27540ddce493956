"""The one training loop: schedule, critic, weight averaging, checkpoints and resume."""

import copy
import math
import pickle
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from declaim.errors import TrainingError
from declaim.files import atomic_output
from declaim.training.optimiser import Optimiser

CHECKPOINT_FORMAT = 1
_CHECKPOINT_SECONDS = 60
_WARM_UP_STEPS = 40
_HOLD = 0.3

Model = TypeVar("Model", bound=nn.Module)


class Losses(NamedTuple):
    model: dict[str, Tensor]
    """Weighted terms, which are added up."""
    critic: Tensor | None = None


class Objective(Protocol[Model]):
    """What one model learns from."""

    model: Model
    critic: nn.ModuleList
    """Empty if the model has no adversary."""
    rate: float

    def losses(self, step: int, rng: np.random.Generator, progress: float) -> Losses:
        """Draw a batch and score it; `progress` runs from 0 to 1 over the run."""
        ...


@dataclass(frozen=True, slots=True)
class Budget:
    """A run ends at whichever limit it meets first."""

    steps: float = math.inf
    seconds: float = math.inf

    def share(self, part: float) -> "Budget":
        return Budget(max(1, self.steps * part), self.seconds * part)


Reporter = Callable[[int, float, dict[str, float]], None]
"""Hears the step, the progress from 0 to 1, and the mean losses since its last call."""


class Run(Generic[Model]):
    """Trains one objective, carrying on from `checkpoint` if it exists."""

    def __init__(self, objective: Objective[Model], checkpoint: Path, seed: int) -> None:
        self._objective, self._checkpoint, self._seed = objective, checkpoint, seed
        self._average = copy.deepcopy(objective.model)
        self._optimiser = Optimiser(objective.model)
        self._critic_optimiser = torch.optim.AdamW(
            [{"params": list(objective.critic.parameters())}], 7e-4, betas=(0.6, 0.98), fused=True
        )
        self._step, self._seconds = 0, 0.0
        if checkpoint.exists():
            self._restore()

    def train(self, budget: Budget, report: Reporter) -> Model:
        """Train until the budget is spent, and return the averaged weights."""
        self._objective.model.train()
        saved_at = self._seconds
        history: dict[str, list[float]] = defaultdict(list)
        while (progress := self._progress(budget)) < 1:
            started = time.monotonic()
            for name, value in self._take_step(progress).items():
                history[name].append(value)
            self._seconds += time.monotonic() - started
            if self._seconds - saved_at > _CHECKPOINT_SECONDS or self._progress(budget) >= 1:
                self._save()
                saved_at = self._seconds
                means = {name: float(np.mean(values)) for name, values in history.items()}
                report(self._step, min(1, self._progress(budget)), means)
                history.clear()
        return self._average.eval()

    def _progress(self, budget: Budget) -> float:
        return max(self._step / budget.steps, self._seconds / budget.seconds)

    def _take_step(self, progress: float) -> dict[str, float]:
        # Randomness comes from the step's number, so a resumed run draws what an unbroken one does.
        rng = np.random.default_rng([self._seed, self._step])
        torch.manual_seed(int(rng.integers(1 << 62)))
        model, critic = self._objective.model, self._objective.critic
        losses = self._objective.losses(self._step, rng, progress)
        model.zero_grad()
        total = torch.stack(list(losses.model.values())).sum()
        torch.autograd.backward(
            total, inputs=list(model.parameters()), retain_graph=losses.critic is not None
        )
        if not nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True).isfinite():
            raise TrainingError(
                f"training diverged at step {self._step}; run it again with another --seed "
                "to carry on from the last good checkpoint"
            )
        values = {name: loss.item() for name, loss in losses.model.items()}
        if losses.critic is not None:
            critic.zero_grad()
            torch.autograd.backward(losses.critic, inputs=list(critic.parameters()))
            self._critic_optimiser.step()
            values["critic"] = losses.critic.item()
        self._step += 1
        schedule = min(1, self._step / _WARM_UP_STEPS, 0.02 + (1 - progress) / (1 - _HOLD))
        self._optimiser.step(self._objective.rate * schedule)
        self._update_average(max(0.01, 10 / (self._step + 9)))
        return values

    def _update_average(self, share: float) -> None:
        current = self._objective.model.state_dict()
        for name, average in self._average.state_dict().items():
            if average.is_floating_point():
                average.lerp_(current[name], share)

    def _parts(self) -> dict[str, Any]:
        return {
            "model": self._objective.model,
            "average": self._average,
            "critic": self._objective.critic,
            "optimiser": self._optimiser,
            "critic_optimiser": self._critic_optimiser,
        }

    def _save(self) -> None:
        state = {name: part.state_dict() for name, part in self._parts().items()}
        state |= {"format": CHECKPOINT_FORMAT, "step": self._step, "seconds": self._seconds}
        with atomic_output(self._checkpoint) as partial:
            torch.save(state, partial)

    def _restore(self) -> None:
        try:
            state = torch.load(self._checkpoint, weights_only=True)
            if state["format"] > CHECKPOINT_FORMAT:
                raise TrainingError(f"{self._checkpoint} is from a newer Declaim; upgrade Declaim")
            for name, part in self._parts().items():
                part.load_state_dict(state[name])
            self._step, self._seconds = state["step"], state["seconds"]
        except (RuntimeError, KeyError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise TrainingError(
                f"{self._checkpoint} is damaged or belongs to another model; "
                "delete it to start this stage again"
            ) from error
