"""MP3 at a constant bitrate, in which players find a chapter's start exactly."""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from declaim.audio.blocks import in_background, silence, to_pcm16
from declaim.core.speech import Floats
from declaim.output.formats.base import Encode, Encoding, Format, Lossy
from declaim.output.formats.id3 import id3_tag
from declaim.output.formats.sndfile import QUEUED_BLOCKS, decode
from declaim.output.formats.stretches import encoded_stretches

_MPEG_1 = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_MPEG_2 = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
_MPEG_2_5 = _MPEG_2[:8]
_QUALITY = 5
"""LAME's usual 3 takes a third longer, and leaves no less noise in speech. 7 leaves more."""
_DELAY = 576
"""The samples that LAME puts before the audio."""
_INFO = struct.Struct(">4s3I100s4x9sB11x3s4xI2x")
"""Tag, flags, frames, bytes and a table for seeking; LAME, its mode, delay and padding, bytes."""


def _bitrates(sample_rate: int) -> Sequence[int]:
    return _MPEG_1 if sample_rate >= 32000 else _MPEG_2 if sample_rate >= 16000 else _MPEG_2_5


def _default_bitrate(sample_rate: int, channels: int) -> int:
    mono, stereo = (
        (128, 192) if sample_rate >= 32000 else (80, 128) if sample_rate >= 16000 else (48, 64)
    )
    return stereo if channels > 1 else mono


@contextmanager
def stream(sample_rate: int, bitrate: int | None = None, channels: int = 1) -> Iterator[Encode]:
    import lameenc  # The build of LAME in libsndfile takes over three times as long.

    lame = lameenc.Encoder()
    lame.set_channels(channels)
    lame.set_in_sample_rate(sample_rate)
    lame.set_out_sample_rate(sample_rate)
    lame.set_bit_rate(bitrate or _default_bitrate(sample_rate, channels))
    lame.set_quality(_QUALITY)

    def encode(samples: Floats, is_last: bool) -> bytes:
        return bytes(lame.encode(to_pcm16(samples).tobytes()) + (lame.flush() if is_last else b""))

    yield encode


@contextmanager
def _encoder(path: Path, sample_rate: int, options: Encoding) -> Iterator[Callable[[Floats], None]]:
    with (
        path.open("wb") as file,
        stream(sample_rate, options.bitrate, options.channels) as encode,
        in_background(QUEUED_BLOCKS) as submit,
    ):
        yield lambda block: submit(lambda: file.write(encode(block, False)))
        submit(lambda: file.write(encode(silence(0), True)))


def _write(path: Path, blocks: Iterable[Floats], sample_rate: int, options: Encoding) -> None:
    """A stretch's first frame borrows no bits from earlier ones, so frames can just be joined."""
    encoder = partial(_encoder, sample_rate=sample_rate, options=options)
    tag, frame = id3_tag(options), _frame_samples(sample_rate)
    first, count, samples = b"", 0, 0
    with (
        path.open("wb") as file,
        encoded_stretches(path, blocks, sample_rate, frame, encoder, options.threads) as stretches,
    ):
        file.write(tag)
        for stretch in stretches:
            samples += stretch.samples
            for data in islice(_frames(stretch.file, sample_rate), stretch.frames):
                if not first:
                    first = data
                    file.write(_info_frame(first, 0, 0, 0))
                file.write(data)
                count += 1
        size = file.tell() - len(tag)
        file.seek(len(tag))
        file.write(_info_frame(first, count, size, count * frame - samples - _DELAY))


def _frame_samples(sample_rate: int) -> int:
    return 1152 if sample_rate >= 32000 else 576


def _frames(file: BinaryIO, sample_rate: int) -> Iterator[bytes]:
    bitrates, samples = _bitrates(sample_rate), _frame_samples(sample_rate)
    while header := file.read(4):
        kilobits, padding = bitrates[(header[2] >> 4) - 1], header[2] >> 1 & 1
        size = samples * 125 * kilobits // sample_rate + padding
        yield header + file.read(size - 4)


def _info_frame(like: bytes, frames: int, size: int, padding: int) -> bytes:
    """LAME's frame of information, from which players know the exact length and how to seek."""
    is_mpeg_1, is_mono, size = like[1] >> 3 & 1, like[3] >> 6 == 3, min(size, 0xFFFFFFFF)
    side_information = bytes(((17, 9), (32, 17))[is_mpeg_1][is_mono])
    table = bytes(percent * 256 // 100 for percent in range(100))
    edges = (_DELAY << 12 | padding).to_bytes(3)
    fields = _INFO.pack(b"Info", 0xF, frames, size, table, b"LAME3.100", 1, edges, size)
    info = like[:4] + side_information + fields
    info += _crc16(info).to_bytes(2)
    return (
        info.ljust(len(like), b"\0") if len(info) <= len(like) else b""
    )  # A low bitrate has no room.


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
    Lossy(_bitrates, decode, overshoot_db=1.0, loss_db=0.45),
)
