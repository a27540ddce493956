"""The HTTP application."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

import declaim
from declaim.server.access_log import with_access_log
from declaim.server.gate import Gate
from declaim.server.http import MISTAKES, error_response
from declaim.server.reference import reference_routes
from declaim.server.service import Service
from declaim.server.speech_api import speech_routes
from declaim.server.studio.studio import Studio

_PAGE = Path(__file__).with_name("page")


def make_app(
    service: Service, studio: Studio, api_key: str | None, origins: Collection[str] = ()
) -> ASGIApp:
    app = FastAPI(openapi_url=None)  # Its own pages of docs load scripts from outside.
    app.include_router(api := speech_routes(service))
    app.include_router(reference_routes(api))
    app.include_router(studio.router)
    app.mount("/page", StaticFiles(directory=_PAGE))
    for kind in MISTAKES:
        app.add_exception_handler(kind, _refuse)

    @app.get("/")
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html")

    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {"status": "ok", "version": declaim.__version__, "requests": service.listeners.taken}

    return with_access_log(Gate(app, api_key, origins))


async def _refuse(request: object, error: Exception) -> Response:
    return error_response(error)
