"""The judges, with every verdict kept under a digest of the samples that it is about."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks.harness.store import Store, digest
from declaim.cli.terminal import progress_bar
from declaim.core.speech import Floats
from declaim.evaluation.errors import WordErrors, word_errors
from declaim.evaluation.judging import use_threads
from declaim.evaluation.panel import PREDICTORS, RECOGNISERS, TITLES
from declaim.render.speech import Speech

_EDITION = "2"  # Raise it when a judge changes, so that its old verdicts are not used.
_BATCH = 8


class Judges:
    """A judge is loaded only when there is a clip that it has not heard."""

    def __init__(self, store: Store, threads: int | None) -> None:
        self._store = store
        self._threads = threads
        self._load = cache(self._loaded)

    def transcripts(self, name: str, clips: Sequence[Speech], language: str = "en") -> list[str]:
        """The clips share one sample rate."""

        def hear(batch: list[Speech]) -> Any:
            samples = [clip.samples for clip in batch]
            return self._load(name).transcribe_all(samples, batch[0].sample_rate, language)

        return self._verdicts(name, clips, hear, language)

    def scores(self, name: str, clips: Sequence[Speech]) -> list[Any]:
        def score(batch: list[Speech]) -> list[float]:
            return [self._load(name).score(clip.samples, clip.sample_rate) for clip in batch]

        return self._verdicts(name, clips, score)

    def _loaded(self, name: str) -> Any:
        use_threads(self._threads)
        if name in TITLES:
            return (RECOGNISERS.get(name) or PREDICTORS[name])()
        from benchmarks.harness.networks import Audiobox, Resemblyzer

        return {"Audiobox": Audiobox, "Resemblyzer": Resemblyzer}[name]()

    def _verdicts(
        self,
        name: str,
        clips: Sequence[Speech],
        judge: Callable[[list[Speech]], list[Any]],
        language: str = "",
    ) -> list[Any]:
        keys = [
            digest(_EDITION, name + language, str(c.sample_rate), c.samples.tobytes())
            for c in clips
        ]
        known = {key: json.loads(value) for key in keys if (value := self._store.get(key))}
        new = [(key, clip) for key, clip in zip(keys, clips, strict=True) if key not in known]
        with progress_bar() as show:
            for start in range(0, len(new), _BATCH):
                show(TITLES.get(name, name), start / len(new))
                batch = dict(new[start : start + _BATCH])
                for key, verdict in zip(batch, judge(list(batch.values())), strict=True):
                    self._store.put(key, json.dumps(verdict).encode())
                    known[key] = verdict
        return [known[key] for key in keys]

    def word_error_rate(
        self, name: str, texts: Sequence[str], clips: Sequence[Speech], language: str = "en"
    ) -> float:
        pairs = zip(texts, self.transcripts(name, clips, language), strict=True)
        return sum((word_errors(*pair, language) for pair in pairs), WordErrors()).rate

    def predicted_mos(self, clips: Sequence[Speech]) -> float:
        return fmean(self.scores("distillmos", clips))

    def production_quality(self, clips: Sequence[Speech]) -> float:
        return fmean(self.scores("Audiobox", clips))

    def speaker_vector(self, clips: Sequence[Speech]) -> Floats:
        """Of length one, so that the dot product of two is the speakers' likeness."""
        mean = np.mean(self.scores("Resemblyzer", clips), axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)
