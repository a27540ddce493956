"""Bounded requests, OpenAI's shape of error, and responses that stop when their client leaves."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Mapping
from contextlib import AsyncExitStack, aclosing, suppress
from typing import IO, TypeVar

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from declaim.server import limits
from declaim.server.limits import Refusal

Result = TypeVar("Result")

_KINDS = {401: "authentication_error", 429: "rate_limit_error", 500: "server_error"}


def error_response(refusal: Refusal) -> JSONResponse:
    kind = _KINDS.get(refusal.status, "invalid_request_error")
    # Messages may quote a request, whose text need not be valid Unicode.
    message = str(refusal).encode(errors="replace").decode()
    error = {"message": message, "type": kind, "param": refusal.param, "code": refusal.code}
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(refusal.status)
    return JSONResponse({"error": error}, refusal.status, headers)


async def read_body(request: Request, most: int, into: IO[bytes]) -> None:
    too_large = Refusal(413, f"the request is over {most:,} bytes; send it in parts", "too_large")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    try:
        async with asyncio.timeout(limits.UPLOAD_SECONDS):
            async for chunk in request.stream():
                into.write(chunk)
                if into.tell() > most:
                    raise too_large
    except (TimeoutError, ClientDisconnect) as error:
        raise Refusal(408, "the request never came whole; send it again", "timeout") from error


async def while_connected(
    receive: Receive, work: Awaitable[Result], closing: asyncio.Event
) -> Result:
    """Do the work, but cancel it as soon as the client leaves or the server closes."""

    async def leaving() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    task = asyncio.ensure_future(work)
    tasks = [task, *map(asyncio.create_task, (leaving(), closing.wait()))]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for each in tasks:
            each.cancel()
        await asyncio.wait(tasks)
    if task.cancelled():
        raise Refusal(408, "the request was cut off; send it again", "timeout")
    return task.result()


class Stream(Response):
    """Sends chunks until they end, the client leaves or the server closes; then frees `held`.

    A stream that is cut off is left unfinished, so that no client takes it for whole.
    """

    def __init__(
        self,
        chunks: AsyncGenerator[bytes, None],
        media_type: str,
        held: AsyncExitStack,
        closing: asyncio.Event,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self._chunks, self._held, self._closing = chunks, held, closing
        self.status_code, self.media_type, self.background = 200, media_type, None
        self.init_headers(headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._held:
            with suppress(Refusal, TimeoutError):
                await while_connected(receive, self._send(send), self._closing)

    async def _send(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        async with aclosing(self._chunks) as chunks:
            async for chunk in chunks:
                async with asyncio.timeout(limits.STALLED_SECONDS):
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body", "body": b""})
