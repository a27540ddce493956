"""Runs a Declaim command, and prints as JSON the CPU seconds that each of its stages takes."""

import json
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from declaim import cli
from declaim.audio import loudness
from declaim.engine import runtime
from declaim.engine.duration import model as duration_model
from declaim.engine.vocoders import source_filter
from declaim.narration import assembly, casting, narrator
from declaim.render import scheduler, spool, voice

_spent = defaultdict[str, float](float)
_inner = threading.local()


def _charge(owner: object, name: str, stage: str | Callable[[Any], str]) -> None:
    """Time spent in a stage within another counts only for the inner one."""
    original = getattr(owner, name)

    def timed(*arguments: Any, **options: Any) -> Any:
        outer, _inner.seconds, started = getattr(_inner, "seconds", 0), 0, time.thread_time()
        try:
            return original(*arguments, **options)
        finally:
            seconds = time.thread_time() - started
            _spent[stage if isinstance(stage, str) else stage(arguments[0])] += (
                seconds - _inner.seconds
            )
            _inner.seconds = outer + seconds

    setattr(owner, name, timed)


def _charge_each(owner: object, name: str, stage: str) -> None:
    """`_charge` for a function that does its work as its items are asked for."""
    original = getattr(owner, name)

    def timed(*arguments: Any, **options: Any) -> Any:
        items = SimpleNamespace(next=partial(next, original(*arguments, **options), None))
        _charge(items, "next", stage)
        return iter(items.next, None)

    setattr(owner, name, timed)


def _network(graph: runtime.Graph) -> str:
    stages = {"mel": "Vocoder's network", "context": "Decoder", "frames": "Post-net"}
    return stages.get(next(iter(graph.shapes)), "Encoder and prosody")


if __name__ == "__main__":
    _spent["Start-up"] = time.process_time()
    _charge(casting, "load_voice", "Start-up")
    _charge(narrator.Narrator, "read", "Text")
    _charge(voice.Voice, "task", "Text")
    _charge(scheduler.Task, "key", "Cache and spool")
    _charge_each(narrator, "read_for", "Text")
    _charge(runtime.Graph, "__call__", _network)
    _charge(duration_model.DurationModel, "_recur", "Decoder")
    _charge(source_filter.SourceFilterVocoder, "vocode", "Vocoder's signal processing")
    for method in ("has", "put", "get"):
        _charge(spool.Spool, method, "Cache and spool")
    _charge(loudness.LoudnessMeter, "add", "Loudness")
    _charge(assembly, "master", "Limiter and file")
    cli.main(sys.argv[1:])
    print(json.dumps({**_spent, "All else": time.process_time() - sum(_spent.values())}))
