"""The requests of Kokoro-FastAPI's README and of Open WebUI's `routers/audio.py`."""

import base64
import io
import json
import re
import wave

import numpy as np
import pytest
import soundfile

openai = pytest.importorskip("openai")
httpx = pytest.importorskip("httpx")

HELLO = {"input": "Hello world!", "voice": "af_bella"}
TWO = {"input": "It is late. Go home."}
ORIGIN = "moz-extension://0a1b"
KEY = {"Authorization": "Bearer sesame"}


@pytest.fixture(scope="module")
def keyed(start):
    with start("--api-key", "sesame", "--allow-origin", f"{ORIGIN}/", "--access-log") as running:
        yield running


def post(server, body, path="/v1/audio/speech", headers=None):
    return httpx.post(server.url + path, json=body, headers=headers, timeout=120)


def pcm(server, text, **fields):
    body = {"input": text, "response_format": "pcm", **fields}
    return np.frombuffer(post(server, body).raise_for_status().content, "<i2")


def timed(server, body):
    return post(server, body, "/v1/audio/speech/timed").raise_for_status().json()


def test_kokoros_example_with_openais_client(server, tmp_path):
    client = openai.OpenAI(base_url=f"{server.url}/v1", api_key="not-needed")
    with client.audio.speech.with_streaming_response.create(
        model="kokoro", voice="af_sky+af_bella", input="Hello world!"
    ) as response:
        response.stream_to_file(tmp_path / "output.mp3")
    assert 0.5 < soundfile.info(tmp_path / "output.mp3").duration < 3


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (HELLO | {"model": "kokoro", "response_format": "mp3", "speed": 1.0}, "hello world"),
        (HELLO | {"voice": "af_bella(2)+af_sky(1)"}, "hello world"),
        (HELLO | {"normalization_options": {"normalize": False}}, "hello world"),
        (HELLO | {"stream": True, "lang_code": "a", "download_format": "mp3"}, "hello world"),
        ({"input": "Hello world! [pause:1s] Again.", "return_timing": True}, "hello world again"),
        ({"input": "The city of [Worcester](/wˈʊstər/)."}, "the city of worcester"),
        (
            {"input": '<speak>Hi<break time="750ms"/>there</speak>', "voice": "af_bella"}
            | {"allow_voice_tags": True, "ssml": True},
            "hi there",
        ),
        ({"input": '<speak><voice name="en-US-Other">Hi.</voice></speak>'}, "hi"),
        ({"input": "# Hi\n\nSee [this](https://example.com).\n\n```sh\nls\n```"}, "hi see this"),
    ],
)
def test_kokoros_other_examples(server, body, words):
    assert [word["word"] for word in timed(server, body)["words"]] == words.split()


def test_names_tags_and_aliases_choose_our_voices(server):
    miles, slow = pcm(server, "Never!", voice="miles"), pcm(server, "Never!", speed=0.5)
    assert np.array_equal(pcm(server, "Never!", voice="AM_Michael"), miles)
    aliases = {"narrator": "af_bella(2)+af_sky", "villain": "am_michael"}
    fields = {"voice": "narrator", "allow_voice_tags": True, "voice_aliases": aliases}
    both = pcm(server, "[voice:narrator] Once upon a time. [voice:villain] Never!", **fields)
    assert np.array_equal(both[-len(miles) :], miles)
    paced = pcm(server, "Never!", voice="x", voice_aliases={"X": {"voice": "clara", "rate": 0.5}})
    assert np.array_equal(paced[:10_000], slow[:10_000])
    assert post(server, fields | {"input": "[voice:nobody] Hi."}).status_code == 400


def test_the_language_code_and_the_volume_are_obeyed(server):
    words = timed(server, {"input": "3/4/2020", "lang_code": "b"})["words"]
    assert "april" in [word["word"] for word in words]
    plain, soft = (pcm(server, "Yes.", volume_multiplier=each).std() for each in (None, 0.5))
    assert soft == pytest.approx(plain / 2, rel=0.05)


def test_kokoros_captions(server):
    body = TWO | {"response_format": "pcm"}
    whole = post(server, body | {"stream": False}, "/dev/captioned_speech").json()
    lines = list(map(json.loads, post(server, body, "/dev/captioned_speech").iter_lines()))
    assert b"".join(base64.b64decode(x["audio"]) for x in lines) == base64.b64decode(whole["audio"])
    assert [word for line in lines for word in line["timestamps"]] == whole["timestamps"]
    assert whole["timestamps"][3]["start_time"] > whole["timestamps"][2]["end_time"] + 0.4


def test_kokoros_download_link_and_timings(server):
    body = {"input": "Hello world! [pause:1s] Again.", "voice": "af_bella", "stream": True}
    response = post(server, body | {"return_download_link": True, "return_timing": True})
    audio, timings = (
        httpx.get(f"{server.url}/v1{response.headers[name]}")
        for name in ("x-download-path", "x-timing-path")
    )
    assert (audio.content, audio.headers["content-type"]) == (response.content, "audio/mpeg")
    first, second = timings.json()["chunks"]
    assert (first["text"], second["text"]) == ("hello world", "again")
    assert second["start"] - first["end"] == pytest.approx(1, abs=0.1)
    assert "x-download-path" not in post(server, HELLO).headers
    assert httpx.get(f"{server.url}/v1/download/other.mp3").status_code == 404


def test_kokoros_dialogue_is_its_turns_with_their_voices(server):
    turns = [{"voice": "af_bella", "text": "Did it land?"}, {"voice": "am_michael", "text": "Yes."}]
    body = {"turns": turns, "pause_between_turns": 0.4, "response_format": "pcm"}
    tagged = "[voice:af_bella] Did it land? [pause:0.4s] [voice:am_michael] Yes."
    wanted = pcm(server, tagged, allow_voice_tags=True)
    assert post(server, body, "/dev/dialogue").content == wanted.tobytes()
    body = {"input": f"So. {tagged}", "voice": "af_sky", "allow_voice_tags": True, "stream": False}
    stamps = post(server, body, "/dev/captioned_speech").json()["timestamps"]
    assert [each["voice"] for each in stamps] == ["af_sky", *["af_bella"] * 3, "am_michael"]


def test_what_only_kokoro_can_give_is_refused_with_the_remedy(server):
    response = post(server, "af_bella(2)+af_sky(1)", "/v1/audio/voices/combine")
    assert response.status_code == 403 and "give the blend itself" in response.text
    response = post(server, {"text": "Hello."}, "/dev/phonemize")
    assert response.status_code == 404 and "/docs lists" in response.text


def test_kokoros_older_clients_get_plain_names(server):
    assert httpx.get(f"{server.url}/v1/audio/voices?legacy=true").json()["voices"][0] == "clara"


def test_a_flac_and_a_wav_that_is_not_streamed_have_their_length(server):
    wanted = pcm(server, TWO["input"])
    flac = post(server, TWO | {"response_format": "flac"}).content
    assert np.array_equal(soundfile.read(io.BytesIO(flac), dtype="int16")[0], wanted)
    wav = post(server, TWO | {"response_format": "wav", "stream": False}).content
    assert wave.Wave_read(io.BytesIO(wav)).getnframes() == len(wanted)


@pytest.mark.parametrize("text", ["---", "", "🎉", "```sh\nls\n```", "<speak/>"])
def test_text_with_no_word_is_a_moment_of_silence(server, text):
    samples, rate = soundfile.read(io.BytesIO(post(server, {"input": text}).content))
    assert 0.2 < len(samples) / rate < 0.5 and abs(samples).max() < 1e-3


def test_a_chapter_is_taken(server):
    body = {"input": "It was a long way home, and the night was cold. " * 2000}
    with httpx.stream("POST", f"{server.url}/v1/audio/speech", json=body, timeout=120) as response:
        assert next(response.raise_for_status().iter_bytes())


@pytest.mark.parametrize("name", ["server", "keyed"])
def test_open_webui_in_a_container(request, name):
    server, host = request.getfixturevalue(name), {"Host": "host.docker.internal:8000"}
    models = httpx.get(f"{server.url}/v1/audio/models", headers=host).json()["models"]
    voices = httpx.get(f"{server.url}/v1/audio/voices", headers=host).json()["voices"]
    assert voices[0] == {"id": "clara", "name": "clara"}
    body = {"input": "Hello.", "voice": voices[1]["id"], "model": models[0]["id"]}
    response = post(server, body, headers=host | KEY | {"X-OpenWebUI-User-Role": "user"})
    assert soundfile.info(io.BytesIO(response.content)).format == "MP3"


def test_a_containers_name_opens_nothing_to_a_browser(server):
    host = {"Host": "host.docker.internal"}
    origin = {"Origin": "http://host.docker.internal"}
    assert post(server, TWO, headers=host | origin).status_code == 403
    assert httpx.get(server.url, headers=host).status_code == 403
    assert post(server, TWO, "/dev/captioned_speech", host | origin).status_code == 403
    assert post(server, HELLO, "/dev/captioned_speech", host).status_code == 200


def test_an_allowed_origin_reaches_the_api_alone_and_needs_the_key(keyed):
    origin, url = {"Origin": ORIGIN}, f"{keyed.url}/v1/audio/speech"
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "x-a"}
    allowed = [
        httpx.options(url, headers=origin | asking),
        post(keyed, HELLO, headers=origin | KEY),
        post(keyed, HELLO, headers=origin),
    ]
    assert [each.status_code for each in allowed] == [200, 200, 401]
    assert {each.headers["Access-Control-Allow-Origin"] for each in allowed} == {ORIGIN}
    refused = [
        post(keyed, HELLO, headers={"Origin": "https://example.com"} | KEY),
        httpx.get(f"{keyed.url}/health", headers=origin | KEY),
        httpx.options(f"{keyed.url}/library/", headers=origin | asking),
    ]
    for response in refused:
        assert (response.status_code, response.headers.get("Access-Control-Allow-Origin")) == (
            403,
            None,
        )


def test_the_access_log_holds_nothing_of_the_users(keyed, server):
    post(keyed, {"input": "Secret.", "voice": "secret"}, "/v1/audio/speech?secret", KEY)
    for path in ("/secret", "/results/secret/secret.mp3", "/v1/models/secret", "/health"):
        httpx.get(keyed.url + path, headers=KEY)
    assert re.search(r"127\.0\.0\.1 POST /v1/audio/speech 400 \d+ ms\n", keyed.logged())
    assert "secret" not in keyed.logged().lower()
    assert "/v1" not in server.logged()


def test_the_openapi_page_is_whole_and_needs_no_network(keyed):
    document = httpx.get(f"{keyed.url}/openapi.json").json()
    page = httpx.get(f"{keyed.url}/docs").text
    schemas = document["components"]["schemas"]
    assert set(re.findall(r'#/components/schemas/(\w+)"', json.dumps(document))) <= set(schemas)
    assert all(name in page for name in (*document["paths"], "lang_code", "/v1/audio/speech"))
    assert "//" not in page and "<script" not in page
