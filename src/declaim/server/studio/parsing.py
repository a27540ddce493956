"""Parses a document in a process of its own, which is stopped if it takes too much memory or time.

No limit on a file's size bounds those: a few kilobytes may unpack to millions of paragraphs.
"""

import pickle
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from tempfile import TemporaryFile
from typing import Any

import psutil

from declaim.core.inputs import read_input
from declaim.core.script import Chapter, Script
from declaim.errors import DeclaimError, DocumentError
from declaim.server import limits

_SECONDS_BETWEEN_CHECKS = 0.01
_LONG_PARAGRAPH = 20_000
_turns = threading.Semaphore(limits.DOCUMENTS)


def parse_apart(source: Path, **options: Any) -> Script:
    """`options` are those of `parse_document`. Messages give the file's name, and not its path."""
    command = (sys.executable, "-P", "-m", __name__)
    with _turns, TemporaryFile() as request:
        pickle.dump((source, options), request)
        request.seek(0)
        with Popen(command, stdin=request, stdout=PIPE, stderr=DEVNULL) as process:
            try:
                pickled = _answer(process, source.name)
            finally:
                process.kill()
    if process.returncode:
        raise DocumentError(f"{source.name} cannot be read; save it again, or in another format")
    parsed: Script | DeclaimError | None = pickle.loads(pickled)
    if parsed is None:
        raise _too_large(source.name)
    if isinstance(parsed, DeclaimError):
        raise parsed
    return parsed


def _answer(process: Popen[bytes], name: str) -> bytes:
    deadline = time.monotonic() + limits.PARSING_SECONDS
    while _memory(process.pid) <= limits.PARSING_BYTES and time.monotonic() < deadline:
        with suppress(TimeoutExpired):
            return process.communicate(timeout=_SECONDS_BETWEEN_CHECKS)[0]
    raise _too_large(name)


def _memory(pid: int) -> int:
    with suppress(psutil.Error):  # It has just ended.
        process = psutil.Process(pid)
        # In a virtual environment on Windows, the process is only a launcher.
        workers = process.children() if sys.platform == "win32" else []
        return sum(each.memory_info().rss for each in (process, *workers))
    return 0


def _too_large(name: str) -> limits.Refusal:
    return limits.Refusal(413, f"{name} is too large for the page; split it in parts", "too_large")


def _parse(source: Path, options: dict[str, Any]) -> Script | DeclaimError | None:
    """The script, the error that it raised, or None if it is too long."""
    from declaim.documents import parse_document

    try:
        script = parse_document(read_input(source), Path(source.name), **options)
        if len(script.text) > limits.DOCUMENT_CHARACTERS:
            return None
        # Reading holds a whole item, such as an endless word, so long paragraphs are tried here.
        if long := tuple(x for x in script.paragraphs if x.span[1] - x.span[0] > _LONG_PARAGRAPH):
            from declaim.text import read_script

            for _ in read_script(replace(script, chapters=(Chapter("", long),))):
                pass
    except DeclaimError as error:
        return error
    return script


if __name__ == "__main__":
    pickle.dump(_parse(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
