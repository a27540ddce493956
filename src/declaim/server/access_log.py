"""One line for each request. It names the route and never the address, which may hold a title."""

import logging
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOG = logging.getLogger("declaim.access")


def show_access_log() -> None:
    _LOG.addHandler(handler := logging.StreamHandler())
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    _LOG.setLevel(logging.INFO)


def log_request(client: tuple[str, int] | None, what: str, outcome: object, started: float) -> None:
    milliseconds = 1000 * (time.monotonic() - started)
    _LOG.info("%s %s %s %.0f ms", client[0] if client else "-", what, outcome, milliseconds)


def with_access_log(app: ASGIApp) -> ASGIApp:
    async def logged(scope: Scope, receive: Receive, send: Send) -> None:
        status, started = "-", time.monotonic()

        async def send_noted(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await app(scope, receive, send_noted)
        finally:
            if scope["type"] == "http":
                route = getattr(scope.get("route"), "path", "-")
                log_request(scope["client"], f"{scope['method']} {route}", status, started)

    return logged
