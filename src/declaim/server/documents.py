"""What the web page asks for: how a document will be read, and its narration."""

import asyncio
import json
import re
import secrets
import shutil
import threading
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse, JSONResponse

from declaim.documents import parse_document
from declaim.errors import DeclaimError
from declaim.narration.jobs import Job
from declaim.narration.narrator import Narrator
from declaim.narration.options import SPEAKING, Options
from declaim.script import Script
from declaim.server import limits
from declaim.server.http import Stream, read_body
from declaim.server.limits import Places, Refusal
from declaim.server.service import Service
from declaim.text import read_script

_FILES = ("audio.mp3", "subtitles.vtt")
_KEPT_RESULTS = 8
_PREVIEW_PHRASES = 200
_PROGRESS_SECONDS = 0.2


class _CancelledError(Exception):
    pass


class _Narration:
    """One document on its way to `folder`, on a thread of its own."""

    def __init__(self, script: Script, options: Options, folder: Path) -> None:
        self._script, self._options, self._folder = script, options, folder
        self.cancelled = threading.Event()
        self.progress = {"stage": SPEAKING, "done": 0.0}

    def run(self) -> dict[str, Any]:
        self._folder.mkdir()
        audio, subtitles = (self._folder / name for name in _FILES)
        job = Job(Path("the document"), audio, subtitles)
        report = Narrator(self._options).narrate_script(self._script, job, self._note)
        return {
            "files": {name: f"results/{self._folder.name}/{name}" for name in _FILES},
            "seconds": report.seconds,
            "text": self._script.text,
            "words": [[word.start, word.end, *word.span] for word in report.words],
            "problems": [asdict(problem) for problem in report.problems],
        }

    def _note(self, stage: str, done: float) -> None:
        if self.cancelled.is_set():
            raise _CancelledError
        self.progress = {"stage": stage, "done": round(done, 3)}


def document_routes(service: Service, results: Path) -> APIRouter:
    """Each takes the document itself as its body. Narrations are kept in `results` for a while."""
    router, places, kept = APIRouter(), Places(limits.DOCUMENTS, "documents"), list[str]()

    async def script_in(request: Request, name: str) -> Script:
        data = await read_body(request, limits.UPLOAD_BYTES)
        label = Path(re.sub(r"[^\w .-]", "_", name)[-100:] or "text")
        return await asyncio.to_thread(parse_document, data, label)

    @router.post("/api/reading")
    async def reading(request: Request, name: str = "text.txt") -> Response:
        with places.take():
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
        speed: Annotated[float, Query(ge=0.25, le=4)] = 1.0,
    ) -> Response:
        async with AsyncExitStack() as held:
            held.enter_context(places.take())
            options = Options(
                voice=await service.voice(voice),
                threads=service.threads,
                lexicon=service.lexicon,
                cache=False,
                **asdict(service.paced(speed)),
            )
            folder = results / secrets.token_urlsafe(16)
            lines = progress_of(_Narration(await script_in(request, name), options, folder), folder)
            return Stream(lines, "application/x-ndjson", held.pop_all(), service.closing)

    async def progress_of(narration: _Narration, folder: Path) -> AsyncGenerator[bytes, None]:
        running = asyncio.create_task(asyncio.to_thread(narration.run))
        try:
            while not (await asyncio.wait([running], timeout=_PROGRESS_SECONDS))[0]:
                yield _line(narration.progress)
            result = running.result()
            kept.append(folder.name)
            if len(kept) > _KEPT_RESULTS:
                shutil.rmtree(results / kept.pop(0), ignore_errors=True)
            yield _line(result)
        except DeclaimError as error:
            yield _line({"error": str(error).replace(str(folder), "")})
        finally:
            narration.cancelled.set()
            with suppress(_CancelledError, DeclaimError):
                await running
            if folder.name not in kept:
                shutil.rmtree(folder, ignore_errors=True)

    @router.get("/results/{token}/{file}")
    async def result(token: str, file: str) -> Response:
        if token not in kept or file not in _FILES:
            raise Refusal(404, "that result is gone; narrate the document again", "not_found")
        return FileResponse(results / token / file)

    return router


def _line(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields).encode() + b"\n"
