"""What the page asks of a library. FastAPI runs the routes that are not `async` on threads."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from tempfile import TemporaryFile
from typing import IO, Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response

from declaim.core.speech import FASTEST, SLOWEST
from declaim.documents.message import is_markdown
from declaim.languages.registry import load_language
from declaim.render.voice import Voice, load_voice
from declaim.server import limits
from declaim.server.http import read_body, read_json
from declaim.server.limits import Capacity
from declaim.server.service import Service
from declaim.server.studio import listening, views
from declaim.server.studio.changes import Change, undoing
from declaim.server.studio.exports import EXPORT_FORMATS, Exports
from declaim.server.studio.library import Library

Offset = Annotated[int, Query(ge=0)]
AudioFormat = Annotated[str, Query(pattern=f"^({'|'.join(EXPORT_FORMATS)})$")]

_LATE_SECONDS = 10
"""More than a request takes, so that positions that are sent in order count in order."""
_uploads = Capacity(4 * limits.DOCUMENTS, "uploads")


def upload_of(most_bytes: int) -> Any:
    """A route's parameter that is the request's body, in a temporary file."""

    async def upload(request: Request) -> AsyncIterator[IO[bytes]]:
        with _uploads.take(), TemporaryFile() as file:
            await read_body(request, most_bytes, file)
            file.seek(0)
            yield file

    return Depends(upload)


async def _change(request: Request) -> Change:
    return await read_json(request, Change)


def project_routes(
    service: Service, library: Library, exports: Exports, before: Callable[..., object]
) -> APIRouter:
    """`before` is a dependency of every route, also of those that are added later."""
    router = APIRouter(dependencies=[Depends(before)])
    sampled: list[Voice] = []  # The last one, which keeps its model loaded.

    async def as_listener() -> AsyncIterator[None]:
        with service.listeners.take():
            yield

    async def after_listeners() -> None:
        """Reading holds the interpreter's lock, so it waits for speech, for two seconds at most."""
        for _ in range(100):
            if service.listeners.taken:
                await asyncio.sleep(0.02)

    listener = [Depends(as_listener)]

    @router.get("/sample", dependencies=listener)
    def sample(voice: str, text: Annotated[str, Query(max_length=500)] = "") -> Response:
        sampled[:] = [loaded := load_voice(library.names.voice(voice), **service.options.loading)]
        speech = loaded.say(text.strip() or load_language(loaded.language).sample)
        return Response(listening.wav_of(speech), media_type="audio/wav")

    @router.post("/projects")
    def add(
        upload: Annotated[IO[bytes], upload_of(limits.UPLOAD_BYTES)],
        name: Annotated[str, Query(min_length=1, max_length=300)],
        voice: str = "",
        pasted: bool = False,
    ) -> Any:
        """`name` is a file's, or else the title of a text that was `pasted`."""
        label = "the text" if pasted else name
        if pasted:
            name += ".md" if is_markdown(upload.read().decode(errors="replace")) else ".txt"
            upload.seek(0)
        return {"id": library.add(upload, name, label, voice or None)}

    @router.delete("/projects/{project_id}")
    def remove(project_id: str) -> None:
        exports.cancel_all(project_id)
        library.remove(project_id)

    @router.get("/projects/{project_id}")
    def document(project_id: str) -> Response:
        return _json(views.document_view(library.open(project_id)))

    @router.get("/projects/{project_id}/status")
    def status(project_id: str) -> Any:
        """Every open tab keeps asking for this, so it does not open the book."""
        return exports.status(project_id)

    @router.post("/projects/{project_id}/changes", dependencies=listener)
    def change(project_id: str, change: Annotated[Change, Depends(_change)]) -> Any:
        before, after = library.change(project_id, change.apply)
        return {"undo": undoing(before.project, after.project)}

    @router.put("/projects/{project_id}/position")
    def position(
        project_id: str,
        at: Offset,
        quote: Annotated[str, Query(max_length=100)],
        fraction: Annotated[float, Query(ge=0, le=1)],
        age: Annotated[float, Query(ge=0, le=1e9)] = 0,
    ) -> None:
        """`age` is in seconds. One that was sent late does not replace a newer one."""
        with library.editing_entry(project_id) as entry:
            now = time.time()
            if not (entry["position"] and now - age + _LATE_SECONDS < entry["used"] <= now):
                entry.update(
                    used=now - age, position={"at": at, "quote": quote, "fraction": fraction}
                )

    @router.get("/projects/{project_id}/speech", dependencies=listener)
    def speech(
        project_id: str,
        at: Offset,
        skip: Annotated[int, Query(ge=0, le=10_000)] = 0,
        seconds: Annotated[float, Query(ge=0, le=60)] = 0,
        speed: Annotated[float, Query(ge=SLOWEST, le=FASTEST)] = 1,
    ) -> Response:
        opened = library.open(project_id)
        return _json(listening.speak_from(opened, service.scheduler, at, skip, seconds, speed))

    @router.get("/projects/{project_id}/word", dependencies=listener)
    def word(project_id: str, at: Offset, end: Offset) -> Response:
        return _json(listening.speak_word(library.open(project_id), service.scheduler, (at, end)))

    @router.get("/projects/{project_id}/sentence", dependencies=listener)
    def sentence(project_id: str, at: Offset, end: Offset) -> Response:
        return _json(views.sentence_view(library.open(project_id), (at, end)))

    @router.get("/projects/{project_id}/neighbour", dependencies=listener)
    def neighbour(project_id: str, at: Offset, forward: bool) -> Any:
        return {"at": views.neighbouring_sentence(library.open(project_id), at, forward)}

    @router.get("/projects/{project_id}/review", dependencies=[Depends(after_listeners)])
    def review(project_id: str, at: Offset) -> Response:
        return _json(views.review(library.open(project_id), at))

    @router.post("/projects/{project_id}/exports")
    def export(
        project_id: str, format: AudioFormat, subtitles: Literal["vtt", "srt"] = "vtt"
    ) -> None:
        exports.start(project_id, format, subtitles)

    @router.delete("/projects/{project_id}/exports")
    def cancel_export(project_id: str, format: AudioFormat) -> None:
        exports.cancel(project_id, format)

    return router


def _json(value: object) -> Response:
    """Far quicker for a book than FastAPI's own encoder, and safe for text that is not Unicode."""
    return Response(json.dumps(value, separators=(",", ":")), media_type="application/json")
