"""The faint noise of a quiet room, for shops that refuse digital silence."""

from collections.abc import Iterable, Iterator

import numpy as np

from declaim.audio.blocks import BLOCK_SIZE, regroup
from declaim.core.speech import Floats

_RMS_DB = -70
"""Retailers ask for a noise floor under -60 dB."""


def with_room_tone(blocks: Iterable[Floats], sample_rate: int) -> Iterator[Floats]:
    """Add pink noise throughout, since noise that came and went with the speech would be heard."""
    hertz = np.fft.rfftfreq(BLOCK_SIZE, 1 / sample_rate)
    phases = np.exp(2j * np.pi * np.random.default_rng(0).random(len(hertz)))
    # Made from its spectrum, a block of it repeats without a seam.
    noise = np.fft.irfft(phases * (hertz > 60) / np.sqrt(hertz + 100))
    tone = (noise * 10 ** (_RMS_DB / 20) / noise.std()).astype(np.float32)
    return ((block.T + tone[: len(block)]).T for block in regroup(blocks))
