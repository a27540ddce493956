"""Who may open the library, what it keeps, and what it refuses."""

import json
import sys
import time
from pathlib import Path

import pytest

httpx = pytest.importorskip("httpx")
pytest.importorskip("psutil")

import declaim
from declaim.server import limits
from declaim.server.studio.access import Token
from declaim.server.studio.parsing import parse_apart

SCRIPT = "Ann: Did you see Zorblax? I did.\n\nBob: I saw nothing at all.\n\nAnn: Look again."
LONG = "\n\n".join(f"This is paragraph {number} of a long book." for number in range(3000))


def test_only_its_token_opens_a_library_and_a_killed_server_loses_nothing(start, connect, tmp_path):
    folder, origin = tmp_path / "library", "https://example.com"
    options = ("--library", str(folder), "--api-key", "key", "--allow-origin", origin)
    with start(*options) as server:
        book, address = connect(server).add(LONG), server.studio_url
        token = address.partition("=")[2]
        for headers in (
            {},
            {"Authorization": "Bearer key"},
            {"X-Library-Token": "key"},
            {"X-Library-Token": token, "Origin": origin},
        ):
            assert httpx.get(f"{server.url}/library/overview", headers=headers).status_code == 403
        guest = connect(server, "guest")
        assert guest.get("overview").status_code == 401
        guest.headers["Authorization"] = "Bearer key"
        assert guest.get(book.url).status_code == 404
        assert "projects" not in guest.get("overview").json()

        book.change(lexicon={"book": "tome"})
        position = {"at": 40, "quote": "This is", "fraction": 0.5}
        book.client.put(f"{book.url}/position", params=position)
        book.client.put(f"{book.url}/position", params=position | {"at": 0, "age": 60})
        book.export("wav")
        book.exported(until=lambda made: made["job"]["done"] > 0)
        server.process.kill()
    with start(*options) as server:
        assert server.studio_url.endswith(token)
        book = connect(server).project(book.id)
        assert (book.get()["lexicon"], book.get("status")["position"]) == (
            {"book": "tome"},
            position,
        )
        assert "interrupted" in book.exported()["error"]
        if sys.platform != "win32":
            assert not any(path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir()))
        book.export("wav")
        book.client.delete(book.url).raise_for_status()
        assert [path.name for path in folder.iterdir()] == ["token"]


def test_an_export_is_what_the_command_line_makes(start, connect, tmp_path):
    (tmp_path / "names.txt").write_text("Zorblax = the captain")
    folder = tmp_path / "library"
    options = ("--library", str(folder), "--lexicon", str(tmp_path / "names.txt"), "--speed", "2")
    with start(*options) as server:
        script = connect(server).add(SCRIPT)
        script.change(cast={"Bob": "owen(2)+dean(1)"}, lexicon={"nothing": "nobody"})
        script.change(sentence=script.sentence("Look", fields={"speaker": "Cy", "take": 1}))
        script.export("flac")
        audio, _ = (httpx.get(f"{server.url}/{link}") for link in script.exported()["files"])
        voices = {each["name"]: each["voice"] for each in script.get()["speakers"]}
        script.export("epub")
        assert httpx.get(f"{server.url}/{script.exported()['files'][0]}").content.startswith(b"PK")
    report = declaim.narrate(folder / f"{script.id}.toml", tmp_path / "own.flac")
    assert audio.content == (tmp_path / "own.flac").read_bytes()
    assert {"captain", "nobody"} <= {word.word for word in report.words}
    assert report.cast == voices and voices["Bob"] == "owen(2)+dean(1)"


def test_an_export_is_cancelled(library):
    book = library.add(LONG)
    book.export("mp3")
    assert library.post(f"{book.url}/exports?format=mp3").status_code == 409
    library.delete(f"{book.url}/exports?format=mp3").raise_for_status()
    assert book.get("status")["exports"] == []


def test_no_request_names_a_file_outside_the_library(server, library, tmp_path):
    folder = Path(server.process.args[server.process.args.index("--library") + 1])
    book = library.add("Hello.", name="../../out/side.txt")
    assert [path.name for path in (folder / book.id / "source").iterdir()] == ["______out_side.txt"]
    for change in (
        {"options": {"voice": str(tmp_path)}},
        {"options": {"lexicon": "../names.txt"}},
        {"cast": {"dialogue": "../voice"}},
    ):
        assert library.post(f"{book.url}/changes", json=change).status_code == 400
    assert library.get("sample", params={"voice": str(tmp_path)}).status_code == 400
    assert library.get("projects/%2e%2e").status_code == 404
    assert library.post(f"{book.url}/exports", params={"format": "../x.mp3"}).status_code == 400
    assert httpx.get(f"{server.url}/results/{book.id}/entry.json").status_code == 404


@pytest.mark.parametrize(
    ("text", "name", "advice"),
    [
        (b"\xff\xd8\xff\xe0" + bytes(200), "a.jpg", "a.jpg is not a document; add a text"),
        ("[clip intro]\n\nHello.", "a.txt", "take out the line [clip intro]"),
        ("```\ncode\n```", "a.md", "only parts such as code"),
        (("a" * 99 + " ") * (limits.DOCUMENT_CHARACTERS // 100 + 1), "a.txt", "split it in parts"),
    ],
    ids=["picture", "clip", "nothing", "characters"],
)
def test_a_refusal_has_advice_for_the_page_and_keeps_nothing(library, text, name, advice):
    count = len(library.get("overview").json()["projects"])
    message = library.refusal(text, name)
    assert advice in message and "--" not in message and "/" not in message
    assert len(library.get("overview").json()["projects"]) == count


def test_endless_pauses_are_neither_exported_nor_held_in_memory(library):
    book = library.add("Go. [pause 300s] " * 400)
    assert "over 30 h" in library.post(f"{book.url}/exports?format=wav").text
    assert len(book.get("speech", at=0, seconds=60, speed=0.25)["audio"]) < 5_000_000


def test_parsing_is_stopped_when_it_takes_too_much_memory(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("Hello.")
    assert parse_apart(tmp_path / "a.txt").text == "Hello."
    monkeypatch.setattr(limits, "PARSING_BYTES", 1000)
    with pytest.raises(limits.Refusal, match="too large"):
        parse_apart(tmp_path / "a.txt")


def test_the_ticket_that_starts_a_browser_works_once(tmp_path):
    token = Token(tmp_path)
    token.check(ticket := token.ticket)
    with pytest.raises(limits.Refusal):
        token.check(ticket)


FAKE_TRAINING = """
import json, pathlib, shutil, sys
from declaim.voices.finding import BUNDLED
given = dict(zip(sys.argv, sys.argv[1:]))
if pathlib.Path(given["--progress"]).read_bytes() == b"quiet":
    sys.exit("declaim: the recording is silent; record it again")
print(json.dumps({"stage": "Learning", "done": 0.5}), flush=True)
while pathlib.Path(given["--progress"]).read_bytes() == b"endless":
    __import__("time").sleep(0.1)
voice = shutil.copytree(BUNDLED / "ensemble", given["-o"])
pathlib.Path(voice, "asked.json").write_text(json.dumps(given))
"""


def test_a_voice_is_trained_apart_and_can_then_be_cast(tmp_path, monkeypatch):
    from fastapi import FastAPI
    from fastapi.testclient import TestClient

    from declaim.narration.options import Options
    from declaim.server.service import Service
    from declaim.server.studio import own_voices
    from declaim.server.studio.studio import Studio

    def train(recording, until=lambda training: not training["job"]):
        query = {"name": "me", "consent": "agreed", "suffix": "wav", "language": "en-US"}
        client.post("voices", params=query, content=recording).raise_for_status()
        while not until((overview := client.get("overview").json())["training"]):
            time.sleep(0.1)
        return overview

    monkeypatch.setattr(own_voices, "_TRAIN", (sys.executable, "-c", FAKE_TRAINING))
    studio, app = Studio(Service(Options.of(threads=1), [])), FastAPI()
    headers = {"X-Library-Token": studio.open_library(tmp_path).secret}
    app.include_router(studio.router)
    client = TestClient(app, "http://localhost/library/", headers=headers)
    assert train(b"quiet")["training"]["error"] == "the recording is silent; record it again"
    train(b"endless", until=lambda training: training["job"]["done"] == 0.5)
    client.delete("training")
    own = train(b"speech")["voices"][0]
    asked = json.loads((tmp_path / "voices/me/asked.json").read_text("utf-8"))
    assert (asked["--consent"], asked["--threads"]) == ("agreed", "1")
    assert client.get("sample", params={"voice": own["id"]}).content.startswith(b"RIFF")
    added = client.post("projects", params={"name": "a.txt", "voice": own["id"]}, content="Hi.")
    with pytest.raises(limits.Refusal, match="uses this voice"):
        client.delete("voices/me")
    client.delete(f"projects/{added.json()['id']}")
    client.delete("voices/me")
    studio.close()
    assert not list((tmp_path / "voices").iterdir())
