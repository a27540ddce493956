"""Which voice speaks when a request leaves the choice to the server."""

import json
import shutil

import pytest

httpx = pytest.importorskip("httpx")
pytest.importorskip("espeakng_loader")

from declaim.voices.card import CARD_FILE

FRENCH = "Le train est parti sans nous, et je ne sais pas quand il va revenir."


def speech(server, voice, text):
    body = {"model": "", "voice": voice, "input": text, "response_format": "pcm"}
    response = httpx.post(f"{server.url}/v1/audio/speech", json=body, timeout=120)
    return response.raise_for_status().content


def narration(server, voice, text):
    with httpx.Client(base_url=f"{server.url}/guest", timeout=120) as client:
        ids = {each["name"]: each["id"] for each in client.get("overview").json()["voices"]}
        query = {"name": "text.txt", "voice": ids.get(voice, "")}
        added = client.post("projects", params=query, content=text).json()
        return client.get(f"projects/{added['id']}/speech?at=0").raise_for_status().json()


@pytest.fixture
def french_voice(untrained, tmp_path):
    folder = shutil.copytree(untrained(int8=True)[0], tmp_path / "anne")
    card = json.loads((folder / CARD_FILE).read_text("utf-8"))
    card["speakers"][0] |= {"name": "anne", "language": "fr"}
    (folder / CARD_FILE).write_text(json.dumps(card))
    return str(folder)


def test_the_default_follows_the_language_of_the_text(start, french_voice):
    with start("--add-voice", french_voice) as server:
        assert speech(server, "default", FRENCH) == speech(server, "anne", FRENCH)
        assert narration(server, "default", FRENCH) == narration(server, "anne", FRENCH)
        assert speech(server, "default", "It is late.") == speech(server, "clara", "It is late.")


def test_a_chosen_default_speaks_every_language(start, french_voice):
    with start("--add-voice", french_voice, "--voice", "miles") as server:
        assert speech(server, "default", FRENCH) == speech(server, "miles", FRENCH)
