"""Copies of speech that a client has asked to fetch again, as Kokoro-FastAPI keeps them."""

import asyncio
import json
import secrets
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from declaim.core.files import atomic_output
from declaim.core.speech import TimedWord
from declaim.server import limits
from declaim.server.bodies import Pieces
from declaim.server.limits import Refusal
from declaim.server.speech_request import SpeechRequest


class Downloads:
    """For the event loop's thread alone. The files go when the server ends, if not before."""

    def __init__(self) -> None:
        self._sizes: dict[Path, int] = {}

    @cached_property
    def _folder(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="declaim-")

    def copying(self, pieces: Pieces, asked: SpeechRequest) -> tuple[Pieces, dict[str, str]]:
        """The same pieces, and the headers that tell where their copy will be."""
        audio = Path(self._folder.name, f"{secrets.token_hex(16)}.{asked.response_format}")
        timings = audio.with_suffix(".json")

        async def copy() -> Pieces:
            chunks = []
            with atomic_output(audio) as temporary, temporary.open("wb") as file:
                async for piece in pieces:
                    file.write(piece.data)
                    if words := piece.words:
                        chunks.append(_timing(words, asked.voice_name))
                    yield piece
            self._keep(audio)
            if asked.return_timing:
                timings.write_text(json.dumps({"chunks": chunks}), encoding="ascii")
                self._keep(timings)

        headers = {"X-Download-Path": f"/download/{audio.name}"}
        if asked.return_timing:
            headers["X-Timing-Path"] = f"/download/{timings.name}"
        return copy(), headers

    def find(self, name: str) -> Path:
        if (path := Path(self._folder.name, name)) in self._sizes:
            return path
        raise Refusal(404, "that speech is not whole yet, or no longer kept", "not_found")

    def _keep(self, path: Path) -> None:
        self._sizes[path] = path.stat().st_size
        asyncio.get_running_loop().call_later(limits.DOWNLOAD_SECONDS, self._drop, path)
        while sum(self._sizes.values()) > limits.DOWNLOAD_BYTES:
            self._drop(next(iter(self._sizes)))

    def _drop(self, path: Path) -> None:
        self._sizes.pop(path, None)
        with suppress(OSError):
            path.unlink()


def _timing(words: tuple[TimedWord, ...], narrator: str) -> dict[str, object]:
    text, voice = " ".join(word.word for word in words), words[0].speaker or narrator
    return {"text": text, "start": words[0].start, "end": words[-1].end, "voice": voice}
