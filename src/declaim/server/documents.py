"""What the web page asks for: how a document will be read, and its narration."""

import asyncio
import json
import re
from contextlib import AsyncExitStack
from dataclasses import asdict, replace
from itertools import islice
from tempfile import TemporaryFile
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse, JSONResponse

from declaim.core.script import Script
from declaim.core.speech import FASTEST, SLOWEST
from declaim.server import limits
from declaim.server.http import Stream, read_body, while_connected
from declaim.server.limits import Capacity, Refusal
from declaim.server.narrations import Narrations
from declaim.server.parsing import parse_upload
from declaim.server.service import Service
from declaim.text import read_script

_PREVIEW_PHRASES = 200
_CHARACTERS_A_SECOND = 15


def document_routes(service: Service, narrations: Narrations) -> APIRouter:
    """Each takes the document itself as its body."""
    router, capacity = APIRouter(), Capacity(limits.DOCUMENTS, "documents")

    async def script_in(request: Request, name: str) -> Script:
        with TemporaryFile(buffering=0) as upload:
            await read_body(request, limits.UPLOAD_BYTES, upload)
            upload.seek(0)
            label = re.sub(r"[^\w .-]", "_", name)[-100:] or "text"
            return await while_connected(
                request.receive, parse_upload(upload, label), service.closing
            )

    @router.post("/api/reading")
    async def reading(
        request: Request, name: str = "text.txt", voice: str | None = None
    ) -> Response:
        with capacity.take():
            script = await script_in(request, name)
            narrator = await service.voice(voice, language=script.language)
            phrases = read_script(
                script,
                service.lexicon,
                language=narrator.text_language,
                voice_languages={None: narrator.language},
            )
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
            script, delivery = await script_in(request, name), service.paced(speed)
            narrator = await service.voice(voice, language=script.language)
            options = replace(service.options, voice=narrator, delivery=delivery)
            limits.check_duration(_seconds(script) / delivery.speed, limits.DOCUMENT_SECONDS)
            events = narrations.narrate(script, options)
            return Stream(events, "application/x-ndjson", held.pop_all(), service.closing)

    @router.get("/results/{token}/{file}")
    async def result(token: str, file: str) -> Response:
        if path := narrations.find(token, file):
            return FileResponse(path)
        raise Refusal(404, "that result is gone; narrate the document again", "not_found")

    return router


def _seconds(script: Script) -> float:
    """An estimate of its length at speed 1, which is made without reading it."""
    return sum(
        (paragraph.span[1] - paragraph.span[0]) / _CHARACTERS_A_SECOND / paragraph.speed
        + (paragraph.pause_after or 0)
        + sum(hint.seconds for hint in paragraph.hints)
        for chapter in script.chapters
        for paragraph in chapter.paragraphs
    )
