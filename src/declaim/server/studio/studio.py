"""The studio's two sides: `/library` for whoever has its token, and `/guest` for anyone else.

A guest's document is a project too, in a temporary folder, under an ID that cannot be guessed.
It is never listed, and goes when its page is left.
"""

import os
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Annotated, Any, Literal

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi import Path as PathPart
from fastapi.responses import FileResponse

from declaim.errors import DeclaimError
from declaim.server import limits
from declaim.server.limits import Refusal
from declaim.server.service import Service
from declaim.server.studio.access import Links, Token
from declaim.server.studio.exports import EXPORT_FORMATS, Exports
from declaim.server.studio.jobs import Jobs
from declaim.server.studio.library import Library
from declaim.server.studio.messages import for_page
from declaim.server.studio.own_voices import OwnVoices
from declaim.server.studio.routes import project_routes, upload_of
from declaim.voices import Card
from declaim.voices.finding import shared_speakers

_VOICE_NAME = r"^\w[\w-]{0,39}$"


class Studio:
    def __init__(self, service: Service) -> None:
        self._service, self._jobs, self._links = service, Jobs(), Links()
        self._temporary = TemporaryDirectory(prefix="declaim-")
        self.router = APIRouter(include_in_schema=False, dependencies=[Depends(_rewording)])
        self._add_guest_side(Library(Path(self._temporary.name), service, id_bytes=16))

        @self.router.get("/results/{digest}/{name}")
        def result(digest: str, name: str) -> Response:
            return FileResponse(self._links.find(digest, name))

    def open_library(self, folder: Path) -> Token:
        """Add the side that keeps projects. Returns the token that opens it."""
        library = Library(folder, self._service)
        token, own = Token(library.folder), OwnVoices(library, self._jobs)
        exports = Exports(library, self._jobs, self._links)

        async def check(x_library_token: Annotated[str, Header()] = "") -> None:
            token.check(x_library_token)

        router = project_routes(self._service, library, exports, check)

        def shelved(project_id: str) -> dict[str, Any]:
            entry = exports.status(project_id)
            cover = entry["cover"] and self._links.to(library.file(project_id, entry["cover"]))
            return entry | {"id": project_id, "cover": cover}

        @router.get("/overview")
        def overview() -> Any:
            projects = []
            for project_id in library.ids():
                with suppress(DeclaimError):  # One that is damaged, or has just been deleted.
                    projects.append(shelved(project_id))
            projects.sort(key=lambda entry: -entry["used"])
            kept = {"projects": projects, "training": own.status(), "token": token.secret}
            return self._overview(library, own.cards()) | kept

        @router.post("/voices")
        def train(
            recording: Annotated[IO[bytes], upload_of(limits.RECORDING_BYTES)],
            name: Annotated[str, Query(pattern=_VOICE_NAME)],
            consent: Literal["own", "agreed"],
            suffix: Annotated[str, Query(pattern=r"^[a-z0-9]{1,5}$")],
            language: Annotated[str, Query(pattern=r"^[a-z]{2,3}(-[A-Z]{2})?$")],
            script: Annotated[str, Query(max_length=4000)] = "",
        ) -> None:
            options = ["--consent", consent, "--language", language]
            if threads := self._service.options.threads:
                options += ["--threads", str(threads)]
            own.train(name, recording, suffix, script, options)

        @router.delete("/training")
        def cancel_training() -> None:
            own.cancel()

        @router.delete("/voices/{name}")
        def remove_voice(name: Annotated[str, PathPart(pattern=_VOICE_NAME)]) -> None:
            own.remove(name)

        self.router.include_router(router, prefix="/library")
        return token

    def close(self) -> None:
        self._jobs.close()
        self._temporary.cleanup()

    def _add_guest_side(self, library: Library) -> None:
        exports = Exports(library, self._jobs, self._links)

        def make_room(request: Request) -> None:
            """An open page keeps asking, so a document that none asks for has been left."""
            if project_id := request.path_params.get("project_id"):
                os.utime(library.file(project_id, "source"))
            elif request.method == "POST":
                for each in library.ids():
                    with suppress(DeclaimError, OSError):
                        idle = time.time() - library.file(each, "source").stat().st_mtime
                        if idle > limits.GUEST_IDLE_SECONDS:
                            exports.cancel_all(each)
                            library.remove(each)
                if len(library.ids()) >= limits.GUEST_DOCUMENTS:
                    raise Refusal(429, "too many documents are open; close some tabs", "full")

        router = project_routes(self._service, library, exports, make_room)
        router.get("/overview")(lambda: self._overview(library, ()))
        self.router.include_router(router, prefix="/guest")

    def _overview(self, library: Library, own: Iterable[tuple[str, Card]]) -> dict[str, Any]:
        service = self._service
        served = (
            card.summary() | {"id": library.names.voice_name(service.choices[name])}
            for name, card in service.cards.items()
        )
        voices: list[dict[str, Any]] = [
            *(card.summary() | {"id": name, "own": True} for name, card in own),
            *served,
        ]
        return {
            "voices": [each | {"blends": each["id"] in shared_speakers()} for each in voices],
            "formats": EXPORT_FORMATS,
            "largestFile": limits.UPLOAD_BYTES,
        }


async def _rewording() -> AsyncIterator[None]:
    try:
        yield
    except DeclaimError as error:
        error.args = (for_page(str(error)),)
        raise
