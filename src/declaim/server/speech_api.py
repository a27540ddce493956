"""OpenAI's speech API, with our route for word times and those that Kokoro-FastAPI adds."""

import math
from contextlib import AsyncExitStack, aclosing, nullcontext, suppress
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from declaim.core.script import Script
from declaim.documents.message import parse_message
from declaim.narration.casting import speakers_in
from declaim.output.streams import MEDIA_TYPES, open_stream
from declaim.render.voice import Voice
from declaim.server import bodies, limits
from declaim.server.downloads import Downloads
from declaim.server.http import Stream, read_json
from declaim.server.limits import Refusal
from declaim.server.service import Service, Voices, followed_by, never_empty
from declaim.server.speech_request import SAMPLE_RATE, DialogueRequest, SpeechRequest, VoiceAlias
from declaim.server.voice_names import aliases_of, language_of_code

MODELS = ("declaim", "kokoro", "tts-1", "tts-1-hd", "gpt-4o-mini-tts")
"""The names that are listed. A request may give any name, and it changes nothing."""
_AUDIO: dict[str, Any] = {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}


def speech_routes(service: Service) -> APIRouter:
    router, downloads = APIRouter(), Downloads()

    async def respond(request: Request, model: type[SpeechRequest], body: bodies.Body) -> Response:
        async with AsyncExitStack() as held:
            held.enter_context(service.listeners.take())
            asked = await read_json(request, model)
            script, pieces, headers = await _speak(service, asked, held)
            if asked.return_download_link:
                pieces, links = downloads.copying(pieces, asked)
                held.push_async_callback(pieces.aclose)
                headers |= links
            media_type, chunks = body(pieces, asked, script)
            return Stream(chunks, media_type, held.pop_all(), service.closing, headers)

    @router.post("/v1/audio/speech", openapi_extra=_takes(SpeechRequest), responses={200: _AUDIO})
    async def speech(request: Request) -> Response:
        """Audio as it is made."""
        return await respond(request, SpeechRequest, bodies.audio)

    @router.post("/v1/audio/speech/timed", openapi_extra=_takes(SpeechRequest))
    async def timed_speech(request: Request) -> Response:
        """JSON with the audio in Base64, each word's times, and what was not spoken."""
        return await respond(request, SpeechRequest, bodies.timed)

    @router.post("/dev/captioned_speech", openapi_extra=_takes(SpeechRequest))
    async def captioned_speech(request: Request) -> Response:
        """Audio and word times as Kokoro-FastAPI gives them: lines of JSON, or one object."""
        return await respond(request, SpeechRequest, bodies.captioned)

    @router.post("/dev/dialogue", openapi_extra=_takes(DialogueRequest), responses={200: _AUDIO})
    async def dialogue(request: Request) -> Response:
        """Audio of turns, each with a voice and a text, and a pause_between_turns in seconds."""
        return await respond(request, DialogueRequest, bodies.audio)

    @router.get("/v1/download/{name}")
    async def download(name: str) -> Response:
        """What return_download_link has kept, once its speech is whole."""
        return FileResponse(downloads.find(name))

    @router.post("/v1/audio/voices/combine", include_in_schema=False)
    async def combine() -> None:
        """Kokoro-FastAPI also answers 403, unless it is set up to save voices."""
        message = (
            'there are no voice files; give the blend itself, as in "voice": "af_sky+af_bella"'
        )
        raise Refusal(403, message, "permission_denied")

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
    async def voices(request: Request, legacy: bool = False) -> dict[str, Any]:
        """The voices. A caller who lacks the key gets only their names; legacy=true, as strings."""
        listed = [
            {"id": name, **card.summary(), "aliases": aliases_of(name)}
            if request.scope["is_trusted"]
            else {"id": name, "name": card.name}
            for name, card in service.cards.items()
        ]
        return {"default": service.default, "voices": list(service.cards) if legacy else listed}

    return router


def _takes(model: type[SpeechRequest]) -> dict[str, Any]:
    """What OpenAPI says of a route that reads its body itself."""
    schema = {"$ref": f"#/components/schemas/{model.__name__}"}
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


async def _speak(
    service: Service, asked: SpeechRequest, held: AsyncExitStack
) -> tuple[Script, bodies.Pieces, dict[str, str]]:
    """The text as it was parsed, its speech, and headers that count what is missing from that."""
    limits.check_length(len(asked.input))
    script = await service.run(parse_message, asked.input, voice_tags=asked.allow_voice_tags)
    voices, delivery = await _cast(service, asked, script), service.paced(asked.speed)
    for voice in voices.values():
        voice.check(delivery)
    phrases = never_empty(await service.read(voices, script, delivery.speed))
    phrases[0] = replace(phrases[0], problems=script.problems + phrases[0].problems)
    stream = open_stream(asked.response_format, SAMPLE_RATE, whole=not asked.stream)
    encode, file = held.enter_context(stream)
    speaking = service.speak(voices, phrases, delivery, encode, SAMPLE_RATE)
    pieces = await held.enter_async_context(aclosing(speaking))
    headers = {
        "X-Declaim-Unspoken": str(sum(len(phrase.problems) for phrase in phrases)),
        "X-Declaim-Omitted": str(len(script.omitted)),
    }
    return script, followed_by(pieces, file) if file else pieces, headers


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

    voices: dict[str | None, Voice] = {None: await voice(asked.voice_name)}
    for speaker in speakers_in(script):
        with nullcontext() if asked.allow_voice_tags else suppress(Refusal):
            voices[speaker] = await voice(speaker)
    return voices
