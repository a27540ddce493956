"""A take as it is stored, in the cache and in a narration's spool."""

import json
import struct
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from declaim.core.speech import Take

FORMAT = "1"
"""Part of every key, so that entries of another layout are never read."""

_HEADER = struct.Struct("<IIIf")
_FULL_SCALE = 32767


class Mishearing(NamedTuple):
    """What a recogniser heard in place of a phrase's words from `first` up to `stop`."""

    first: int
    stop: int
    heard: str


@dataclass(frozen=True, slots=True)
class StoredTake:
    """A take with its sample rate, and what `--verify` heard otherwise in it."""

    take: Take
    sample_rate: int
    mishearings: tuple[Mishearing, ...] = ()

    def pack(self) -> bytes:
        """Samples become 16 bits, scaled to their own peak so that none is clipped."""
        samples = self.take.samples
        peak = max(float(samples.max(initial=0)), -float(samples.min(initial=0)), 1e-9)
        step = peak / _FULL_SCALE
        notes = json.dumps([self.take.faults, self.mishearings]).encode()
        notes += b" " * (-len(notes) % 4)  # Keeps the arrays aligned.
        times = self.take.word_times.astype("<f4")
        header = _HEADER.pack(self.sample_rate, len(notes), len(times), step)
        steps = np.rint(samples * np.float32(1 / step)).astype("<i2")
        return b"".join((header, notes, times.tobytes(), steps.tobytes()))

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        sample_rate, notes_size, words, step = _HEADER.unpack_from(data)
        offset = _HEADER.size + notes_size
        faults, mishearings = json.loads(data[_HEADER.size : offset])
        times = np.frombuffer(data, "<f4", 2 * words, offset).reshape(words, 2)
        samples = np.frombuffer(data, "<i2", offset=offset + times.nbytes).astype(np.float32)
        samples *= np.float32(step)
        take = Take(samples, times, tuple(faults))
        return cls(take, sample_rate, tuple(Mishearing(*item) for item in mishearings))
