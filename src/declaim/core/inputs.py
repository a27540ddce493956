"""A user's files as bytes, and bytes as text."""

import re
import sys
from pathlib import Path

from declaim.errors import DocumentError

TEXT_FORMATS = ("markdown", "html", "ssml", "script", "text")
STANDARD_INPUT = Path("-")
"""What the command line calls it. Only a command reads it, and only once."""
MEGABYTE = 1_000_000
MAX_FILE_BYTES = 500 * MEGABYTE
"""Of a file, and of all that an archive says it unpacks to, pictures included."""
MAX_TEXT_BYTES = 50 * MEGABYTE
"""Of the text and markup that is parsed: some eighty novels."""

_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 mac-roman".split()
_DECLARES_CHARSET = re.compile(
    rb"\s*(?:<\?xml[^>]*\sencoding\s*=|(?=<).{0,4000}?<meta\s[^>]{0,200}charset\s*=)", re.I | re.S
)
_STRAY_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f](?:(?<=[ -~]{3}.)|(?=[ -~]{3}))|\x1a\Z")


def read_input(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    """A file, or what a named pipe holds, of at most that many bytes."""
    try:
        _check_size(path.stat().st_size, most, str(path))
        with path.open("rb") as file:
            data = file.read() if path.is_file() else file.read(most + 1)
    except OSError as error:
        reason = str(error.strerror).lower()
        raise DocumentError(f"cannot read {path}: {reason}; check the path") from error
    _check_size(len(data), most, str(path))
    return data


def read_standard_input() -> bytes:
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if sys.stdin else b""
    _check_size(len(data), MAX_FILE_BYTES, "standard input")
    return data


def read_text_file(path: Path, most: int = MAX_TEXT_BYTES) -> str:
    return decode_text(read_input(path, most), str(path))


def decode_text(data: bytes, name: str) -> str:
    """Decode by the charset that markup declares, or else as Unicode, Windows-1252 or Mac Roman.

    `name` says in errors whose bytes they are.
    """
    import chardet

    _check_size(len(data), MAX_TEXT_BYTES, name)
    encoding = chardet.detect(
        _STRAY_CONTROL.sub(b" ", data),  # A few, as in a terminal's colours, would mean "binary".
        max_bytes=MAX_TEXT_BYTES,
        prefer_superset=True,
        include_encodings=None if _DECLARES_CHARSET.match(data) else _ENCODINGS,
    )["encoding"]
    if encoding is None:
        raise DocumentError(f"{name} is binary data, not text; save it as UTF-8 text")
    return data.decode(encoding, errors="replace")


def _check_size(size: int, most: int, name: str) -> None:
    if size > most:
        raise DocumentError(f"{name} is larger than {most // MEGABYTE} MB; give a smaller one")
