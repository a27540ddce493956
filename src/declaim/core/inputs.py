"""A user's files as bytes, and bytes as text."""

import math
import re
import sys
from pathlib import Path

from declaim.errors import DocumentError

STANDARD_INPUT = Path("-")
MEGABYTE = 1_000_000
MAX_FILE_BYTES = 500 * MEGABYTE
"""Of a file, and of all that an archive says it unpacks to, pictures included."""
MAX_TEXT_BYTES = 50 * MEGABYTE
"""Of the text and markup that is parsed: some eighty novels."""

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "utf_16_le", "utf_16_be"]
_PLAIN = re.compile(r"[ -~\t\r\n]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_SAMPLE = 4096
_MAX_CONTROL_SHARE = 0.1


def read_input(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    """A file, or what a pipe holds, of at most that many bytes. "-" is standard input."""
    too_large = DocumentError(f"{path} is larger than {most // MEGABYTE} MB; split it into parts")
    try:
        if path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(most + 1) if sys.stdin else b""
        elif path.stat().st_size > most:
            raise too_large
        else:
            with path.open("rb") as file:
                data = file.read() if path.is_file() else file.read(most + 1)
    except OSError as error:
        reason = str(error.strerror).lower()
        raise DocumentError(f"cannot read {path}: {reason}; check the path") from error
    if len(data) > most:
        raise too_large
    return data


def read_text_file(path: Path, most: int = MAX_TEXT_BYTES) -> str:
    return decode_text(read_input(path, most), str(path))


def decode_text(data: bytes, name: str) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252. `name` says in errors whose bytes they are."""
    from charset_normalizer import from_bytes

    if len(data) > MAX_TEXT_BYTES:
        raise DocumentError(
            f"{name} holds more than {MAX_TEXT_BYTES // MEGABYTE} MB of text; split it into parts"
        )
    matches = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # The library's own ranking misreads short texts ("£5"). English is mostly ASCII.
    readings = [str(match) for match in sorted(matches, key=lambda match: _rank(match.encoding))]
    text = max(readings, key=lambda reading: _share(_PLAIN, reading), default=None)
    if text is None or _share(_CONTROL, text) > _MAX_CONTROL_SHARE:
        raise DocumentError(
            f"{name} is binary data, or text in an unknown encoding; save it as UTF-8 text"
        )
    return text


def _rank(encoding: str) -> int:
    return _ENCODINGS.index(encoding) if encoding in _ENCODINGS else 0


def _share(characters: re.Pattern[str], text: str) -> float:
    sample = text[:_SAMPLE]
    return len(characters.findall(sample)) / max(len(sample), 1)
