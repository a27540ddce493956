"""The `wyoming` library's own client against a running server."""

import asyncio
import json
import socket

import pytest

pytest.importorskip("wyoming")

from wyoming.client import AsyncClient
from wyoming.event import Event
from wyoming.info import Describe, Info
from wyoming.tts import (
    Synthesize,
    SynthesizeChunk,
    SynthesizeStart,
    SynthesizeStop,
    SynthesizeVoice,
)

import declaim
from declaim.audio.blocks import to_pcm16

TEXT = "Dr. Watson paid $4.50 for it. Then he went home. It was late."
LONG_BREAK = '<break time="300s"/>'


def exchange(server, *turns):
    """Each turn is the events to send, and the type of event that ends the answer."""

    async def talk():
        answers = []
        async with AsyncClient.from_uri(server.wyoming_url) as client:
            for events, last in turns:
                for event in events:
                    await client.write_event(event if isinstance(event, Event) else event.event())
                answers.append([await client.read_event()])
                while answers[-1][-1].type != last:
                    answers[-1].append(await client.read_event())
        return answers

    return asyncio.run(asyncio.wait_for(talk(), 60))


def audio_in(events):
    return b"".join(event.payload for event in events if event.type == "audio-chunk")


def spoken(text, voice=None):
    return to_pcm16(declaim.load_voice(voice).say(text).samples).tobytes()


def test_it_describes_itself_as_home_assistant_expects(server):
    ((event,),) = exchange(server, ([Describe()], "info"))
    (program,) = Info.from_event(event).tts
    assert program.supports_synthesize_streaming
    assert (program.voices[0].name, program.voices[0].languages) == ("clara", ["en_US"])


def test_a_text_is_spoken_whole_in_the_voice_asked_for(server):
    (events,) = exchange(server, ([Synthesize(TEXT, SynthesizeVoice("miles"))], "audio-stop"))
    assert (events[0].type, events[0].data["rate"]) == ("audio-start", 22050)
    assert audio_in(events) == spoken(TEXT, "miles")


def test_streamed_text_is_spoken_once_and_before_it_ends(server):
    chunks = [SynthesizeChunk(TEXT[at : at + 3]) for at in range(0, len(TEXT), 3)]
    early, late = exchange(
        server,
        ([SynthesizeStart(), *chunks[:14]], "audio-chunk"),
        ([*chunks[14:], Synthesize(TEXT), SynthesizeStop()], "synthesize-stopped"),
    )
    assert audio_in(early + late) == spoken(TEXT)
    assert late[-2].type == "audio-stop"


def test_ssml_is_obeyed_and_not_read_out(server):
    ssml = Event(
        "synthesize",
        {"text": "<speak>Good <sub alias='day'>x</sub>.</speak>", "text_format": "ssml"},
    )
    assert audio_in(exchange(server, ([ssml], "audio-stop"))[0]) == spoken("Good day.")


def as_home_assistant_streams(text, size):
    chunks = [SynthesizeChunk(text[at : at + size]) for at in range(0, len(text), size)]
    voice = SynthesizeVoice("clara")
    return [SynthesizeStart(voice), *chunks, Synthesize(text, voice), SynthesizeStop()]


@pytest.mark.parametrize(
    "text",
    [
        "\n<speak>Good <sub alias='day'>dy</sub>.\n\nGo home.</speak>",
        "Good day. [pause 0.5s] Go home.",
        "Good day.\n\n```sh\nls\n\npwd\n```\n\nGo [home](https://example.com).",
    ],
)
def test_home_assistants_markup_is_not_read_out(server, text):
    answers = exchange(
        server,
        ([Synthesize(text)], "audio-stop"),
        *((as_home_assistant_streams(text, size), "synthesize-stopped") for size in (2, 1000)),
    )
    for answer in answers:
        assert [event.type for event in answer].count("audio-start") == 1
        assert audio_in(answer).replace(b"\0", b"") == spoken("Good day. Go home.").replace(
            b"\0", b""
        )


def test_a_stream_with_no_word_that_can_be_spoken_gets_an_error(server):
    turn = (as_home_assistant_streams("Привет. Как дела. ", 3), "synthesize-stopped")
    assert [event.type for event in exchange(server, turn)[0]] == ["error", "synthesize-stopped"]


def test_a_stream_may_open_with_words_that_cannot_be_spoken(server):
    chunks = [SynthesizeChunk("Привет. Как дела. Да "), SynthesizeChunk("\n\nGood day.")]
    turn = ([SynthesizeStart(), *chunks, SynthesizeStop()], "synthesize-stopped")
    assert audio_in(exchange(server, turn)[0]).endswith(spoken("Good day."))


def test_a_client_that_has_only_stopped_sending_is_answered(server):
    with socket.create_connection(("127.0.0.1", int(server.wyoming_url.rsplit(":", 1)[1]))) as link:
        link.sendall(json.dumps({"type": "synthesize", "data": {"text": TEXT}}).encode() + b"\n")
        link.shutdown(socket.SHUT_WR)
        assert b'"audio-stop"' in link.makefile("rb").read()


def test_mistakes_get_an_error_and_the_connection_goes_on(server):
    mistakes = [
        Synthesize("Hi.", SynthesizeVoice("../x")),
        Event("synthesize", {"text": 3}),
        Synthesize("a" * 100_001),
        Synthesize("Привет"),
        Event("synthesize", {"text": f"<speak>Go{LONG_BREAK * 50}</speak>", "text_format": "ssml"}),
    ]
    *errors, silent = exchange(
        server, *(([each], "error") for each in mistakes), ([Synthesize("?")], "audio-stop")
    )
    assert [len(answer) for answer in errors] == [1] * len(mistakes)
    assert [event.type for event in silent] == ["audio-start", *["audio-chunk"] * 3, "audio-stop"]
    assert not any(audio_in(silent))
