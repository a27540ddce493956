"""Faults of the kinds that real datasets have, planted in clean recordings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile

from declaim.audio.reading import read_channels
from declaim.core.speech import Floats
from declaim.training.datasets.clips import Clip

PLANTED = ("hum", "clipped", "mismatch", "missing")


def with_hum(
    samples: Floats, rate: int, hz: float, level_db: float, rng: np.random.Generator
) -> Floats:
    """A tone and four weaker harmonics, at that level beside the recording."""
    angles = 2 * np.pi * hz * np.arange(len(samples)) / rate + rng.uniform(0, 2 * np.pi)
    hum = np.sum([np.sin(k * angles + k * k) / k for k in range(1, 6)], axis=0)
    return np.asarray(
        samples + hum * (samples.std() / hum.std() * 10 ** (level_db / 20)), np.float32
    )


def spoiled_copy(clips: Sequence[Clip], folder: Path, each: int, seed: int = 0) -> dict[str, str]:
    """Write a dataset with `each` (an even number) of every fault, and return them by clip."""
    rng = np.random.default_rng(seed)
    chosen = rng.permutation(len(clips))[: each * len(PLANTED)].reshape(len(PLANTED), each).tolist()
    faults = {at: fault for fault, places in zip(PLANTED, chosen, strict=True) for at in places}
    swapped = chosen[PLANTED.index("mismatch")]
    partners = dict(zip(swapped, swapped[::-1], strict=True))
    (folder / "wavs").mkdir(parents=True)
    for at, clip in enumerate(clips):
        assert clip.audio
        channels, rate = read_channels(clip.audio)
        samples = channels[:, 0]
        if faults.get(at) == "hum":
            hz = rng.choice([50, 60]) + rng.uniform(-0.1, 0.1)
            samples = with_hum(samples, rate, hz, rng.uniform(-35, -10), rng)
        elif faults.get(at) == "clipped":
            samples = (samples * rng.uniform(1.8, 8) / np.abs(samples).max()).clip(
                -1, 1
            ) * rng.choice([1, 0.4])
        if faults.get(at) != "missing":
            soundfile.write(folder / "wavs" / f"{clip.name}.wav", samples, rate)
    lines = (f"{clip.name}|{clips[partners.get(at, at)].text}\n" for at, clip in enumerate(clips))
    (folder / "metadata.csv").write_text("".join(lines), encoding="utf-8")
    return {clips[at].name: fault for at, fault in faults.items()}
