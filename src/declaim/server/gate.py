"""Who may use the HTTP server: this machine's own programs and page, or whoever has the key."""

import ipaddress
import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from declaim.server.http import error_response
from declaim.server.limits import Refusal

_OPEN_PATHS = re.compile(r"/|/health|/page/[\w.]+|/results/[\w-]+/[\w.]+")
"""The page has no secrets, and a result's address is one itself: <audio> cannot send a key."""
_HOST = re.compile(r"\[(?P<address>[^\]]+)\](:\d+)?|(?P<name>[^:]+)(:\d+)?")
_PROTECTIONS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower().rstrip(".") == "localhost"


class Gate:
    def __init__(self, app: ASGIApp, api_key: str | None) -> None:
        self._app, self._key = app, api_key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_PROTECTIONS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (error_response(refusal) if refusal else self._app)(scope, receive, send_protected)

    def _refusal(self, scope: Scope) -> Refusal | None:
        headers = Headers(scope=scope)
        host = _HOST.fullmatch(headers.get("host", ""))
        # Another site can point a name of its own at this machine, and so pass for the same origin.
        if not self._key and not (host and is_loopback(host["address"] or host["name"])):
            return Refusal(403, "without an API key, only localhost is served", "forbidden_host")
        origin = headers.get("origin")
        if (
            origin is not None
            and origin.partition("://")[2].lower() != headers.get("host", "").lower()
        ):
            return Refusal(403, "other sites' pages may not use this server", "forbidden_origin")
        if self._key and not (scope["method"] == "GET" and _OPEN_PATHS.fullmatch(scope["path"])):
            given = headers.get("authorization", "").partition(" ")[2].strip()
            if not secrets.compare_digest(given.encode("latin-1"), self._key.encode()):
                return Refusal(401, "the API key is missing or wrong", "invalid_api_key")
        return None
