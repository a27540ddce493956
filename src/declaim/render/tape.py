"""Where a narration's recordings wait on disk until the programme can be levelled."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from declaim.core.files import output_errors
from declaim.render.cache import Cache
from declaim.render.recording import FORMAT, Recording


class Tape:
    """Recordings by key. Fresh and cached ones are the same bytes here, so they sound the same."""

    def __init__(self, file: IO[bytes], output: Path, cache: Cache | None) -> None:
        self._file = file
        self._output = output
        self._cache = cache
        self._places: dict[str, tuple[int, int]] = {}

    def has(self, key: str) -> bool:
        """Whether the recording is here, after fetching it from the cache if need be."""
        if key not in self._places and self._cache and (data := self._cache.get(FORMAT + key)):
            self._append(key, data)
        return key in self._places

    def put(self, key: str, recording: Recording, *, cache: bool = True) -> None:
        data = recording.pack()
        if self._cache and cache:
            self._cache.put(FORMAT + key, data)
        self._append(key, data)

    def get(self, key: str) -> Recording:
        offset, size = self._places[key]
        self._file.seek(offset)
        return Recording.unpack(self._file.read(size))

    def _append(self, key: str, data: bytes) -> None:
        with output_errors(self._output):
            self._places[key] = (self._file.seek(0, os.SEEK_END), len(data))
            self._file.write(data)
            self._file.flush()


@contextmanager
def open_tape(output: Path, cache: Cache | None) -> Iterator[Tape]:
    """A nameless file, which not even a kill leaves behind.

    It lies beside the output because the system's temporary folder may be held in memory.
    """
    with output_errors(output):
        file = tempfile.TemporaryFile(dir=output.parent)  # noqa: SIM115
    try:
        yield Tape(file, output, cache)
    finally:
        with suppress(OSError):  # Closing would try a failed write again.
            file.close()
