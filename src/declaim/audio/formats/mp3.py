"""MP3 at a constant bitrate, in which players find a chapter's start exactly."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from declaim.audio.formats.base import Encoding, Format, Lossy
from declaim.audio.formats.id3 import id3_tag
from declaim.audio.formats.sndfile import decode, encode
from declaim.speech import Floats

_MPEG_1 = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_MPEG_2 = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
_MPEG_2_5 = _MPEG_2[:8]


def _bitrates(sample_rate: int) -> Sequence[int]:
    return _MPEG_1 if sample_rate >= 32000 else _MPEG_2 if sample_rate >= 16000 else _MPEG_2_5


def _default_bitrate(sample_rate: int) -> int:
    return 128 if sample_rate >= 32000 else 80 if sample_rate >= 16000 else 48


def mp3_settings(sample_rate: int, bitrate: int | None = None) -> dict[str, str | float]:
    lowest, *_, highest = _bitrates(sample_rate)
    bitrate = bitrate or _default_bitrate(sample_rate)
    # libsndfile spreads the bitrates over levels from 0 to just under 1, and rounds down.
    level = max(0, (highest - bitrate - 0.5) / (highest - lowest))
    settings = {"format": "MP3", "subtype": "MPEG_LAYER_III", "bitrate_mode": "CONSTANT"}
    return {**settings, "compression_level": level}


def _write(path: Path, blocks: Iterable[Floats], sample_rate: int, options: Encoding) -> None:
    encode(
        path, id3_tag(options), blocks, sample_rate, **mp3_settings(sample_rate, options.bitrate)
    )


MP3 = Format(
    "MP3",
    (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000),
    _write,
    Lossy(_bitrates, _default_bitrate, decode, overshoot_db=1.0, loss_db=0.45),
)
