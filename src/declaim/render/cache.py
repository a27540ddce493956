"""Spoken phrases, kept on disk between runs.

An entry is a file that appears whole and carries a checksum, so processes need no lock, and a
damaged entry is only a miss. Its modification time is the time of its last use.
"""

import hashlib
import logging
import os
import re
import secrets
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from declaim.errors import UsageError

DEFAULT_LIMIT = "5 GB"

_SIZE = re.compile(r"([0-9]{1,15}(?:\.[0-9]+)?) *([kmgt]?)(i?)b?")
_SUBFOLDER = re.compile(r"[0-9a-f]{2}")
_ENTRY = re.compile(r"[0-9a-f]{64}\.(?:take|[0-9a-f]{8}\.part)")
_LEASE = re.compile(r"([0-9]+)-[0-9a-f]{8}\.job")
_LEASE_SECONDS = 3600
_CLOCK_SLACK_SECONDS = 2  # Some file systems round times down by this much.
_BYTES_BETWEEN_TRIMS = 64_000_000


class _CachedFile(NamedTuple):
    last_used: float
    size: int
    path: str


class Cache:
    """The folder `phrases` in DECLAIM_CACHE, or else in the user's cache folder."""

    def __init__(self) -> None:
        named = os.environ.get("DECLAIM_CACHE")
        self.root = (
            Path(named).expanduser() if named else user_cache_path("declaim", appauthor=False)
        )
        self.limit = _parse_size(os.environ.get("DECLAIM_CACHE_LIMIT") or DEFAULT_LIMIT)
        self._folder = self.root / "phrases"
        self._leases: set[Path] = set()
        self._bytes_until_trim = 0
        self._has_warned = False

    @contextmanager
    def job(self) -> Iterator[None]:
        """Shield what is used from now on against every process's trimming, and trim at the end.

        A lease lapses an hour after its last use, which also gives a killed job time to resume.
        """
        lease = self._folder / f"{int(time.time())}-{secrets.token_hex(4)}.job"
        with suppress(OSError):
            self._make_folder()
            lease.touch()
        self._leases.add(lease)
        try:
            yield
            if self._bytes_until_trim < 0:
                self._trim()
        finally:
            self._leases.discard(lease)
            _remove(lease)

    def get(self, key: str) -> bytes | None:
        self._renew_leases()
        path = self._path(key)
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        data = stored[4:]
        if not data or stored[:4] != _checksum(path, data):
            return None
        with suppress(OSError):
            os.utime(path)
        return data

    def put(self, key: str, data: bytes) -> None:
        """Store an entry if that can be done; a narration does not depend on it."""
        path = self._path(key)
        partial = path.with_suffix(f".{secrets.token_hex(4)}.part")
        try:
            self._make_folder()
            path.parent.mkdir(exist_ok=True)
            with partial.open("wb") as file:
                file.write(_checksum(path, data))
                file.write(data)
            partial.replace(path)
            self._bytes_until_trim -= len(data)
        except OSError as error:
            self._warn(error)
        finally:
            _remove(partial)

    def usage(self) -> tuple[int, int]:
        """The number of phrases, and their bytes."""
        sizes = [entry.size for entry in self._entries()]
        return len(sizes), sum(sizes)

    def clear(self) -> None:
        for entry in self._entries():
            Path(entry.path).unlink(missing_ok=True)
        for lease in _matching(self._folder, _LEASE):
            _remove(Path(lease))
        for folder in (*map(Path, _matching(self._folder, _SUBFOLDER)), self._folder):
            with suppress(OSError):  # Only an empty folder goes.
                folder.rmdir()

    def _entries(self) -> Iterator[_CachedFile]:
        """The cache's own files. Whatever else lies among them is never counted or removed."""
        for subfolder in _matching(self._folder, _SUBFOLDER):
            if subfolder.is_dir(follow_symlinks=False):
                for file in _matching(subfolder.path, _ENTRY):
                    with suppress(OSError):  # Another process may have just removed it.
                        status = file.stat(follow_symlinks=False)
                        yield _CachedFile(status.st_mtime, status.st_size, file.path)

    def _trim(self) -> None:
        """Remove the entries that have gone unused for longest, down to the limit."""
        entries = sorted(self._entries())
        total = sum(entry.size for entry in entries)
        shielded_since = min(self._job_starts(), default=0) - _CLOCK_SLACK_SECONDS
        for entry in entries:
            if total <= self.limit or entry.last_used >= shielded_since:
                break
            _remove(Path(entry.path))
            total -= entry.size
        self._bytes_until_trim = min(max(self.limit - total, 0), _BYTES_BETWEEN_TRIMS)

    def _job_starts(self) -> Iterator[int]:
        for lease in _matching(self._folder, _LEASE):
            with suppress(OSError):
                is_own = Path(lease) in self._leases
                if is_own or time.time() - lease.stat().st_mtime < _LEASE_SECONDS:
                    yield int(lease.name.partition("-")[0])
                else:
                    _remove(Path(lease))

    def _renew_leases(self) -> None:
        for lease in self._leases.copy():
            with suppress(OSError):
                os.utime(lease)

    def _path(self, key: str) -> Path:
        name = hashlib.sha256(key.encode()).hexdigest()
        return self._folder / name[:2] / f"{name}.take"

    def _make_folder(self) -> None:
        # Entries are the user's text read aloud, so other users are kept out.
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _warn(self, error: OSError) -> None:
        if not self._has_warned:
            self._has_warned = True
            logging.getLogger("declaim").warning(
                "cannot write to the cache in %s (%s), so this run could not be resumed; "
                "set DECLAIM_CACHE to another folder",
                self.root,
                error.strerror,
            )


def _parse_size(text: str) -> int:
    match = _SIZE.fullmatch(text.strip().lower())
    if match is None:
        raise UsageError(f"DECLAIM_CACHE_LIMIT is {text!r}; give a size such as 500MB or 20GB")
    number, prefix, is_binary = match.groups()
    return int(float(number) * (1024 if is_binary else 1000) ** " kmgt".index(prefix or " "))


def _checksum(path: Path, data: bytes) -> bytes:
    """The CRC of the data and its file's name, so that no entry can pass for another."""
    return zlib.crc32(data, zlib.crc32(path.name.encode())).to_bytes(4, "little")


def _matching(folder: str | Path, pattern: re.Pattern[str]) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return [entry for entry in found if pattern.fullmatch(entry.name)]
    except OSError:
        return []


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
