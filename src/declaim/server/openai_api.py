"""OpenAI's speech API, its lists, and speech with word times."""

import json
import math
from base64 import b64encode
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import AsyncExitStack, aclosing, nullcontext, suppress
from dataclasses import asdict, replace
from io import BytesIO
from typing import IO, Any, Literal

from fastapi import APIRouter, Request, Response

from declaim.core.script import Script
from declaim.core.speech import TimedWord
from declaim.documents.message import parse_message
from declaim.narration.casting import speakers_in
from declaim.output.encoding import STREAMS
from declaim.output.formats.whole import whole_file
from declaim.render.voice import Voice
from declaim.server import limits
from declaim.server.http import Stream, read_body
from declaim.server.limits import Refusal
from declaim.server.service import PIECE_BYTES, Piece, Service, Voices, never_empty
from declaim.server.speech_request import SpeechRequest, VoiceAlias, parse_request
from declaim.server.voice_names import ALIASES, language_of_code

MODELS = ("declaim", "kokoro", "tts-1", "tts-1-hd", "gpt-4o-mini-tts")
"""The names that are listed. A request may give any name, and it changes nothing."""
SAMPLE_RATE = 24000
"""OpenAI's clients take raw samples to be at this rate."""

_BODY = {"application/json": {"schema": {"$ref": "#/components/schemas/SpeechRequest"}}}
_TAKES_SPEECH = {"requestBody": {"required": True, "content": _BODY}}
"""The routes read their bodies themselves, to bound them."""
_AUDIO: dict[str, Any] = {"content": {media_type: {} for media_type, _ in STREAMS.values()}}


def openai_routes(service: Service) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/audio/speech", openapi_extra=_TAKES_SPEECH, responses={200: _AUDIO})
    async def speech(request: Request) -> Response:
        """Audio as it is made."""
        return await _respond(service, request, "audio")

    @router.post("/v1/audio/speech/timed", openapi_extra=_TAKES_SPEECH)
    async def timed_speech(request: Request) -> Response:
        """JSON with the audio in Base64, each word's times, and what was not spoken."""
        return await _respond(service, request, "timed")

    @router.post("/dev/captioned_speech", openapi_extra=_TAKES_SPEECH)
    async def captioned_speech(request: Request) -> Response:
        """Audio and word times as Kokoro-FastAPI gives them: lines of JSON, or one object."""
        return await _respond(service, request, "captioned")

    @router.get("/v1/models")
    async def models() -> dict[str, Any]:
        """The names of models. All are the same."""
        return {"object": "list", "data": [await model(name) for name in MODELS]}

    @router.get("/v1/models/{name}")
    async def model(name: str) -> dict[str, Any]:
        """A model of any name."""
        return {"id": name, "object": "model", "created": 0, "owned_by": "declaim"}

    @router.get("/v1/audio/models")
    async def audio_models() -> dict[str, Any]:
        """The same names, as Open WebUI asks for them."""
        return {"models": [{"id": name, "name": name} for name in MODELS]}

    @router.get("/v1/audio/voices")
    async def voices(request: Request) -> dict[str, Any]:
        """The voices. A caller who lacks the key gets only their names."""
        listed = [
            {"id": name, **card.summary(), "aliases": _aliases(name)}
            if request.scope["is_trusted"]
            else {"id": name, "name": card.name}
            for name, card in service.cards.items()
        ]
        return {"default": service.default, "voices": listed}

    return router


def _aliases(name: str) -> list[str]:
    return [alias for alias, own in ALIASES.items() if own == name]


async def _respond(
    service: Service, request: Request, shape: Literal["audio", "timed", "captioned"]
) -> Response:
    async with AsyncExitStack() as held:
        held.enter_context(service.listeners.take())
        await read_body(request, limits.JSON_BYTES, body := BytesIO())
        asked = parse_request(body.getvalue())
        limits.check_length(len(asked.input))
        script = await service.run(
            lambda: parse_message(asked.input, voice_tags=asked.allow_voice_tags)
        )
        voices, delivery = await _cast(service, asked, script), service.paced(asked.speed)
        for voice in voices.values():
            voice.check(delivery)
        phrases = never_empty(await service.read(voices, script, delivery.speed))
        phrases[0] = replace(phrases[0], problems=script.problems + phrases[0].problems)
        name = asked.response_format
        media_type, open_stream = STREAMS[name]
        if is_whole := name == "flac" or (name == "wav" and not asked.stream):
            encode, file = held.enter_context(whole_file(name, SAMPLE_RATE))
        else:
            encode = held.enter_context(open_stream(SAMPLE_RATE))
        speaking = service.speak(voices, phrases, delivery, encode, SAMPLE_RATE)
        pieces = await held.enter_async_context(aclosing(speaking))
        if is_whole:
            pieces = _followed_by(pieces, file)
        omitted = [asdict(remark) for remark in script.omitted]
        if shape == "timed":
            fields = {"format": name, "sample_rate": SAMPLE_RATE, "text": script.text}
            chunks, media_type = _with_times(pieces, fields, omitted), "application/json"
        elif shape == "captioned":
            chunks, media_type = _captioned(pieces, media_type, asked.stream), "application/json"
        elif asked.stream_format == "sse":
            chunks, media_type = _as_events(pieces, omitted), "text/event-stream"
        else:
            chunks = (piece.data async for piece in pieces)
        headers = {
            "X-Declaim-Unspoken": str(sum(len(phrase.problems) for phrase in phrases)),
            "X-Declaim-Omitted": str(len(omitted)),
        }
        return Stream(chunks, media_type, held.pop_all(), service.closing, headers)


async def _cast(service: Service, asked: SpeechRequest, script: Script) -> Voices:
    """SSML that is written for another service names its voices, and those are passed over."""
    aliases = {name.lower(): alias for name, alias in (asked.voice_aliases or {}).items()}
    language = language_of_code(asked.lang_code)
    volume = 1 if asked.volume_multiplier is None else asked.volume_multiplier
    gain_db = 20 * math.log10(max(volume, 1e-6))

    async def voice(name: str) -> Voice:
        alias = aliases.get(name.strip().lower(), name)
        alias = VoiceAlias(voice=alias, rate=None) if isinstance(alias, str) else alias
        found = await service.voice(alias.voice, script.text, language or script.language)
        found = replace(found, gain_db=found.gain_db + gain_db, speed=alias.rate or 1)
        return replace(found, text_language=language or found.text_language)

    voices: dict[str | None, Voice] = {
        None: await voice(asked.voice if isinstance(asked.voice, str) else asked.voice.id)
    }
    for speaker in speakers_in(script):
        with nullcontext() if asked.allow_voice_tags else suppress(Refusal):
            voices[speaker] = await voice(speaker)
    return voices


async def _followed_by(
    pieces: AsyncIterator[Piece], file: IO[bytes]
) -> AsyncGenerator[Piece, None]:
    """Pieces that hold no audio, and then the file that it has gone to."""
    async for piece in pieces:
        yield piece
    while data := file.read(PIECE_BYTES):
        yield Piece(data, 0, (), ())


async def _as_events(
    pieces: AsyncIterator[Piece], omitted: list[dict[str, Any]]
) -> AsyncGenerator[bytes, None]:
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
    yield event(type="speech.audio.done", usage=usage, problems=problems, omitted=omitted)


async def _with_times(
    pieces: AsyncIterator[Piece], fields: dict[str, Any], omitted: list[dict[str, Any]]
) -> AsyncGenerator[bytes, None]:
    """One JSON object, whose audio is sent as it is made."""
    heard: list[Piece] = []
    async for text in _audio_field(pieces, heard):
        yield text
    fields["words"] = [
        {"word": word.word, "start": word.start, "end": word.end, "span": word.span}
        for piece in heard
        for word in piece.words
    ]
    fields["problems"] = [asdict(problem) for piece in heard for problem in piece.problems]
    fields["seconds"] = round(sum(piece.seconds for piece in heard), 3)
    yield json.dumps(fields | {"omitted": omitted}).removeprefix("{").encode()


async def _captioned(
    pieces: AsyncIterator[Piece], media_type: str, in_lines: bool
) -> AsyncGenerator[bytes, None]:
    def fields(words: Iterable[TimedWord]) -> dict[str, Any]:
        times = [{"word": w.word, "start_time": w.start, "end_time": w.end} for w in words]
        return {"audio_format": media_type, "timestamps": times}

    if in_lines:
        async for piece in pieces:
            line = {"audio": b64encode(piece.data).decode(), **fields(piece.words)}
            yield f"{json.dumps(line)}\n".encode()
        return
    heard: list[Piece] = []
    async for text in _audio_field(pieces, heard):
        yield text
    rest = fields(word for piece in heard for word in piece.words)
    yield json.dumps(rest).removeprefix("{").encode()


async def _audio_field(pieces: AsyncIterator[Piece], heard: list[Piece]) -> AsyncIterator[bytes]:
    """The opening of a JSON object. Each piece is added to `heard`, without its audio."""
    unsent = b""
    yield b'{"audio": "'
    async for piece in pieces:
        heard.append(piece._replace(data=b""))
        unsent += piece.data
        whole = len(unsent) // 3 * 3  # Base64 would pad any other length.
        text, unsent = b64encode(unsent[:whole]), unsent[whole:]
        yield text
    yield b64encode(unsent) + b'", '
