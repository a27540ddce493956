"""ID3v2.3 tags, the version that every player reads, with the chapter frames of its addendum."""

import struct
from collections.abc import Iterator, Sequence

from declaim.output.formats.base import (
    ENCODER,
    ChapterMark,
    Encoding,
    cover_type,
    milliseconds,
    storable,
)

_LATIN_1, _UTF_16 = b"\0", b"\1"
_FRONT_COVER = b"\3"
_NO_OFFSET = 0xFFFFFFFF
_ORDERED, _TOP_LEVEL = 1, 2
_MOST_ENTRIES = 255


def id3_tag(options: Encoding) -> bytes:
    frames = b"".join(_frames(options))
    size = bytes(len(frames) >> shift & 0x7F for shift in (21, 14, 7, 0))
    return b"ID3\3\0\0" + size + frames


def _frames(options: Encoding) -> Iterator[bytes]:
    if options.title:
        yield _text_frame(b"TIT2", options.title)
    if options.author:
        yield _text_frame(b"TPE1", options.author)
    yield _text_frame(b"TSSE", ENCODER)
    yield _frame(b"COMM", _LATIN_1 + b"eng\0" + options.comment.encode())
    if options.chapters:
        yield from _chapter_frames(options.chapters)
    if options.cover:
        media_type = f"{cover_type(options.cover)}\0".encode()
        yield _frame(b"APIC", _LATIN_1 + media_type + _FRONT_COVER + b"\0" + options.cover)


def _chapter_frames(chapters: Sequence[ChapterMark]) -> Iterator[bytes]:
    names = [b"ch%d\0" % index for index in range(len(chapters))]
    yield from _tables(names)
    for name, chapter in zip(names, chapters, strict=True):
        start, end = milliseconds(chapter.start), milliseconds(chapter.end)
        place = struct.pack(">4I", start, end, _NO_OFFSET, _NO_OFFSET)
        yield _frame(b"CHAP", name + place + _text_frame(b"TIT2", chapter.title))


def _tables(entries: list[bytes]) -> Iterator[bytes]:
    """A table of contents counts its entries in one byte, so a long one lists smaller tables."""
    if len(entries) <= _MOST_ENTRIES:
        yield _table(b"toc\0", _ORDERED | _TOP_LEVEL, entries)
        return
    parts = {
        b"toc-" + entries[first]: entries[first : first + _MOST_ENTRIES]
        for first in range(0, len(entries), _MOST_ENTRIES)
    }
    yield from _tables(list(parts))
    for name, part in parts.items():
        yield _table(name, _ORDERED, part)


def _table(name: bytes, flags: int, entries: list[bytes]) -> bytes:
    return _frame(b"CTOC", name + bytes([flags, len(entries)]) + b"".join(entries))


def _text_frame(name: bytes, text: str) -> bytes:
    return _frame(name, _UTF_16 + f"\ufeff{storable(text)}\0".encode("utf-16-le"))


def _frame(name: bytes, body: bytes) -> bytes:
    return name + struct.pack(">IH", len(body), 0) + body
