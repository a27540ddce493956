"""The API's OpenAPI document, and a page made from it that has no script."""

from collections.abc import Iterator
from html import escape
from typing import Any

from fastapi import APIRouter
from fastapi.openapi.utils import get_openapi
from fastapi.responses import HTMLResponse
from pydantic.json_schema import models_json_schema

import declaim
from declaim.server.speech_request import DialogueRequest, SpeechRequest


def reference_routes(api: APIRouter) -> APIRouter:
    router = APIRouter()
    document = get_openapi(title="Declaim", version=declaim.__version__, routes=api.routes)
    _, requests = models_json_schema(
        [(SpeechRequest, "validation"), (DialogueRequest, "validation")],
        ref_template="#/components/schemas/{model}",
    )
    schemas = document["components"]["schemas"]
    schemas.update(requests["$defs"])
    document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{}, {"key": []}]

    @router.get("/openapi.json")
    async def openapi() -> dict[str, Any]:
        return document

    @router.get("/docs")
    async def page() -> HTMLResponse:
        return HTMLResponse(
            "\n".join(_page(document["paths"], schemas["SpeechRequest"]["properties"]))
        )

    return router


def _page(paths: dict[str, Any], fields: dict[str, Any]) -> Iterator[str]:
    yield '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
    yield '<meta name="color-scheme" content="light dark"><title>Declaim API</title>'
    yield '<h1>Declaim API</h1><p>From <a href="openapi.json">openapi.json</a>.<h2>Routes</h2><dl>'
    for path, methods in paths.items():
        for method, operation in methods.items():
            yield f"<dt><code>{method.upper()} {path}</code><dd>{escape(operation['description'])}"
    yield "</dl><h2>The JSON body of a POST</h2><dl>"
    for name, field in fields.items():
        choices = f" One of {', '.join(field['enum'])}." if "enum" in field else ""
        default = f" Default: {field['default']}." if "default" in field else ""
        yield f"<dt><code>{name}</code><dd>{escape(field['description'] + choices + default)}"
    yield "</dl>"
