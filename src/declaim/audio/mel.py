"""The mel spectrogram: the one interface between acoustic models and vocoders."""

import math
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from declaim.audio.stft import hann, stft
from declaim.core.speech import Floats


@dataclass(frozen=True, slots=True)
class MelSpec:
    """What the numbers in a mel spectrogram mean. The defaults are HiFi-GAN's recipe."""

    sample_rate: int = 22050
    fft_size: int = 1024
    window_size: int = 1024
    hop: int = 256
    bands: int = 80
    low_hz: float = 0.0
    high_hz: float = 8000.0
    framing: Literal["between", "centred", "lws"] = "between"
    """Frame t is centred on sample (t + 1/2) * hop, or on t * hop. "lws" is that library's: a sine
    window, and frames from the first that touches the signal to the last."""
    floor: float = 1e-5
    scaling: Literal["ln", "log10", "unit"] = "ln"
    """The last, "unit", maps -80 to +20 dB onto 0 to 1, and clips."""

    @property
    def frame_seconds(self) -> float:
        return self.hop / self.sample_rate

    def differences(self, other: "MelSpec") -> list[str]:
        """The fields that keep two models apart. Framing only shifts speech by half a hop."""
        return [
            f"{field.name} ({getattr(self, field.name)} against {getattr(other, field.name)})"
            for field in fields(self)
            if field.name != "framing" and getattr(self, field.name) != getattr(other, field.name)
        ]


PAPER_MEL = MelSpec(24000, 2048, 1200, 300, 80, 125.0, 7600.0, "centred", 0.01)
"""The mel of the Tacotron 2 paper: 50 ms frames every 12.5 ms."""

_LOG_STEP = np.log(6.4) / 27
_SCALINGS = {"ln": (1.0, 0.0), "log10": (math.log(10), 0.0), "unit": (5 * math.log(10), 0.8)}


def parse_mel(stored: dict[str, Any]) -> MelSpec:
    """A MelSpec from JSON. Raises ValueError or TypeError for one that describes no mel."""
    spec = MelSpec(**stored)
    counts = (spec.sample_rate, spec.fft_size, spec.window_size, spec.hop, spec.bands)
    if not all(isinstance(count, int) and 0 < count <= 384_000 for count in counts):
        raise ValueError("the mel's sizes are not all positive whole numbers")
    if not spec.hop <= spec.window_size <= spec.fft_size:
        raise ValueError("the mel's hop, window_size and fft_size are not in rising order")
    if not 0 <= spec.low_hz < spec.high_hz <= spec.sample_rate / 2 or not spec.floor > 0:
        raise ValueError("the mel's frequencies or floor are out of range")
    if spec.framing not in ("between", "centred", "lws") or spec.scaling not in _SCALINGS:
        raise ValueError("the mel's framing or scaling is unknown")
    return spec


def band_edges(spec: MelSpec) -> NDArray[np.float64]:
    """(bands + 2,) frequencies, even on Slaney's scale; band i peaks at edge i + 1."""
    low, high = (
        hz * 3 / 200 if hz < 1000 else 15 + np.log(hz / 1000) / _LOG_STEP
        for hz in (spec.low_hz, spec.high_hz)
    )
    mels = np.linspace(low, high, spec.bands + 2)
    return np.asarray(np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * _LOG_STEP)))


@cache
def filter_bank(spec: MelSpec) -> Floats:
    """(bins, bands) triangles of equal area."""
    edges = band_edges(spec)
    hz = np.fft.rfftfreq(spec.fft_size, 1 / spec.sample_rate)[:, None]
    rising = (hz - edges[:-2]) / (edges[1:-1] - edges[:-2])
    falling = (edges[2:] - hz) / (edges[2:] - edges[1:-1])
    triangles = np.maximum(0, np.minimum(rising, falling))
    return np.asarray(triangles * 2 / (edges[2:] - edges[:-2]), np.float32)


@cache
def analysis_window(spec: MelSpec) -> Floats:
    """The window of each frame, padded to shape (fft_size,)."""
    window = hann(spec.window_size)
    if spec.framing == "lws":
        angles = np.pi * (np.arange(spec.window_size) + 0.5) / spec.window_size
        window = np.asarray(np.sin(angles) * np.sqrt(2 * spec.hop / spec.window_size), np.float32)
    slack = spec.fft_size - spec.window_size
    return np.pad(window, (slack // 2, slack - slack // 2))


def margin(spec: MelSpec) -> int:
    """How many samples before the signal the first frame starts."""
    spare = spec.fft_size - spec.hop
    return {"between": spare // 2, "centred": spec.fft_size // 2, "lws": spare}[spec.framing]


def mel_spectrogram(samples: Floats, spec: MelSpec) -> Floats:
    """(samples,) to (frames, bands)."""
    if spec.framing == "lws":
        padded = np.pad(samples, (margin(spec), margin(spec) + -len(samples) % spec.hop))
    else:
        padded = np.pad(samples, margin(spec), "reflect")
    magnitudes = np.abs(stft(padded, analysis_window(spec), spec.hop))
    if spec.framing == "between":  # HiFi-GAN's recipe guards its square root.
        magnitudes = np.sqrt(magnitudes**2 + np.float32(1e-9))
    logs = np.log(np.maximum(magnitudes @ filter_bank(spec), spec.floor))
    unit, offset = _SCALINGS[spec.scaling]
    mel = logs / unit + offset
    return np.asarray(np.clip(mel, 0, 1) if spec.scaling == "unit" else mel, np.float32)


def natural_logs(mel: Floats, spec: MelSpec) -> Floats:
    """A mel in any scaling, as natural logs of magnitude."""
    unit, offset = _SCALINGS[spec.scaling]
    return np.asarray((mel - offset) * unit, np.float32)


@cache
def bands_to_bins(spec: MelSpec, fft_size: int) -> Floats:
    """(bands, bins) that interpolates between band centres, and holds beyond them."""
    hz = np.fft.rfftfreq(fft_size, 1 / spec.sample_rate)
    centres = band_edges(spec)[1:-1]
    return np.array([np.interp(hz, centres, row) for row in np.eye(spec.bands)], np.float32)
