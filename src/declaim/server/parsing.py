"""Parses an upload in a process of its own, which is stopped if it takes too much memory.

No limit on a file's size bounds that: a few kilobytes may unpack to millions of paragraphs.
"""

import asyncio
import pickle
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import IO

import psutil

from declaim.core.script import Chapter, Script
from declaim.errors import DeclaimError, DocumentError
from declaim.server import limits

_SECONDS_BETWEEN_CHECKS = 0.01
_LONG_PARAGRAPH = 20_000


async def parse_upload(upload: IO[bytes], name: str) -> Script:
    """`name` tells the format. Cancelling this ends the process at once."""
    command = (sys.executable, "-P", "-m", __name__, name)
    process = await asyncio.create_subprocess_exec(
        *command, stdin=upload, stdout=PIPE, stderr=DEVNULL
    )
    answer = asyncio.create_task(process.communicate())
    try:
        while not (await asyncio.wait([answer], timeout=_SECONDS_BETWEEN_CHECKS))[0]:
            if _memory(process.pid) > limits.PARSING_BYTES:
                raise _too_large(name)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        pickled, _ = await answer
    if process.returncode:
        raise DocumentError(f"{name} cannot be read; save it again, or in another format")
    parsed: Script | DeclaimError | None = pickle.loads(pickled)
    if parsed is None:
        raise _too_large(name)
    if isinstance(parsed, DeclaimError):
        raise parsed
    return parsed


def _memory(pid: int) -> int:
    with suppress(psutil.Error):  # It has just ended.
        process = psutil.Process(pid)
        # In a virtual environment on Windows, the process is only a launcher.
        workers = process.children() if sys.platform == "win32" else []
        return sum(each.memory_info().rss for each in (process, *workers))
    return 0


def _too_large(name: str) -> limits.Refusal:
    message = f"{name} is too large for the page; split it, or use `declaim narrate`"
    return limits.Refusal(413, message, "too_large")


def _parse(name: str) -> Script | DeclaimError | None:
    """The script on standard input, the error that it raised, or None if it is too long."""
    from declaim.documents import parse_document
    from declaim.text import read_script

    try:
        script = parse_document(sys.stdin.buffer.read(), Path(name))
        if len(script.text) > limits.DOCUMENT_CHARACTERS:
            return None
        # Reading holds a whole item, such as an endless word, so long paragraphs are tried here.
        paragraphs = (each for chapter in script.chapters for each in chapter.paragraphs)
        long = tuple(each for each in paragraphs if each.span[1] - each.span[0] > _LONG_PARAGRAPH)
        for _ in read_script(replace(script, chapters=(Chapter("", long),))):
            pass
    except DeclaimError as error:
        return error
    return script


if __name__ == "__main__":
    pickle.dump(_parse(sys.argv[1]), sys.stdout.buffer)
