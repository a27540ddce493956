"""The limits on documents that are sent to the page."""

import asyncio
import json

import pytest

httpx = pytest.importorskip("httpx")
pytest.importorskip("psutil")

from declaim.server import limits
from declaim.server.parsing import parse_upload


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Go. [pause 300s] " * 100, "would last over 30 h"),
        (("a" * 99 + " ") * (limits.DOCUMENT_CHARACTERS // 100 + 1), "too large for the page"),
    ],
    ids=["pauses", "characters"],
)
def test_a_document_past_a_limit_is_refused(server, text, cause):
    response = httpx.post(f"{server.url}/api/narration?speed=0.25", content=text, timeout=300)
    assert response.status_code == 413
    assert cause in response.json()["error"]["message"]


def test_a_long_result_is_one_line_of_json(server):
    text = "Go to it, go to it, go to it, go.\n\n" * 110 + "See 東京."
    response = httpx.post(f"{server.url}/api/narration?speed=4", content=text, timeout=300)
    result = json.loads(response.text.splitlines()[-1])
    assert (len(result["words"]), result["text"]) == (1101, text)
    assert [problem["text"] for problem in result["problems"]] == ["東京"]


def test_parsing_is_stopped_when_it_takes_too_much_memory(tmp_path, monkeypatch):
    def parse():
        with (tmp_path / "a.txt").open("rb") as upload:
            return asyncio.run(parse_upload(upload, "a.txt"))

    (tmp_path / "a.txt").write_text("Hello.")
    assert parse().text == "Hello."
    monkeypatch.setattr(limits, "PARSING_BYTES", 1000)
    with pytest.raises(limits.Refusal, match="too large"):
        parse()
