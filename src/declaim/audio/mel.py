"""The mel spectrogram: the one interface between acoustic models and vocoders."""

from dataclasses import dataclass, fields
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from declaim.audio.stft import hann, stft
from declaim.speech import Floats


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
    framing: Literal["between", "centred"] = "between"
    """Frame t is centred on sample (t + 1/2) * hop, or on t * hop."""
    floor: float = 1e-5
    scaling: Literal["ln", "log10"] = "ln"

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


_LOG_STEP = np.log(6.4) / 27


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


def mel_spectrogram(samples: Floats, spec: MelSpec) -> Floats:
    """(samples,) to (frames, bands)."""
    margin = (spec.fft_size - spec.hop * (spec.framing == "between")) // 2
    slack = spec.fft_size - spec.window_size
    window = np.pad(hann(spec.window_size), (slack // 2, slack - slack // 2))
    magnitudes = np.abs(stft(np.pad(samples, margin, "reflect"), window, spec.hop))
    mel = np.maximum(magnitudes @ filter_bank(spec), spec.floor)
    return np.asarray(np.log(mel) if spec.scaling == "ln" else np.log10(mel), np.float32)
