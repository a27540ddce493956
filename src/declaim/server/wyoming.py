"""The Wyoming protocol, by which Home Assistant speaks."""

import asyncio
import re
from collections.abc import Coroutine
from contextlib import aclosing, suppress
from functools import partial
from pathlib import Path
from typing import cast

from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event, Eventable, async_read_event, async_write_event
from wyoming.info import Attribution, Info, TtsProgram, TtsVoice
from wyoming.ping import Ping, Pong
from wyoming.tts import SynthesizeStopped

import declaim
from declaim.core.script import Phrase
from declaim.documents import parse_document
from declaim.errors import DeclaimError, NothingToSayError
from declaim.output.formats.wav import encode_pcm
from declaim.render.voice import Voice
from declaim.server import limits
from declaim.server.limits import Refusal
from declaim.server.service import Service

_CHUNK_BYTES = 4096
_WIDTH = 2
_SECONDS_BETWEEN_CHECKS = 0.25
_MAY_HOLD_A_SENTENCE = re.compile(r"[.!?…]\S{0,3}\s+\w+\s|\n\s*\n\s*\S")


class _BoundedReader:
    """The library reads as many bytes as an event claims to have."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader, self.readline = reader, reader.readline

    async def readexactly(self, count: int) -> bytes:
        if count > limits.JSON_BYTES:
            raise Refusal(413, f"the event is over {limits.JSON_BYTES:,} bytes", "too_large")
        return await self._reader.readexactly(count)


class _Answer:
    """One answer: text that may still be arriving, and the audio that goes back for it."""

    def __init__(self, service: Service, writer: asyncio.StreamWriter, voice: Voice, is_ssml: bool):
        self._service, self._writer, self._voice, self._is_ssml = service, writer, voice, is_ssml
        self._text, self._has_started = "", False

    async def add(self, text: str) -> None:
        """Speak every sentence but the last, which may go on: "Dr." ends none."""
        checked, self._text = len(self._text), self._text + text
        limits.check_length(self._text, limits.WYOMING_CHARACTERS)
        if self._is_ssml or not _MAY_HOLD_A_SENTENCE.search(self._text, max(0, checked - 40)):
            return
        phrases = await self._read()
        starts = [at for at, each in enumerate(phrases) if at and each.words and not each.resumes]
        if starts:
            self._text = self._text[phrases[starts[-1]].span[0] :]
            await self._speak(phrases[: starts[-1]])

    async def finish(self) -> None:
        await self._speak(await self._read(is_whole=True))
        await _send(self._writer, AudioStop())

    async def _read(self, is_whole: bool = False) -> list[Phrase]:
        """Text with no word in it is silence, but words that cannot be spoken are an error."""
        service, script = self._service, None
        try:
            if self._is_ssml:
                script = parse_document(self._text.encode(errors="replace"), Path("speech.ssml"))
            return await service.read(self._voice, script or self._text, service.delivery.speed)
        except NothingToSayError:
            text = script.text if script else "" if self._is_ssml else self._text
            if is_whole and any(map(str.isalnum, text)):
                raise
            return []

    async def _speak(self, phrases: list[Phrase]) -> None:
        service, voice = self._service, self._voice
        layout = (voice.sample_rate, _WIDTH, 1)
        with service.listeners.take():
            if not self._has_started:
                self._has_started = True
                await _send(self._writer, AudioStart(*layout))
            if not phrases:
                return
            pieces = service.speak(voice, phrases, service.delivery, encode_pcm, voice.sample_rate)
            async with aclosing(pieces):
                async for data, *_ in pieces:
                    for at in range(0, len(data), _CHUNK_BYTES):
                        await _send(self._writer, AudioChunk(*layout, data[at : at + _CHUNK_BYTES]))


class _Conversation:
    def __init__(self, service: Service, writer: asyncio.StreamWriter) -> None:
        self._service, self._writer = service, writer
        self._is_streaming = False
        self._stream: _Answer | None = None

    async def handle(self, event: Event) -> None:
        send = partial(_send, self._writer)
        try:
            match event.type:
                case "describe":
                    await send(_info(self._service))
                case "ping":
                    await send(Pong(event.data.get("text")))
                # Within a stream, the whole text is sent again for servers that cannot stream.
                case "synthesize" if not self._is_streaming:
                    answer = await self._begin(event)
                    await answer.add(_text_of(event))
                    await answer.finish()
                case "synthesize-start":
                    self._is_streaming = True
                    self._stream = await self._begin(event)
                case "synthesize-chunk" if self._stream:
                    await self._stream.add(_text_of(event))
                case "synthesize-stop" if self._stream:
                    await self._stream.finish()
        except DeclaimError as error:
            self._stream = None
            await send(_error(error))
        if event.type == "synthesize-stop":
            self._is_streaming, self._stream = False, None
            await send(SynthesizeStopped())

    async def _begin(self, event: Event) -> _Answer:
        asked = event.data.get("voice")
        name, language = (
            map(asked.get, ("name", "language")) if isinstance(asked, dict) else ("", "")
        )
        text = str(event.data.get("text", ""))
        voice = await self._service.voice(str(name or ""), text, str(language or ""))
        voice.check(self._service.delivery)
        return _Answer(self._service, self._writer, voice, event.data.get("text_format") == "ssml")


async def converse(
    service: Service, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    """Answer one client until it leaves, falls silent or stops making sense."""
    conversation, bounded = _Conversation(service, writer), _BoundedReader(reader)
    with suppress(ConnectionError, TimeoutError):
        try:
            while event := await _next_event(cast(asyncio.StreamReader, bounded)):
                await _while_connected(conversation.handle(event), reader, writer)
        except Refusal as refusal:
            await _send(writer, _error(refusal))


async def _while_connected(
    work: Coroutine[None, None, None], reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    """A client that has stopped sending may still listen. Only writing to it shows if it left."""
    task = asyncio.create_task(work)
    try:
        while not (await asyncio.wait([task], timeout=_SECONDS_BETWEEN_CHECKS))[0]:
            if reader.at_eof() or writer.is_closing():
                await _send(writer, Ping())
        task.result()
    finally:
        task.cancel()


async def _next_event(reader: asyncio.StreamReader) -> Event | None:
    with suppress(EOFError, LookupError, TypeError, AttributeError, RecursionError):
        event = await asyncio.wait_for(async_read_event(reader), limits.STALLED_SECONDS)
        return event and Event(event.type, event.data if isinstance(event.data, dict) else {})
    return None


async def _send(writer: asyncio.StreamWriter, message: Eventable) -> None:
    async with asyncio.timeout(limits.STALLED_SECONDS):
        await async_write_event(message.event(), writer)


def _text_of(event: Event) -> str:
    if not isinstance(text := event.data.get("text"), str):
        raise Refusal(400, f"{event.type} needs a text", "invalid_value")
    return text


def _error(error: DeclaimError) -> Error:
    text = str(error).encode(errors="replace").decode()
    return Error(text, error.code if isinstance(error, Refusal) else "invalid_value")


def _info(service: Service) -> Info:
    credit, version = Attribution("Declaim", ""), declaim.__version__
    voices = [
        TtsVoice(name, credit, True, name, version, [card.speaker.language.replace("-", "_")])
        for name, card in service.cards.items()
    ]
    program = TtsProgram("declaim", credit, True, declaim.__doc__, version, voices, True)
    return Info(tts=[program])
