"""`/v1`: OpenAI's speech API, its lists, and speech with word times."""

import json
from base64 import b64encode
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, aclosing
from dataclasses import asdict
from io import BytesIO
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from declaim.core.speech import FASTEST, SLOWEST
from declaim.output.encoding import STREAMS
from declaim.server import limits
from declaim.server.http import Stream, read_body
from declaim.server.limits import Refusal
from declaim.server.service import OPENAI_VOICES, Piece, Service

MODELS = ("declaim", "tts-1", "tts-1-hd", "gpt-4o-mini-tts")
"""The names that are listed. A request may give any name, and it changes nothing."""
SAMPLE_RATE = 24000
"""OpenAI's clients take raw samples to be at this rate."""


class _VoiceId(BaseModel):
    id: str


class SpeechRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    model: str
    input: str
    voice: str | _VoiceId
    response_format: Literal["mp3", "opus", "aac", "flac", "wav", "pcm"] = "mp3"
    speed: float = Field(1.0, ge=SLOWEST, le=FASTEST)
    instructions: str | None = Field(None, max_length=limits.SPEECH_CHARACTERS)
    stream_format: Literal["audio", "sse"] = "audio"


def openai_routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/v1")

    @router.post("/audio/speech")
    async def speech(request: Request) -> Response:
        return await _respond(service, request, timed=False)

    @router.post("/audio/speech/timed")
    async def timed_speech(request: Request) -> Response:
        return await _respond(service, request, timed=True)

    @router.get("/models")
    async def models() -> dict[str, Any]:
        return {"object": "list", "data": [await model(name) for name in MODELS]}

    @router.get("/models/{name}")
    async def model(name: str) -> dict[str, Any]:
        return {"id": name, "object": "model", "created": 0, "owned_by": "declaim"}

    @router.get("/audio/voices")
    async def voices() -> dict[str, Any]:
        listed = [
            {"id": name, **card.summary(), "aliases": _aliases(name)}
            for name, card in service.cards.items()
        ]
        return {"default": service.default, "voices": listed}

    return router


def _aliases(name: str) -> list[str]:
    return [alias for alias, own in OPENAI_VOICES.items() if own == name]


async def _respond(service: Service, request: Request, timed: bool) -> Response:
    async with AsyncExitStack() as held:
        held.enter_context(service.listeners.take())
        await read_body(request, limits.JSON_BYTES, body := BytesIO())
        asked = _parse(body.getvalue())
        name = asked.voice if isinstance(asked.voice, str) else asked.voice.id
        voice = await service.voice(name, asked.input)
        delivery = service.paced(asked.speed)
        voice.check(delivery)
        phrases = await service.read(voice, asked.input, delivery.speed)
        media_type, open_stream = STREAMS[asked.response_format]
        encode = held.enter_context(open_stream(SAMPLE_RATE))
        speaking = service.speak(voice, phrases, delivery, encode, SAMPLE_RATE)
        pieces = await held.enter_async_context(aclosing(speaking))
        if timed:
            chunks, media_type = _with_times(pieces, asked.response_format), "application/json"
        elif asked.stream_format == "sse":
            chunks, media_type = _as_events(pieces), "text/event-stream"
        else:
            chunks = (piece.data async for piece in pieces)
        headers = {"X-Declaim-Unspoken": str(sum(len(phrase.problems) for phrase in phrases))}
        return Stream(chunks, media_type, held.pop_all(), service.closing, headers)


def _parse(body: bytes) -> SpeechRequest:
    try:
        asked = SpeechRequest.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        param = str(first["loc"][0])[:64] if first["loc"] else None
        raise Refusal(400, f"{param or 'the body'}: {first['msg']}", first["type"], param) from None
    limits.check_length(asked.input, limits.SPEECH_CHARACTERS)
    return asked


async def _as_events(pieces: AsyncIterator[Piece]) -> AsyncGenerator[bytes, None]:
    """Usage counts words as its tokens, and hundredths of a second as the output's."""

    def event(**fields: Any) -> bytes:
        return f"data: {json.dumps(fields)}\n\n".encode()

    words, seconds, problems = 0, 0.0, []
    async for piece in pieces:
        words, seconds = words + len(piece.words), seconds + piece.seconds
        problems += [asdict(problem) for problem in piece.problems]
        if piece.data:
            yield event(type="speech.audio.delta", audio=b64encode(piece.data).decode())
    output = round(100 * seconds)
    usage = {"input_tokens": words, "output_tokens": output, "total_tokens": words + output}
    yield event(type="speech.audio.done", usage=usage, problems=problems)


async def _with_times(
    pieces: AsyncIterator[Piece], audio_format: str
) -> AsyncGenerator[bytes, None]:
    """One JSON object, whose audio is sent as it is made."""
    words: list[dict[str, Any]] = []
    seconds, problems, unsent = 0.0, [], b""
    yield b'{"audio": "'
    async for piece in pieces:
        for word in piece.words:
            start, end = round(seconds + word.start, 3), round(seconds + word.end, 3)
            words.append({"word": word.word, "start": start, "end": end, "span": word.span})
        seconds += piece.seconds
        problems += [asdict(problem) for problem in piece.problems]
        unsent += piece.data
        whole = len(unsent) // 3 * 3  # Base64 would pad any other length.
        text, unsent = b64encode(unsent[:whole]), unsent[whole:]
        yield text
    rest = {"format": audio_format, "sample_rate": SAMPLE_RATE, "seconds": round(seconds, 3)}
    fields = json.dumps({**rest, "words": words, "problems": problems}).removeprefix("{")
    yield b64encode(unsent) + f'", {fields}'.encode()
