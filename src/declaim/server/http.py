"""Bounded requests, OpenAI's shape of error, and responses that stop when their client leaves."""

import asyncio
from collections.abc import AsyncGenerator, Mapping
from contextlib import AsyncExitStack, aclosing, suppress
from io import BytesIO
from typing import IO, TypeVar

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from declaim.errors import DeclaimError
from declaim.server import limits
from declaim.server.limits import Refusal

Model = TypeVar("Model", bound=BaseModel)

MISTAKES = (DeclaimError, HTTPException, RequestValidationError, ValidationError)
"""The errors that a request can cause. Any other is a fault of the server's."""
_KINDS = {401: "authentication_error", 429: "rate_limit_error"}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


def error_response(error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        error = Refusal(error.status_code, f"{error.detail}; /docs lists the routes", "unknown_url")
    elif isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        param = next((str(part) for part in first["loc"] if part not in ("query", "path")), None)
        error = Refusal(400, f"{param or 'the body'}: {first['msg']}", first["type"], param)
    refusal = Refusal.of(error)
    kind = _KINDS.get(refusal.status, "invalid_request_error")
    fields = {"message": str(refusal), "type": kind, "param": refusal.param, "code": refusal.code}
    return JSONResponse({"error": fields}, refusal.status, _HEADERS.get(refusal.status))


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


async def read_json(request: Request, model: type[Model]) -> Model:
    """FastAPI would read a body of any size, and for any length of time."""
    await read_body(request, limits.JSON_BYTES, body := BytesIO())
    return model.model_validate_json(body.getvalue())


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
        headers: Mapping[str, str],
    ) -> None:
        self._chunks, self._held, self._closing = chunks, held, closing
        self.status_code, self.media_type, self.background = 200, media_type, None
        self.init_headers(headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The body has been read, so all that can still be received is the client's leaving.
        tasks = [*map(asyncio.ensure_future, (self._send(send), receive(), self._closing.wait()))]
        async with self._held:
            try:
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)
        with suppress(asyncio.CancelledError, TimeoutError):
            tasks[0].result()

    async def _send(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        async with aclosing(self._chunks) as chunks:
            async for chunk in chunks:
                async with asyncio.timeout(limits.STALLED_SECONDS):
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body", "body": b""})
