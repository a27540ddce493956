import asyncio

import pytest

pytest.importorskip("pydantic")

from declaim.server import limits
from declaim.server.downloads import Downloads
from declaim.server.service import Piece
from declaim.server.speech_request import SpeechRequest


async def kept(downloads, is_whole=True):
    """The name of a copy of twenty bytes."""

    async def speech():
        yield Piece(bytes(10))
        yield Piece(bytes(10))

    pieces, headers = downloads.copying(speech(), SpeechRequest(input=""))
    async for _ in pieces:
        if not is_whole:
            await pieces.aclose()
    return headers["X-Download-Path"].removeprefix("/download/")


def test_only_whole_and_recent_speech_is_kept(monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 30)
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 0.01)

    async def check():
        downloads = Downloads()
        older, newer = await kept(downloads), await kept(downloads)
        cut_off, path = await kept(downloads, is_whole=False), downloads.find(newer)
        for name in (older, cut_off, ".."):
            with pytest.raises(limits.Refusal):
                downloads.find(name)
        assert list(path.parent.iterdir()) == [path]
        await asyncio.sleep(0.02)
        assert not path.exists()

    asyncio.run(check())
