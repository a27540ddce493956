"""Vorbis comments and pictures: the tags of FLAC and Opus."""

import struct
from collections.abc import Iterator

from declaim.output.formats.base import (
    ENCODER,
    Encoding,
    clock_time,
    cover_type,
    storable,
)

_FRONT_COVER = 3


def vorbis_comments(options: Encoding, *more: str) -> bytes:
    fields = [*_fields(options), *more]
    return _counted(ENCODER) + struct.pack("<I", len(fields)) + b"".join(map(_counted, fields))


def picture(image: bytes) -> bytes:
    """A front cover with no description, whose sizes are left to the image itself."""
    media_type = str(cover_type(image)).encode()
    sizes = struct.pack(">6I", 0, 0, 0, 0, 0, len(image))
    return struct.pack(">2I", _FRONT_COVER, len(media_type)) + media_type + sizes + image


def _fields(options: Encoding) -> Iterator[str]:
    if options.title:
        yield f"TITLE={options.title}"
    if options.author:
        yield f"ARTIST={options.author}"
    yield f"COMMENT={options.comment}"
    # The convention numbers chapters with three digits, and readers take no more.
    for index, chapter in enumerate(options.chapters[:1000]):
        yield f"CHAPTER{index:03}={clock_time(chapter.start)}"
        yield f"CHAPTER{index:03}NAME={chapter.title}"


def _counted(text: str) -> bytes:
    encoded = storable(text).encode()
    return struct.pack("<I", len(encoded)) + encoded
