"""A `declaim serve` process on loopback, for as long as a block lasts."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from declaim.errors import DeclaimError


@dataclass(frozen=True, slots=True)
class Server:
    process: subprocess.Popen[str]
    url: str
    wyoming_url: str
    studio_url: str
    """The address that has the token of the library, which is a temporary one by default."""
    log: IO[bytes]

    def logged(self) -> str:
        self.log.seek(0)
        return self.log.read().decode()


@contextmanager
def running_server(*options: str) -> Iterator[Server]:
    command = [sys.executable, "-m", "declaim", "serve", "--port", "0", "--wyoming-port", "0"]
    with (
        tempfile.TemporaryFile("a+b") as log,
        tempfile.TemporaryDirectory() as library,
        subprocess.Popen(
            [*command, "--no-browser", "--library", library, *options],
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process,
    ):
        try:
            assert process.stdout
            urls = [process.stdout.readline().strip() for _ in range(3)]
            server = Server(process, urls[0], urls[1], urls[2], log)
            if not server.url:
                raise DeclaimError(f"the server did not start: {server.logged()}")
            yield server
        finally:
            process.terminate()
