"""The Wyoming protocol, by which Home Assistant speaks."""

import asyncio
import re
import time
from collections.abc import Coroutine
from contextlib import aclosing, suppress
from functools import partial
from typing import cast

from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event, Eventable, async_read_event, async_write_event
from wyoming.info import Attribution, Info, TtsProgram, TtsVoice
from wyoming.ping import Ping, Pong
from wyoming.tts import SynthesizeStopped

import declaim
from declaim.core.script import Phrase
from declaim.documents.message import parse_message
from declaim.errors import DeclaimError
from declaim.output.formats.wav import encode_pcm
from declaim.render.voice import Voice
from declaim.server import limits
from declaim.server.access_log import log_request
from declaim.server.limits import Refusal
from declaim.server.service import Service, never_empty, within_limits

_CHUNK_BYTES = 4096
_WIDTH = 2
_SECONDS_BETWEEN_CHECKS = 0.25
_MARKUP = re.compile(r"[\[`#|<]")
"""The reader of prose passes over Markdown's other signs."""
_LONG_CHUNK = 1000
"""A chunk of more characters than this is a whole message, which is cheaper to read at once."""


class _BoundedReader:
    """The library reads as many bytes as an event claims to have."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader, self.readline = reader, reader.readline

    async def readexactly(self, count: int) -> bytes:
        if count > limits.JSON_BYTES:
            raise Refusal(413, f"the event is over {limits.JSON_BYTES:,} bytes", "too_large")
        return await self._reader.readexactly(count)


class _Answer:
    """One answer: text that may still be arriving, and the audio that goes back for it.

    Prose is spoken a sentence at a time. From a sign of markup on, the text is held until its
    paragraph is whole, or all of it if it is SSML.
    """

    def __init__(self, service: Service, writer: asyncio.StreamWriter, voice: Voice, is_ssml: bool):
        self._service, self._writer, self._voice, self._is_ssml = service, writer, voice, is_ssml
        self._prose, self._held = voice.arriving_text(service.lexicon), ""
        self._length = 0
        self._opening: list[Phrase] | None = []
        """The phrases that wait for a first word; None once the audio has started."""

    async def add(self, text: str, is_whole: bool = False) -> None:
        self._length += len(text)
        limits.check_length(self._length)
        if is_whole:
            self._held = text
        else:
            await self._take(text)

    async def finish(self) -> None:
        reading = self._read(self._held) if self._held else self._service.run(self._prose.finish)
        await self._speak(await reading, is_last=True)
        await _send(self._writer, AudioStop())

    async def _take(self, text: str) -> None:
        service = self._service
        if not (self._is_ssml or self._held or len(text) > _LONG_CHUNK or _MARKUP.search(text)):
            await self._speak(await service.run(self._prose.add, text))
            return
        self._held += self._prose.unsaid + text
        self._prose = self._voice.arriving_text(service.lexicon)
        if "\n" not in text or self._is_ssml or self._held.lstrip().startswith("<"):
            return
        blocks, _, rest = self._held.replace("\r\n", "\n").rpartition("\n\n")
        if blocks and blocks.count("```") % 2 == 0:
            await self._speak(await self._read(blocks))
            self._held = ""
            await self._take(rest)

    async def _read(self, text: str) -> list[Phrase]:
        service = self._service
        script = await service.run(parse_message, text, is_ssml=self._is_ssml)
        return await service.read({None: self._voice}, script, service.delivery.speed)

    async def _speak(self, phrases: list[Phrase], is_last: bool = False) -> None:
        service, rate = self._service, self._voice.sample_rate
        if self._opening is not None:
            self._opening += phrases
            may_start = is_last or any(phrase.words for phrase in phrases)
            phrases = never_empty(self._opening) if may_start else []
        if not within_limits(phrases, self._length, service.delivery.speed):
            return
        with service.listeners.take():
            if self._opening is not None:
                self._opening = None
                await _send(self._writer, AudioStart(rate, _WIDTH, 1))
            pieces = service.speak({None: self._voice}, phrases, service.delivery, encode_pcm, rate)
            async with aclosing(pieces):
                async for data, *_ in pieces:
                    for at in range(0, len(data), _CHUNK_BYTES):
                        chunk = AudioChunk(rate, _WIDTH, 1, data[at : at + _CHUNK_BYTES])
                        await _send(self._writer, chunk)


class _Conversation:
    def __init__(self, service: Service, writer: asyncio.StreamWriter) -> None:
        self._service, self._writer = service, writer
        self._is_streaming = False
        self._stream: _Answer | None = None

    async def handle(self, event: Event) -> None:
        send, outcome, started = partial(_send, self._writer), "ok", time.monotonic()
        try:
            match event.type:
                case "describe":
                    await send(_info(self._service))
                case "ping":
                    await send(Pong(event.data.get("text")))
                # Within a stream, the whole text is sent again for servers that cannot stream.
                case "synthesize" if not self._is_streaming:
                    answer = await self._begin(event)
                    await answer.add(_text_of(event), is_whole=True)
                    await answer.finish()
                case "synthesize-start":
                    self._is_streaming = True
                    self._stream = await self._begin(event)
                case "synthesize-chunk" if self._stream:
                    await self._stream.add(_text_of(event))
                case "synthesize-stop" if self._stream:
                    await self._stream.finish()
        except DeclaimError as error:
            self._stream, outcome = None, "error"
            await send(_error(error))
        if event.type in ("describe", "synthesize", "synthesize-stop") or outcome != "ok":
            peer = self._writer.get_extra_info("peername")
            log_request(peer, f"Wyoming {event.type}", outcome, started)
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
    return text.encode(errors="replace").decode()


def _error(error: DeclaimError) -> Error:
    refusal = Refusal.of(error)
    return Error(str(refusal), refusal.code)


def _info(service: Service) -> Info:
    credit, version = Attribution("Declaim", ""), declaim.__version__
    voices = [
        TtsVoice(name, credit, True, name, version, [card.speaker.language.replace("-", "_")])
        for name, card in service.cards.items()
    ]
    program = TtsProgram("declaim", credit, True, declaim.__doc__, version, voices, True)
    return Info(tts=[program])
