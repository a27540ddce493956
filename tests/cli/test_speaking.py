"""The real commands, with the bundled voices."""

import io
import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
import soundfile

from declaim.cli import main, voices

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names_here():
    return sorted(path.name for path in Path().iterdir())


def load(name):
    return json.loads(Path(name).read_text(encoding="utf-8"))


def test_say_writes_audio_and_nothing_else(capsys):
    assert main(["say", "Hello there.", "-o", "hello.flac", "--sample-rate", "16000"]) == 0
    samples, rate = soundfile.read("hello.flac")
    assert rate == 16000 and 0.4 < len(samples) / rate < 3
    assert 0.02 < abs(samples).max() <= 1
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["wav", "flac", "mp3", "opus"])
def test_say_streams_to_a_pipe(name, capsysbinary):
    options = [] if name == "wav" else ["--format", name]
    assert main(["say", "Hello there. Go home.", "-o", "-", *options]) == 0
    assert main(["say", "Hello there. Go home.", "-o", "file.wav"]) == 0
    samples, rate = soundfile.read(io.BytesIO(capsysbinary.readouterr().out))
    assert len(samples) / rate == pytest.approx(soundfile.info("file.wav").duration, abs=0.15)
    assert names_here() == ["file.wav"]


@pytest.mark.parametrize(
    "options",
    ["-o a.wav --format mp3", "-o - --bitrate 64", "-o - --format opus --sample-rate 22050"],
)
def test_say_refuses_what_a_stream_cannot_be(options, capsysbinary):
    assert main(["say", "Hello.", *options.split()]) == 2
    assert not capsysbinary.readouterr().out


def test_a_wildcard_that_no_shell_has_expanded_names_its_files(capsys):
    for name in ("b.txt", "a [1].txt", "c.md"):
        Path(name).write_text("Yes.")
    assert main(["narrate", "*.txt", "-o", "out", "--format", "wav"]) == 0
    assert sorted(path.name for path in Path("out").glob("*.wav")) == ["a [1].wav", "b.wav"]
    assert main(["narrate", "*.pdf", "-o", "none.wav"]) == 1
    assert "*.pdf" in capsys.readouterr().err


def test_say_names_what_it_could_not_speak(capsys):
    assert main(["say", "The sign read 東京駅.", "-o", "sign.wav"]) == 3
    assert "東京駅" in capsys.readouterr().err
    assert names_here() == ["sign.wav"]


def test_the_example_is_narrated_and_then_comes_from_the_cache(capsys):
    for name in ("fresh", "cached"):
        outputs = ["-o", f"{name}.wav", "--report", f"{name}.json", "--subtitles", f"{name}.srt"]
        assert main(["narrate", str(EXAMPLES / "welcome.txt"), *outputs]) == 0
    fresh, cached = load("fresh.json"), load("cached.json")
    assert fresh["complete"] and fresh["checked_by"] == "durations"
    assert cached["phrases"] == {"spoken": 0, "cached": fresh["phrases"]["spoken"], "retried": 0}
    assert Path("fresh.wav").read_bytes() == Path("cached.wav").read_bytes()
    assert "$12.50" in Path("fresh.srt").read_text(encoding="utf-8")
    times = [time for word in fresh["words"] for time in (word["start"], word["end"])]
    assert times == sorted(times)
    assert 0 < soundfile.info("fresh.wav").duration - times[-1] < 3
    assert capsys.readouterr().out == ""


def test_a_podcast_has_two_voices_as_installed():
    assert main(["narrate", str(EXAMPLES / "podcast.txt"), "-o", "out/", "--format", "wav"]) == 0
    assert load("out/podcast.json")["cast"] == {"HOST": "clara", "GUEST": "miles"}


def test_a_catalogue_goes_on_past_a_bad_file(capsys):
    Path("good.txt").write_text("A good file.")
    assert main(["narrate", "missing.txt", "good.txt", "-o", "out"]) == 1
    assert load("out/good.json")["complete"] and Path("out/good.mp3").exists()
    assert "missing.txt" in capsys.readouterr().err


def test_a_script_can_come_by_standard_input(monkeypatch):
    script = io.BytesIO("HOST: Hello.\nGUEST: Hi there.".encode("utf-16"))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(script))
    assert main(["narrate", "-", "-o", "a.wav", "--report", "a.json"]) == 0
    assert [word["speaker"] for word in load("a.json")["words"]] == ["HOST", "GUEST", "GUEST"]


def test_standard_input_is_read_once_for_a_cast_and_a_folder(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"**Ann:** Hello. [laughs]")))
    options = ["--cast", "Ann=clara", "--as", "markdown", "--keep", "directions"]
    assert main(["narrate", "-", "-o", "out/", "--format", "wav", *options]) == 0
    assert [word["word"] for word in load("out/-.json")["words"]] == ["hello", "laughs"]
    assert "left out: labels 1;" in capsys.readouterr().err.splitlines()[-1]


def test_say_reads_the_format_that_is_named(capsys):
    assert main(["say", "Run `it`.\n\n```sh\nls\n```", "--as", "markdown", "-o", "a.wav"]) == 0
    assert "left out: code 1;" in capsys.readouterr().err


def test_saying_the_name_of_a_file_points_to_narrate(capsys):
    Path("notes.txt").write_text("Some notes.")
    assert main(["say", "notes.txt", "-o", "a.wav"]) == 0
    assert "declaim narrate" in capsys.readouterr().err


def test_voices(capsys):
    assert main(["voices", "--json"]) == 0
    clara = next(card for card in json.loads(capsys.readouterr().out) if card["name"] == "clara")
    assert (clara["kind"], clara["attention"]) == ("voice", "duration")
    assert main(["voices"]) == 0
    assert clara["licence"] in " ".join(capsys.readouterr().out.split())


def test_a_voice_is_listed_under_its_own_licence_alone(capsys, monkeypatch):
    clara = voices.list_voices()[0]
    other = replace(clara, name="other", licence="Private")
    monkeypatch.setattr(voices, "list_voices", lambda: [clara, other])
    assert main(["voices"]) == 0
    assert capsys.readouterr().out.count("other") == 2  # Over its credits, and in the table.


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["say", ""], "nothing to say"),
        (["say", "Hello.", "--voice", "nobody"], "nobody"),
        (["narrate", "empty.txt"], "empty.txt"),
        (["narrate", "missing.txt"], "missing.txt"),
        (["narrate", "damaged"], "is a folder; name its documents"),
        (["narrate", "binary.txt"], "binary.txt"),
        (["narrate", "hello.txt", "--voice", "nobody"], "nobody"),
        (["narrate", "hello.txt", "--voice", "damaged"], "damaged"),
        (["narrate", "hello.txt", "--report", "nowhere/report.json"], "nowhere"),
    ],
)
def test_a_mistake_gets_one_line_and_spares_the_output(arguments, cause, capsys):
    Path("damaged").mkdir()
    files = {
        "out.wav": b"earlier",
        "empty.txt": b"",
        "hello.txt": b"Hello.",
        "binary.txt": bytes(range(256)) * 8,
        "damaged/voice.json": b"{",
    }
    for name, data in files.items():
        Path(name).write_bytes(data)
    before = names_here()
    assert main([*arguments, "-o", "out.wav"]) == 1
    output, message = capsys.readouterr()
    assert not output and message.count("\n") == 1
    assert cause in message
    assert Path("out.wav").read_bytes() == b"earlier"
    assert names_here() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_narration_leaves_nothing_and_resumes(name, capsys):
    lines = (f"This is line {number} of a very long story." for number in range(3000))
    Path("long.txt").write_text("\n\n".join(lines))
    cache, number = Path(os.environ["DECLAIM_CACHE"]), getattr(signal, name)
    with subprocess.Popen(
        [sys.executable, "-m", "declaim", "narrate", "long.txt", "-o", "long.wav"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not any(cache.rglob("*.take")):
            time.sleep(0.02)
        process.send_signal(number)
        message = process.stderr.read()
    if name != "SIGKILL":
        assert (process.returncode, message) == (128 + number, b"declaim: stopped\n")
    assert names_here() == ["long.txt"]

    Path("start.txt").write_text("This is line 0 of a very long story.")
    assert main(["narrate", "start.txt", "-o", "start.wav"]) == 0
    assert "0 spoken, 1 cached" in capsys.readouterr().err
