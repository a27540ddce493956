"""A narration's phrases into the spool: from the cache, or else from their voices."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import tee

from declaim.core.script import Phrase
from declaim.core.speech import Delivery
from declaim.render.clips import clip_key
from declaim.render.scheduler import Scheduler, Task
from declaim.render.spool import Spool
from declaim.render.stored_take import StoredTake
from declaim.render.voice import Voice


@dataclass(frozen=True, slots=True)
class Segment:
    """A phrase, and the key of its sound in the spool; None if it has no sound."""

    phrase: Phrase
    key: str | None = None
    cached: bool = False
    retried: bool = False


def render_segments(
    phrases: Iterable[Phrase],
    voices: Mapping[str | None, Voice],
    delivery: Delivery,
    spool: Spool,
    scheduler: Scheduler,
) -> Generator[Segment, None, None]:
    """One segment a phrase, in order, each as soon as its sound is in the spool."""
    planned, ahead = tee(_plan(phrases, voices, delivery, spool))
    with closing(scheduler.takes(task for _, task in ahead)) as takes:
        for (segment, task), take in zip(planned, takes, strict=True):
            if task and segment.key:
                spool.put(segment.key, StoredTake(take, task.synthesizer.sample_rate))
            yield replace(segment, retried=take.retried)


def _plan(
    phrases: Iterable[Phrase], voices: Mapping[str | None, Voice], delivery: Delivery, spool: Spool
) -> Iterator[tuple[Segment, Task | None]]:
    """Each phrase's segment, with its task if it still has to be synthesized."""
    spoken: set[str] = set()
    for phrase in phrases:
        task = voices[phrase.speaker].task(phrase, delivery) if phrase.words else None
        if task is None:
            yield Segment(phrase, clip_key(phrase.clip) if phrase.clip else None), None
        elif (key := task.key()) in spoken:  # A repeated phrase shares its first take.
            yield Segment(phrase, key), None
        elif spool.has(key):
            yield Segment(phrase, key, cached=True), None
        else:
            spoken.add(key)
            yield Segment(phrase, key), task
