"""Where a narration's takes wait on disk until the programme can be levelled."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from declaim.core.files import output_errors
from declaim.render.cache import Cache
from declaim.render.stored_take import FORMAT, StoredTake


class Spool:
    """Takes by key. Fresh and cached ones are the same bytes here, so they sound the same."""

    def __init__(self, file: IO[bytes], output: Path, cache: Cache | None) -> None:
        self._file = file
        self._output = output
        self._cache = cache
        self._extents: dict[str, tuple[int, int]] = {}

    def has(self, key: str) -> bool:
        """Whether the take is here, after fetching it from the cache if need be."""
        if key not in self._extents and self._cache and (data := self._cache.get(FORMAT + key)):
            self._append(key, data)
        return key in self._extents

    def put(self, key: str, stored: StoredTake, *, cache: bool = True) -> None:
        data = stored.pack()
        if self._cache and cache:
            self._cache.put(FORMAT + key, data)
        self._append(key, data)

    def get(self, key: str) -> StoredTake:
        offset, size = self._extents[key]
        self._file.seek(offset)
        return StoredTake.unpack(self._file.read(size))

    def _append(self, key: str, data: bytes) -> None:
        with output_errors(self._output):
            self._extents[key] = (self._file.seek(0, os.SEEK_END), len(data))
            self._file.write(data)
            self._file.flush()


@contextmanager
def open_spool(output: Path, cache: Cache | None) -> Iterator[Spool]:
    """A nameless file, which not even a kill leaves behind.

    It lies beside the output because the system's temporary folder may be held in memory.
    """
    with output_errors(output):
        file = tempfile.TemporaryFile(dir=output.parent)  # noqa: SIM115
    try:
        yield Spool(file, output, cache)
    finally:
        with suppress(OSError):  # Closing would try a failed write again.
            file.close()
