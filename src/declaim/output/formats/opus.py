"""Opus in an Ogg stream."""

import struct
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from declaim.core.speech import Floats
from declaim.output.formats.base import Encode, Encoding, Format, Lossy
from declaim.output.formats.comments import picture, vorbis_comments
from declaim.output.formats.sndfile import Settings, decode, encoder, encoder_in_memory
from declaim.output.formats.stretches import Stretch, encoded_stretches

_BITRATES = range(6, 257)
_DEFAULT_BITRATE = 64
"""For each channel. At 48 the encoder's speech mode is much slower and overshoots more."""

_PACKETS_A_SECOND = 50
_PACKET_SAMPLES = 48000 // _PACKETS_A_SECOND
"""Positions count at 48 kHz, whatever the audio's rate."""
_HEADER = struct.Struct("<5sBqIIIB")
"""Signature, flags, position in samples, serial number, page number, checksum, segment count."""
_CHECKSUM = slice(22, 26)
_CONTINUED = 1
_NO_POSITION = -1
_FULL = 255
"""The most bytes in a segment, and the most segments in a page."""
_MIRROR = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class _OggPage(NamedTuple):
    flags: int
    position: int
    segment_sizes: bytes
    body: bytes


def _settings(bitrate: int | None = None, channels: int = 1) -> Settings:
    each = max(bitrate / channels, _BITRATES[0]) if bitrate else _DEFAULT_BITRATE
    level = (_BITRATES[-1] - each) / (_BITRATES[-1] - _BITRATES[0])
    return {"format": "OGG", "subtype": "OPUS", "compression_level": level}


def stream(sample_rate: int) -> AbstractContextManager[Encode]:
    return encoder_in_memory(sample_rate, _settings())


def _write(path: Path, blocks: Iterable[Floats], sample_rate: int, options: Encoding) -> None:
    settings, frame = _settings(options.bitrate, options.channels), sample_rate // _PACKETS_A_SECOND
    start = partial(
        encoder, lead=b"", sample_rate=sample_rate, channels=options.channels, settings=settings
    )
    with (
        path.open("wb") as file,
        encoded_stretches(path, blocks, sample_rate, frame, start, options.threads) as stretches,
    ):
        # libsndfile draws the serial number from the clock and takes few tags.
        pages = _joined(stretches)
        identification, first = next(pages), next(pages)
        serial = zlib.crc32(first.body)  # Files that are joined end to end need different ones.
        tags = _paginate(_tags(options))
        for number, page in enumerate(chain([identification], tags, [first], pages)):
            file.write(_pack(page, serial, number))


def _joined(stretches: Iterable[Stretch]) -> Iterator[_OggPage]:
    """The page that identifies the stream, and then those of every stretch's audio."""
    start = 0
    for stretch in stretches:
        pages = _read_pages(stretch.file)
        identification, _own_tags = next(pages), next(pages)
        if not start:
            yield identification
        for page in pages if stretch.frames is None else _first_packets(pages, stretch.frames):
            yield page._replace(position=page.position + start * (page.position != _NO_POSITION))
        start += (stretch.frames or 0) * _PACKET_SAMPLES


def _first_packets(pages: Iterable[_OggPage], count: int) -> Iterator[_OggPage]:
    left = count
    for page in pages:
        ends = [at for at, size in enumerate(page.segment_sizes, 1) if size < _FULL]
        if len(ends) >= left:
            sizes = page.segment_sizes[: ends[left - 1]]
            flags = page.flags & _CONTINUED
            yield _OggPage(flags, count * _PACKET_SAMPLES, sizes, page.body[: sum(sizes)])
            return
        left -= len(ends)
        yield page


def _tags(options: Encoding) -> bytes:
    covers = [b64encode(picture(options.cover)).decode()] if options.cover else []
    fields = (f"METADATA_BLOCK_PICTURE={cover}" for cover in covers)
    return b"OpusTags" + vorbis_comments(options, *fields)


def _paginate(packet: bytes) -> Iterator[_OggPage]:
    """A header packet's pages. A segment that is not full ends it."""
    for start in range(0, len(packet) + 1, _FULL * _FULL):
        body = packet[start : start + _FULL * _FULL]
        full, rest = divmod(len(body), _FULL)
        ends = full < _FULL
        sizes = bytes([_FULL] * full + [rest] * ends)
        yield _OggPage(_CONTINUED if start else 0, 0 if ends else _NO_POSITION, sizes, body)


def _read_pages(file: BinaryIO) -> Iterator[_OggPage]:
    while header := file.read(_HEADER.size):
        _, flags, position, *_, count = _HEADER.unpack(header)
        sizes = file.read(count)
        yield _OggPage(flags, position, sizes, file.read(sum(sizes)))


def _pack(page: _OggPage, serial: int, number: int) -> bytearray:
    fields = (b"OggS\0", page.flags, page.position, serial, number, 0, len(page.segment_sizes))
    packed = bytearray(_HEADER.pack(*fields) + page.segment_sizes + page.body)
    # Ogg's checksum is zlib's with the bits in the other order, and nothing inverted.
    mirrored = zlib.crc32(packed.translate(_MIRROR), 0xFFFFFFFF) ^ 0xFFFFFFFF
    packed[_CHECKSUM] = mirrored.to_bytes(4).translate(_MIRROR)
    return packed


OPUS = Format(
    "Opus",
    (8000, 12000, 16000, 24000, 48000),
    _write,
    Lossy(lambda _: _BITRATES, decode, overshoot_db=2.6, loss_db=0.0),
)
