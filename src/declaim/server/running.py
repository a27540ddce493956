"""Listening on the ports, and closing cleanly."""

import asyncio
import logging
import socket
from collections.abc import Collection
from contextlib import suppress

import uvicorn

from declaim.errors import DeclaimError
from declaim.server import limits
from declaim.server.app import make_app
from declaim.server.service import Service
from declaim.server.studio.studio import Studio
from declaim.server.wyoming import converse

_CONNECTIONS = 256


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address[:2], family=family, backlog=_CONNECTIONS)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0].lower()
        raise DeclaimError(f"cannot listen on {host}:{port}: {reason}; choose another") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    service: Service,
    http: socket.socket,
    wyoming: socket.socket | None,
    studio: Studio,
    api_key: str | None,
    origins: Collection[str] = (),
) -> None:
    """Until Ctrl-C or SIGTERM. Streams under way are cut off."""
    # Cutting a stream off is how its client learns that it is not whole.
    logging.getLogger("uvicorn.error").addFilter(
        lambda record: "without completing" not in record.msg
    )
    with suppress(KeyboardInterrupt):
        app = make_app(service, studio, api_key, origins)
        # Its own access log would hold the names of users' documents.
        config = uvicorn.Config(
            app, log_level="error", access_log=False, ws="none", timeout_graceful_shutdown=5
        )
        asyncio.run(_Server(config, service, wyoming).serve([http]))


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, service: Service, wyoming: socket.socket | None):
        super().__init__(config)
        self._service, self._wyoming = service, wyoming
        self._conversations: set[asyncio.Task[None]] = set()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self._wyoming:
            listening = asyncio.start_server(
                self._greet, sock=self._wyoming, limit=limits.JSON_BYTES
            )
            self.servers.append(await listening)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._service.closing.set()
        for task in self._conversations:
            task.cancel()
        await super().shutdown(sockets)

    def _greet(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._conversations) >= _CONNECTIONS:
            writer.close()
            return
        task = asyncio.create_task(converse(self._service, reader, writer))
        self._conversations.add(task)
        task.add_done_callback(self._conversations.discard)
        task.add_done_callback(lambda _: writer.close())
