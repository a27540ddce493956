"""What the web page asks for: how a document will be read, and its narration."""

import asyncio
import json
import re
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, aclosing
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse, JSONResponse

from declaim.core.script import Script
from declaim.core.speech import FASTEST, SLOWEST
from declaim.documents import parse_document
from declaim.narration.options import Options
from declaim.server import limits
from declaim.server.http import Stream, read_body
from declaim.server.limits import Capacity, Refusal
from declaim.server.narrations import Narrations
from declaim.server.service import Service
from declaim.text import read_script

_PREVIEW_PHRASES = 200


def document_routes(service: Service, narrations: Narrations) -> APIRouter:
    """Each takes the document itself as its body."""
    router, capacity = APIRouter(), Capacity(limits.DOCUMENTS, "documents")

    async def script_in(request: Request, name: str) -> Script:
        data = await read_body(request, limits.UPLOAD_BYTES)
        label = Path(re.sub(r"[^\w .-]", "_", name)[-100:] or "text")
        return await asyncio.to_thread(parse_document, data, label)

    @router.post("/api/reading")
    async def reading(request: Request, name: str = "text.txt") -> Response:
        with capacity.take():
            phrases = read_script(await script_in(request, name), service.lexicon)
            first = await asyncio.to_thread(list, islice(phrases, _PREVIEW_PHRASES + 1))
        listed = [
            {
                "speaker": each.speaker,
                "spoken": each.as_spoken(),
                "problems": list(map(asdict, each.problems)),
            }
            for each in first[:_PREVIEW_PHRASES]
        ]
        answer = {"phrases": listed, "more": len(first) > _PREVIEW_PHRASES}
        return Response(json.dumps(answer), media_type=JSONResponse.media_type)

    @router.post("/api/narration")
    async def narration(
        request: Request,
        name: str = "text.txt",
        voice: str | None = None,
        speed: Annotated[float, Query(ge=SLOWEST, le=FASTEST)] = 1.0,
    ) -> Response:
        async with AsyncExitStack() as held:
            held.enter_context(capacity.take())
            options = Options.of(
                voice=await service.voice(voice),
                threads=service.threads,
                lexicon=service.lexicon,
                cache=False,
                **asdict(service.paced(speed)),
            )
            events = narrations.narrate(await script_in(request, name), options)
            return Stream(_lines(events), "application/x-ndjson", held.pop_all(), service.closing)

    @router.get("/results/{token}/{file}")
    async def result(token: str, file: str) -> Response:
        if path := narrations.find(token, file):
            return FileResponse(path)
        raise Refusal(404, "that result is gone; narrate the document again", "not_found")

    return router


async def _lines(events: AsyncGenerator[dict[str, Any], None]) -> AsyncGenerator[bytes, None]:
    async with aclosing(events):
        async for event in events:
            yield json.dumps(event).encode() + b"\n"
