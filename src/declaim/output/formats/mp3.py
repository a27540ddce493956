"""MP3 at a constant bitrate, in which players find a chapter's start exactly."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from declaim.core.speech import Floats
from declaim.output.formats.base import Encoding, Format, Lossy
from declaim.output.formats.id3 import id3_tag
from declaim.output.formats.sndfile import Settings, decode, stream
from declaim.output.formats.stretches import encoded_stretches

_MPEG_1 = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_MPEG_2 = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
_MPEG_2_5 = _MPEG_2[:8]
_INFO = b"Info"
_INFO_START = 40
"""The tag of LAME's information frame stands within this many bytes of the frame's start."""


def _bitrates(sample_rate: int) -> Sequence[int]:
    return _MPEG_1 if sample_rate >= 32000 else _MPEG_2 if sample_rate >= 16000 else _MPEG_2_5


def _default_bitrate(sample_rate: int, channels: int) -> int:
    mono, stereo = (
        (128, 192) if sample_rate >= 32000 else (80, 128) if sample_rate >= 16000 else (48, 64)
    )
    return stereo if channels > 1 else mono


def _settings(sample_rate: int, bitrate: int | None = None, channels: int = 1) -> Settings:
    lowest, *_, highest = _bitrates(sample_rate)
    bitrate = bitrate or _default_bitrate(sample_rate, channels)
    # libsndfile spreads the bitrates over levels from 0 to just under 1, and rounds down.
    level = max(0, (highest - bitrate - 0.5) / (highest - lowest))
    settings = {"format": "MP3", "subtype": "MPEG_LAYER_III", "bitrate_mode": "CONSTANT"}
    return {**settings, "compression_level": level}


def _write(path: Path, blocks: Iterable[Floats], sample_rate: int, options: Encoding) -> None:
    """A stretch's first frame borrows no bits from earlier ones, so frames can just be joined."""
    settings = _settings(sample_rate, options.bitrate, options.channels)
    frame = _frame_samples(sample_rate)
    tag, count = id3_tag(options), 0
    with (
        path.open("wb") as file,
        encoded_stretches(path, blocks, sample_rate, frame, settings, options) as stretches,
    ):
        file.write(tag)
        for stretch in stretches:
            frames = _frames(stretch.file, sample_rate)
            first = next(frames)
            info = first if _INFO in first[:_INFO_START] else b""  # A low bitrate has no room.
            if not count:
                file.write(info)
            for data in islice(frames if info else chain([first], frames), stretch.frames):
                file.write(data)
                count += 1
        size = file.tell() - len(tag)
        if info:  # The last stretch's, which knows how much padding ends the file.
            file.seek(len(tag))
            file.write(_updated_info(info, count, size))


def _frame_samples(sample_rate: int) -> int:
    return 1152 if sample_rate >= 32000 else 576


def _frames(file: BinaryIO, sample_rate: int) -> Iterator[bytes]:
    bitrates, samples = _bitrates(sample_rate), _frame_samples(sample_rate)
    while header := file.read(4):
        kilobits, padding = bitrates[(header[2] >> 4) - 1], header[2] >> 1 & 1
        size = samples * 125 * kilobits // sample_rate + padding
        yield header + file.read(size - 4)


def _updated_info(info: bytes, frames: int, size: int) -> bytes:
    """LAME's frame of information, with the whole file's length and an even table for seeking."""
    start, size = info.index(_INFO), min(size, 0xFFFFFFFF)
    table = bytes(percent * 256 // 100 for percent in range(100))
    mended = info[: start + 8] + frames.to_bytes(4) + size.to_bytes(4) + table
    # The checksum of the audio, which players do not read, is left at zero.
    mended += info[len(mended) : start + 148] + size.to_bytes(4) + bytes(2)
    return mended + _crc16(mended).to_bytes(2) + info[len(mended) + 2 :]


def _crc16(data: bytes) -> int:
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0xA001 * (crc & 1)
    return crc


MP3 = Format(
    "MP3",
    (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000),
    _write,
    lambda rate: stream(rate, _settings(rate)),
    Lossy(_bitrates, decode, overshoot_db=1.0, loss_db=0.45),
)
