"""The official client, and plain requests, against a running server."""

import base64
import json
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack

import numpy as np
import pytest

openai = pytest.importorskip("openai")
httpx = pytest.importorskip("httpx")

import declaim
from declaim.audio.resampling import resample
from declaim.cli import main
from declaim.training.analysis.pitch import track_pitch
from declaim.voices import find_voice

TEXT = "The ferry leaves at noon. Will you be on it? Bring a coat, a map, and some bread."
LONG = " ".join(f"This is sentence number {number} of a long address." for number in range(80))
BODY = {"model": "tts-1", "voice": "alloy", "input": TEXT}


@pytest.fixture(scope="module")
def client(server):
    return openai.OpenAI(base_url=f"{server.url}/v1", api_key="unused", max_retries=0)


def post(server, path="/v1/audio/speech", headers=None, **fields):
    return httpx.post(server.url + path, json=BODY | fields, headers=headers, timeout=60)


def envelope(samples):
    return np.sqrt(np.square(samples[: len(samples) // 240 * 240].reshape(-1, 240)).mean(axis=1))


def under_way(server, count):
    for _ in range(200):
        if httpx.get(f"{server.url}/health").json()["requests"] == count:
            return True
        time.sleep(0.05)
    return False


def raw_request(server, body, length=None):
    """A request whose answer is never read."""
    connection = socket.create_connection(("127.0.0.1", int(server.url.rsplit(":", 1)[1])))
    head = "POST /v1/audio/speech HTTP/1.1\r\nHost: localhost\r\nContent-Length:"
    connection.sendall(f"{head} {length or len(body)}\r\n\r\n{body}".encode())
    return connection


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="FFmpeg is not installed")
@pytest.mark.parametrize("text", [TEXT, "Only one phrase."])
@pytest.mark.parametrize("name", ["mp3", "opus", "aac", "flac", "wav", "pcm"])
def test_each_format_decodes_to_its_last_word(client, name, text):
    data = client.audio.speech.create(**BODY | {"input": text}, response_format=name).content
    source = "-f s16le -ar 24000 -ac 1" if name == "pcm" else ""
    command = f"ffmpeg -v error {source} -i - -f f32le -ar 24000 -".split()
    decoded = subprocess.run(command, input=data, capture_output=True, check=True).stdout
    speech = declaim.load_voice().say(text)
    samples = np.frombuffer(decoded, "f4")
    found, wanted = envelope(samples), envelope(resample(speech.samples, 22050, 24000))
    last = slice(int(100 * speech.words[-1].start), int(100 * speech.words[-1].end))
    assert -1 <= len(found) - len(wanted) < 20
    # Codecs delay the sound by up to a tenth of a second, and not by whole frames of the envelope.
    shifted = (envelope(samples[delay:])[last] for delay in range(0, 2161, 60))
    assert max(np.corrcoef(each, wanted[last])[0, 1] for each in shifted) > 0.95


def test_audio_comes_while_the_rest_is_being_made(client, server):
    with client.audio.speech.with_streaming_response.create(
        **BODY | {"input": LONG, "speed": 0.5}, response_format="wav"
    ) as response:
        chunks = response.iter_bytes(4096)
        first = next(chunks)
        assert first[4:8] == first[40:44] == b"\xff" * 4
        assert httpx.get(f"{server.url}/health").json()["requests"] == 1
    assert under_way(server, 0)


def test_events_carry_the_same_audio(server):
    lines = post(server, response_format="pcm", stream_format="sse").text.strip().split("\n\n")
    *deltas, done = (json.loads(line.removeprefix("data: ")) for line in lines)
    assert {delta["type"] for delta in deltas} == {"speech.audio.delta"}
    assert (
        b"".join(base64.b64decode(d["audio"]) for d in deltas)
        == post(server, response_format="pcm").content
    )
    assert (done["type"], done["usage"]["input_tokens"]) == ("speech.audio.done", 18)


def test_speed_and_openais_voice_names(client):
    def spoken(**fields):
        data = client.audio.speech.create(**BODY | fields, response_format="pcm").content
        samples = np.frombuffer(data, "<i2") / np.float32(32768)
        hz, voiced = track_pitch(samples, 24000, 240)
        return len(samples), np.median(hz[voiced])

    assert spoken(speed=2)[0] == pytest.approx(spoken()[0] / 2, rel=0.05)
    assert spoken(voice="onyx")[1] < 0.75 * spoken(voice={"id": "Nova"})[1]


def test_word_times_and_what_is_not_spoken(server):
    response = post(
        server, "/v1/audio/speech/timed", input="It cost $5 in 東京.", response_format="pcm"
    )
    answer = response.json()
    assert [word["word"] for word in answer["words"]] == "it cost five dollars in".split()
    assert answer["words"][-1]["end"] <= len(base64.b64decode(answer["audio"])) / 48000
    assert (answer["problems"][0]["text"], response.headers["X-Declaim-Unspoken"]) == ("東京", "1")


def test_timed_speech_holds_the_same_audio_and_times_that_run_on(server):
    answer = post(server, "/v1/audio/speech/timed", response_format="pcm").json()
    assert (
        base64.b64decode(answer["audio"], validate=True)
        == post(server, response_format="pcm").content
    )
    wanted = declaim.load_voice().say(TEXT).words
    assert [word["end"] for word in answer["words"]] == [round(word.end, 3) for word in wanted]


def test_models_and_voices_are_listed(client, server):
    assert "tts-1" in [model.id for model in client.models.list()]
    voices = httpx.get(f"{server.url}/v1/audio/voices").json()["voices"]
    assert [voice["id"] for voice in voices][:2] == ["clara", "miles"]


@pytest.mark.parametrize(
    ("fields", "status", "param"),
    [
        ({"voice": "nobody"}, 400, "voice"),
        ({"voice": str(find_voice(None).folder)}, 400, "voice"),
        ({"input": "Привет"}, 400, "input"),
        ({"input": "a" * 100_001}, 413, "input"),
        ({"input": "a" * 1_000_000}, 413, None),
        ({"input": "777,777,777,777 " * 250, "speed": 0.25}, 413, "input"),
        ({"speed": 5}, 400, "speed"),
        ({"response_format": "midi"}, 400, "response_format"),
        ({"extra_body": {"stream": "often"}}, 400, "stream"),
    ],
)
def test_mistakes_get_openais_errors(client, fields, status, param):
    with pytest.raises(openai.APIStatusError) as caught:
        client.audio.speech.create(**BODY | fields)
    assert (caught.value.status_code, caught.value.body["param"]) == (status, param)
    assert set(caught.value.body) == {"message", "type", "param", "code"}


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff\xfe", b"[" * 50_000, b'{"input": "\\ud800"}'])
def test_a_malformed_body_is_refused(server, body):
    assert httpx.post(f"{server.url}/v1/audio/speech", content=body).status_code == 400


@pytest.mark.parametrize(
    "headers", [{"Origin": "https://example.com"}, {"Origin": "null"}, {"Host": "example.com"}]
)
def test_other_sites_cannot_drive_it(server, headers):
    assert post(server, headers=headers).status_code == 403
    assert post(server, headers={"Origin": server.url}, input="Yes.").status_code == 200


def test_a_full_queue_is_refused_and_leavers_free_it(server):
    with ExitStack() as stack:
        for _ in range(64):
            stack.enter_context(raw_request(server, "{", length=100))
        assert under_way(server, 64)
        response = post(server)
        assert (response.status_code, response.headers["Retry-After"]) == (429, "1")
    assert under_way(server, 0)


def test_long_requests_do_not_starve_a_short_one(server):
    with ExitStack() as stack:
        for _ in range(6):
            stack.enter_context(raw_request(server, json.dumps(BODY | {"input": LONG})))
        assert under_way(server, 6)
        assert post(server, input="Yes.").status_code == 200
        assert under_way(server, 6)
    assert under_way(server, 0)


def test_a_key_guards_speech_and_shutdown_is_clean(start):
    with start("--api-key", "sesame") as server:
        assert (
            post(server).status_code
            == post(server, headers={"Authorization": "Bearer no"}).status_code
            == 401
        )
        assert httpx.get(server.url).status_code == 200
        headers = {"Authorization": "Bearer sesame", "Host": "study:8000"}
        with httpx.stream(
            "POST",
            f"{server.url}/v1/audio/speech",
            json=BODY | {"input": LONG, "speed": 0.25},
            headers=headers,
        ) as response:
            assert response.status_code == 200
            server.process.send_signal(signal.SIGTERM)
            with pytest.raises(httpx.TransportError):
                response.read()
        assert server.process.wait(20) == 0
        assert server.logged() == "declaim: serving; Ctrl-C stops\n"


def test_another_interface_needs_a_key_and_a_taken_port_is_named(server, capsys, monkeypatch):
    monkeypatch.delenv("DECLAIM_API_KEY", raising=False)
    assert main(["serve", "--host", "0.0.0.0"]) == 2
    assert main(["serve", "--port", server.url.rsplit(":", 1)[1]]) == 1
    assert ["needs a key" in (err := capsys.readouterr().err), "already in use" in err] == [
        True
    ] * 2
