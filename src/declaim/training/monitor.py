"""Shows a run: lines of progress in the log, and curves, pictures and audio in TensorBoard."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from torch.utils.tensorboard.writer import SummaryWriter

from declaim.audio.griffin_lim import griffin_lim
from declaim.audio.mel import MelSpec
from declaim.core.speech import Floats
from declaim.training.objectives.base import Preview

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 20


class Monitor:
    """Watches one stage. `later` is how long the stages after it take, as a multiple of it."""

    def __init__(
        self, stage: str, spec: MelSpec, folder: Path, later: float, show: Callable[[float], None]
    ) -> None:
        self._stage, self._spec, self._later, self._show = stage, spec, later, show
        self._board = SummaryWriter(str(folder))
        self._history: dict[str, list[float]] = defaultdict(list)
        self._first: tuple[float, float] | None = None
        self._told_at = time.monotonic()

    def stepped(self, step: int, progress: float, losses: dict[str, float]) -> None:
        self._show(progress)
        now = time.monotonic()
        self._first = since, start = self._first or (now, progress)
        for name, value in losses.items():
            self._history[name].append(value)
        if now - self._told_at < _SECONDS_BETWEEN_LINES and progress < 1:
            return
        means = {name: float(np.mean(values)) for name, values in self._history.items()}
        left = (now - since) / max(progress - start, 1e-9) * (1 - progress + self._later)
        left_text = f", {left / 60:.0f} min left" if left >= 30 else ""
        log.info(
            "%s %3.0f%%, step %d%s: %s",
            self._stage,
            100 * progress,
            step,
            left_text,
            _listed(means),
        )
        self._plot("training", step, means)
        self._history.clear()
        self._told_at = now

    def validated(self, step: int, losses: dict[str, float], preview: Preview) -> None:
        log.info("%s on held-out clips, step %d: %s", self._stage, step, _listed(losses))
        self._plot("validation", step, losses)
        for name, picture in {"mel": preview.mel, "alignment": preview.alignment}.items():
            if picture is not None:
                self._board.add_image(f"{self._stage}/{name}", _image(picture), step)
        samples = preview.samples
        if samples is None:
            samples = griffin_lim(preview.mel, self._spec, np.random.default_rng(0))
        audio = np.nan_to_num(samples).clip(-1, 1)
        self._board.add_audio(f"{self._stage}/audio", audio, step, self._spec.sample_rate)

    def close(self) -> None:
        self._board.close()

    def _plot(self, split: str, step: int, losses: dict[str, float]) -> None:
        for name, value in losses.items():
            self._board.add_scalar(f"{self._stage}-{split}/{name}", value, step)


def _listed(losses: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in losses.items())


def _image(values: Floats) -> Floats:
    """(time, height) to (1, height, time), from 0 to 1 and with the first row at the bottom."""
    return np.asarray(((values - values.min()) / (np.ptp(values) + 1e-9)).T[None, ::-1].copy())
