import json
from pathlib import Path

import pytest

import declaim
from declaim.errors import UsageError, VoiceError
from declaim.narration.catalogue import plan
from declaim.narration.options import Options


def test_a_bad_file_does_not_stop_the_others(write, voice, tmp_path):
    sources = [write("The first.", "a.txt"), tmp_path / "missing.txt", write("The last.", "c.txt")]
    folder = tmp_path / "new" / "audio"
    first, missing, last = declaim.narrate_catalogue(sources, folder, voice=voice, subtitles="srt")
    assert first.report.complete and last.report.complete
    assert "missing.txt" in str(missing.error)
    names = sorted(path.name for path in folder.iterdir())
    assert names == ["a.json", "a.mp3", "a.srt", "c.json", "c.mp3", "c.srt"]
    assert json.loads((folder / "c.json").read_text("utf-8"))["words"][-1]["word"] == "last"


def test_an_unforeseen_fault_does_not_stop_the_others(write, voice, tmp_path):
    sound = voice.synthesizer.take
    voice.synthesizer.take = lambda asked: 1 / 0 if asked.words[0].word == "bad" else sound(asked)
    sources = [write("Bad.", "a.txt"), write("Good.", "b.txt")]
    bad, good = declaim.narrate_catalogue(sources, tmp_path / "out", voice=voice, format="wav")
    assert "a.txt: ZeroDivisionError" in str(bad.error)
    assert good.report.complete


def test_clashing_names_are_numbered():
    sources = ["a/one.txt", "b/One.txt", "one.md", "one-2.txt", "a/../a/one.txt", "v1.2.txt"]
    jobs = plan(sources, Path("out"), "wav", Options())
    names = ["one.wav", "One-3.wav", "one-4.wav", "one-2.wav", "v1.2.wav"]
    assert [job.audio.name for job in jobs] == names


def test_a_cast_name_needs_to_be_in_only_one_file(write, voice, make_voice, tmp_path):
    sources = [write("Plain prose.", "a.txt"), write("HOST: Hello.\nHOST: Goodbye.", "b.txt")]
    options = {"voice": voice, "format": "wav", "cast": {"HOST": make_voice("high", 900)}}
    outcomes = declaim.narrate_catalogue(sources, tmp_path / "out", **options)
    assert [outcome.report.cast for outcome in outcomes] == [{}, {"HOST": "high"}]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"voice": "nobody"}, VoiceError),
        ({"format": "doc"}, UsageError),
        ({"cast": {"nobody": None}}, UsageError),
        ({"report": "all.json"}, UsageError),
    ],
)
def test_a_mistake_for_every_file_is_raised_once(write, voice, tmp_path, options, error):
    sources = [write("One.", "a.txt"), write("Two.", "b.txt")]
    with pytest.raises(error):
        declaim.narrate_catalogue(sources, tmp_path / "out", **{"voice": voice, **options})
    assert not (tmp_path / "out").exists()


def test_an_interrupt_stops_every_file(write, make_voice, tmp_path):
    def interrupt(stage, fraction):
        raise KeyboardInterrupt

    text = " ".join(f"This is line {number}." for number in range(300))
    sources, voice = [write(text, f"{name}.txt") for name in "abcd"], make_voice(delay=0.05)
    with pytest.raises(KeyboardInterrupt):
        declaim.narrate_catalogue(sources, tmp_path / "out", voice=voice, progress=interrupt)
    assert len(voice.synthesizer.spoken) < 300
    assert not (tmp_path / "out").exists()
