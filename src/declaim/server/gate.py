"""Who may use the HTTP server: this machine's own programs and page, or whoever has the key."""

import ipaddress
import re
import secrets
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from declaim.server.http import error_response
from declaim.server.limits import Refusal

_OPEN_PATHS = re.compile(
    r"/|/health|/docs|/openapi\.json|/v1/audio/(?:voices|models)"
    r"|/page/[\w.]+|/results/[\w-]+/[\w.]+"
)
"""The pages have no secrets, Open WebUI asks for the lists without the key, and a result's address
is a secret itself: a link cannot send a key."""
_CONTAINER_HOSTS = ("host.docker.internal", "host.containers.internal")
"""What a container calls this machine, in Docker and in Podman."""
_CONTAINER_PATHS = ("/v1/", "/dev/", "/health")
_HOST = re.compile(r"\[(?P<address>[^\]]+)\](:\d+)?|(?P<name>[^:]+)(:\d+)?")
_PROTECTIONS = {
    "Content-Security-Policy": "default-src 'self'; media-src 'self' blob:; frame-ancestors 'none'",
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
    """Sets `is_trusted` in the scope of a request that has the key, or that needs none."""

    def __init__(self, app: ASGIApp, api_key: str | None, origins: Collection[str] = ()) -> None:
        self._app, self._key, self._origins = app, api_key, origins
        self._shared = CORSMiddleware(
            self._guarded,
            allow_origins=list(origins),
            allow_methods=("GET", "POST"),
            allow_headers=("*",),
            expose_headers=("*",),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_PROTECTIONS)
            await send(message)

        is_shared = scope["type"] == "http" and self._is_shared(scope)
        await (self._shared if is_shared else self._guarded)(scope, receive, send_protected)

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (error_response(refusal) if refusal else self._app)(scope, receive, send)

    def _is_shared(self, scope: Scope) -> bool:
        """Whether it is a call to the API from a page that `--allow-origin` names."""
        origin = Headers(scope=scope).get("origin")
        return origin in self._origins and scope["path"].startswith("/v1/")

    def _refusal(self, scope: Scope) -> Refusal | None:
        headers = Headers(scope=scope)
        match = _HOST.fullmatch(headers.get("host", "").lower())
        host, origin = match and (match["address"] or match["name"]), headers.get("origin")
        is_local = bool(host and is_loopback(host))
        # A browser sends an origin with each POST, so no page can speak under a container's name.
        is_container = host in _CONTAINER_HOSTS and origin is None
        is_container &= scope["path"].startswith(_CONTAINER_PATHS)
        # Another site can point a name of its own at this machine, and so pass for the same origin.
        if not (self._key or is_local or is_container):
            return Refusal(403, "without an API key, only localhost is served", "forbidden_host")
        is_own = origin is None or origin.partition("://")[2].lower() == (match and match[0])
        if not (is_own or self._is_shared(scope)):
            message = "other sites' pages may not use this server; --allow-origin opens /v1 to one"
            return Refusal(403, message, "forbidden_origin")
        given = headers.get("authorization", "").partition(" ")[2].strip().encode("latin-1")
        has_key = bool(self._key and secrets.compare_digest(given, self._key.encode()))
        scope["is_trusted"] = has_key if self._key else is_local
        is_open = scope["method"] == "GET" and _OPEN_PATHS.fullmatch(scope["path"])
        is_library = scope["path"].startswith("/library/")  # It asks for a token of its own.
        if self._key and not (has_key or is_open or is_library):
            return Refusal(401, "the API key is missing or wrong", "invalid_api_key")
        return None
