"""The HTTP application."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

import declaim
from declaim.errors import DeclaimError, NothingToSayError
from declaim.server.access_log import with_access_log
from declaim.server.gate import Gate
from declaim.server.http import error_response
from declaim.server.limits import Refusal
from declaim.server.openai_api import openai_routes
from declaim.server.reference import reference_routes
from declaim.server.service import Service
from declaim.server.studio.studio import Studio

_PAGE = Path(__file__).with_name("page")


def make_app(
    service: Service, studio: Studio, api_key: str | None, origins: Collection[str] = ()
) -> ASGIApp:
    app = FastAPI(openapi_url=None)  # Its own pages of docs load scripts from outside.
    app.include_router(api := openai_routes(service))
    app.include_router(reference_routes(api))
    app.include_router(studio.router)
    app.mount("/page", StaticFiles(directory=_PAGE))
    for kind in (DeclaimError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)

    @app.get("/")
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html")

    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {"status": "ok", "version": declaim.__version__, "requests": service.listeners.taken}

    return with_access_log(Gate(app, api_key, origins))


async def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case Refusal():
            return error_response(error)
        case HTTPException():
            return error_response(Refusal(error.status_code, error.detail, "unknown_url"))
        case RequestValidationError():
            first = error.errors()[0]
            param = str(first["loc"][-1])
            return error_response(Refusal(400, f"{param}: {first['msg']}", first["type"], param))
        case NothingToSayError():
            return error_response(Refusal(400, str(error), "invalid_value", "input"))
    return error_response(Refusal(400, str(error), "invalid_value"))
