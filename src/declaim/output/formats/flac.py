"""16-bit FLAC."""

from collections.abc import Iterable
from pathlib import Path

from declaim.audio.blocks import regroup
from declaim.core.speech import Floats
from declaim.output.formats.base import Encoding, Format
from declaim.output.formats.comments import picture, vorbis_comments
from declaim.output.formats.sndfile import Settings, encoder

_SETTINGS: Settings = {"format": "FLAC", "subtype": "PCM_16"}

_PADDING, _COMMENTS, _PICTURE = 1, 4, 6
_LAST = 0x80
_OPENING_SIZE = 42
"""The signature and the STREAMINFO block."""


def _write(path: Path, blocks: Iterable[Floats], sample_rate: int, options: Encoding) -> None:
    tags = _block(_COMMENTS, vorbis_comments(options))
    if options.cover:
        tags += _block(_PICTURE, picture(options.cover))
    with encoder(path, bytes(len(tags)), sample_rate, options.channels, _SETTINGS) as write:
        for block in regroup(blocks):
            write(block)
    # The opening moves to the front, the tags follow it, and the encoder's own become padding.
    with path.open("r+b") as file:
        file.seek(len(tags))
        opening = file.read(_OPENING_SIZE)
        kind, size = file.read(1)[0], int.from_bytes(file.read(3))
        file.seek(0)
        file.write(opening + tags + _block(_PADDING | kind & _LAST, bytes(size)))


def _block(kind: int, body: bytes) -> bytes:
    return bytes([kind]) + len(body).to_bytes(3) + body


FLAC = Format("FLAC", range(8000, 192_001, 5), _write)
