"""Output files that appear whole or not at all."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from errno import ENOSPC
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from declaim.errors import OutputError

_PREFIX = ".declaim-"
_SUFFIX = ".partial"
_LOCK = ".lock"
_SECONDS_TO_TAKE_LOCK = 60


def check_writable(path: Path) -> None:
    """Refuse an output that could not be written, so that no work is wasted on it."""
    with atomic_output(path, keep=False) as temporary:
        temporary.touch()


@contextmanager
def atomic_output(path: Path, *, keep: bool = True) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only if the block ends well.

    It has the same name, in a hidden folder beside `path` that may also hold scratch files.
    Any OSError becomes an OutputError.
    """
    with output_errors(path):
        _check_target(path)
        target = path.resolve()  # Write through a link, as other programs do.
        with _workspace(target.parent) as folder:
            temporary = folder / path.name
            yield temporary
            if keep:
                if target.exists():
                    with suppress(OSError):  # Some file systems have no permissions.
                        shutil.copymode(target, temporary)
                temporary.replace(target)


@contextmanager
def output_errors(path: Path) -> Iterator[None]:
    """Report an OSError as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write {path}: {_explain(error)}") from error


def _check_target(path: Path) -> None:
    if not path.parent.is_dir():
        raise OutputError(f"cannot write {path}: there is no folder {path.parent}; create it first")
    if path.is_dir():
        raise OutputError(f"cannot write {path}: it is a folder; name a file")
    if path.exists() and not path.is_file():
        raise OutputError(f"cannot write {path}: it is a device or a pipe; name a file")
    if path.exists() and not os.access(path, os.W_OK):
        raise OutputError(f"cannot write {path}: it is read-only; choose another name")


def _explain(error: OSError) -> str:
    if error.errno == ENOSPC:
        return "the disk is full; free some space and try again"
    return f"{str(error.strerror or error).lower()}; choose another name or folder"


@contextmanager
def _workspace(parent: Path) -> Iterator[Path]:
    """A hidden folder whose lock tells other runs that it is in use."""
    _remove_abandoned(parent)
    folder = Path(tempfile.mkdtemp(_SUFFIX, _PREFIX, parent))
    try:
        with (folder / _LOCK).open("wb", buffering=0) as lock:
            with suppress(OSError):  # Where locks do not work, no other run can take it either.
                _take(lock)
                lock.write(b"1")
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@lru_cache(maxsize=1024)  # Once a folder, or filling one with many files would be quadratic.
def _remove_abandoned(parent: Path) -> None:
    """Remove what killed runs left in a folder."""
    for folder in parent.glob(f"{_PREFIX}*{_SUFFIX}"):
        with suppress(OSError):
            if not folder.is_symlink() and _is_abandoned(folder):
                shutil.rmtree(folder)


def _is_abandoned(folder: Path) -> bool:
    """Raises OSError while another run holds the lock."""
    path = folder / _LOCK
    if path.exists():
        with path.open("r+b", buffering=0) as lock:
            if lock.read(1):
                lock.seek(0)
                _take(lock)
                return True
    return time.time() - folder.stat().st_mtime > _SECONDS_TO_TAKE_LOCK


def _take(lock: BinaryIO) -> None:
    """Lock a file until it is closed or the process dies."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
