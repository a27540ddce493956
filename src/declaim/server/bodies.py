"""The ways in which the API sends speech. Each gives a media type and the body's chunks."""

import json
from base64 import b64encode
from collections.abc import AsyncGenerator, Callable
from dataclasses import asdict
from typing import Any

from declaim.core.script import Script
from declaim.output.streams import MEDIA_TYPES
from declaim.server.service import Piece
from declaim.server.speech_request import SAMPLE_RATE, SpeechRequest

Pieces = AsyncGenerator[Piece, None]
Chunks = AsyncGenerator[bytes, None]
Body = Callable[[Pieces, SpeechRequest, Script], tuple[str, Chunks]]


def audio(pieces: Pieces, asked: SpeechRequest, script: Script) -> tuple[str, Chunks]:
    """Plain bytes, or server-sent events."""
    if asked.stream_format == "sse":
        events = (
            f"data: {json.dumps(each)}\n\n".encode() async for each in _events(pieces, script)
        )
        return "text/event-stream", events
    return MEDIA_TYPES[asked.response_format], (piece.data async for piece in pieces)


def timed(pieces: Pieces, asked: SpeechRequest, script: Script) -> tuple[str, Chunks]:
    def fields(heard: list[Piece]) -> dict[str, Any]:
        words = [
            {"word": word.word, "start": word.start, "end": word.end, "span": word.span}
            for piece in heard
            for word in piece.words
        ]
        sound = {"format": asked.response_format, "sample_rate": SAMPLE_RATE}
        seconds = round(sum(piece.seconds for piece in heard), 3)
        speech = {"seconds": seconds, "text": script.text, "words": words}
        return sound | speech | _unspoken(heard, script)

    return "application/json", _one_object(pieces, fields)


def captioned(pieces: Pieces, asked: SpeechRequest, script: Script) -> tuple[str, Chunks]:
    def fields(heard: list[Piece]) -> dict[str, Any]:
        times = [
            {"word": word.word, "start_time": word.start, "end_time": word.end}
            | {"voice": word.speaker or asked.voice_name}
            for piece in heard
            for word in piece.words
        ]
        return {"audio_format": MEDIA_TYPES[asked.response_format], "timestamps": times}

    if not asked.stream:
        return "application/json", _one_object(pieces, fields)
    lines = ({"audio": b64encode(each.data).decode(), **fields([each])} async for each in pieces)
    return "application/json", (f"{json.dumps(line)}\n".encode() async for line in lines)


async def _events(pieces: Pieces, script: Script) -> AsyncGenerator[dict[str, Any], None]:
    """Usage counts words as its tokens, and hundredths of a second as the output's."""
    heard = []
    async for piece in pieces:
        heard.append(piece._replace(data=b""))
        if piece.data:
            yield {"type": "speech.audio.delta", "audio": b64encode(piece.data).decode()}
    words = sum(len(piece.words) for piece in heard)
    output = round(100 * sum(piece.seconds for piece in heard))
    usage = {"input_tokens": words, "output_tokens": output, "total_tokens": words + output}
    yield {"type": "speech.audio.done", "usage": usage, **_unspoken(heard, script)}


def _unspoken(heard: list[Piece], script: Script) -> dict[str, Any]:
    problems = [asdict(problem) for piece in heard for problem in piece.problems]
    return {"problems": problems, "omitted": list(map(asdict, script.omitted))}


async def _one_object(pieces: Pieces, fields: Callable[[list[Piece]], dict[str, Any]]) -> Chunks:
    """JSON whose "audio" is sent as it is made. The other `fields` follow once all is spoken."""
    heard, unsent = [], b""
    yield b'{"audio": "'
    async for piece in pieces:
        heard.append(piece._replace(data=b""))
        unsent += piece.data
        whole = len(unsent) // 3 * 3  # Base64 would pad any other length.
        text, unsent = b64encode(unsent[:whole]), unsent[whole:]
        yield text
    yield b64encode(unsent) + b'", ' + json.dumps(fields(heard)).removeprefix("{").encode()
