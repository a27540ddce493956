"""16-bit WAV, which becomes RF64 past 4 GB."""

import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from declaim.audio.blocks import split, to_pcm16
from declaim.core.speech import Floats
from declaim.output.formats.base import ENCODER, Encode, Encoding, Format, storable
from declaim.output.formats.id3 import id3_tag

_LARGEST_SIZE = 0xFFFFFFFF
_PCM, _WIDTH = 1, 2


def _write(path: Path, blocks: Iterable[Floats], sample_rate: int, options: Encoding) -> None:
    tags = _tags(options)
    with path.open("wb") as file:
        file.write(header(sample_rate, 0, tags, options.channels))
        size = sum(file.write(to_pcm16(block).tobytes()) for block in split(blocks))
        file.seek(0)
        file.write(header(sample_rate, size, tags, options.channels))


def encode_pcm(samples: Floats, is_last: bool) -> bytes:
    """Bare samples, with no header."""
    return to_pcm16(samples).tobytes()


@contextmanager
def stream(sample_rate: int) -> Iterator[Encode]:
    has_started = False

    def encode(samples: Floats, is_last: bool) -> bytes:
        nonlocal has_started
        data = encode_pcm(samples, is_last)
        lead = b"" if has_started else _stream_header(sample_rate, len(data) if is_last else None)
        has_started = True
        return lead + data

    yield encode


def _stream_header(sample_rate: int, data_size: int | None) -> bytes:
    """The plain 44 bytes that players of streams expect. An unknown size is the largest."""
    sizes = (_LARGEST_SIZE,) * 2 if data_size is None else (36 + data_size, data_size)
    return b"RIFF" + _size(sizes[0]) + b"WAVE" + _layout(sample_rate) + b"data" + _size(sizes[1])


def _layout(sample_rate: int, channels: int = 1) -> bytes:
    frame = channels * _WIDTH
    layout = (_PCM, channels, sample_rate, sample_rate * frame, frame, 8 * _WIDTH)
    return _chunk(b"fmt ", struct.pack("<HHIIHH", *layout))


def header(sample_rate: int, data_size: int, tags: bytes = b"", channels: int = 1) -> bytes:
    """All that comes before the samples. Its length does not depend on `data_size`."""
    chunks = _layout(sample_rate, channels) + tags + b"data"
    room = _chunk(b"JUNK", bytes(28))
    size = len(b"WAVE" + room + chunks) + 4 + data_size
    if size < _LARGEST_SIZE:
        return b"RIFF" + _size(size) + b"WAVE" + room + chunks + _size(data_size)
    sizes = _chunk(
        b"ds64", struct.pack("<QQQI", size, data_size, data_size // _WIDTH // channels, 0)
    )
    return b"RF64" + _size(_LARGEST_SIZE) + b"WAVE" + sizes + chunks + _size(_LARGEST_SIZE)


def _tags(options: Encoding) -> bytes:
    fields = {
        b"INAM": options.title,
        b"IART": options.author,
        b"ICMT": options.comment,
        b"ISFT": ENCODER,
    }
    entries = (_chunk(key, f"{storable(text)}\0".encode()) for key, text in fields.items() if text)
    info = _chunk(b"LIST", b"INFO" + b"".join(entries))
    if options.cover or options.chapters:
        tag = id3_tag(options)
        return info + _chunk(b"id3 ", tag + bytes(len(tag) % 2))  # RF64 readers skip no padding.
    return info


def _chunk(name: bytes, body: bytes) -> bytes:
    return name + _size(len(body)) + body + bytes(len(body) % 2)


def _size(count: int) -> bytes:
    return struct.pack("<I", count)


WAV = Format("WAV", range(8000, 192_001), _write)
