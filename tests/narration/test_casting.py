import pytest
import soundfile

from declaim.errors import UsageError
from declaim.narration import casting

SCRIPT = (
    "HOST: Welcome back.\nGUEST: Glad to be here.\nHOST: Shall we begin?\nGUEST: By all means.\n"
)


@pytest.fixture(autouse=True)
def bundled(make_voice, monkeypatch):
    voices = {"low": make_voice(), "high": make_voice("high", 900, sample_rate=24000)}
    monkeypatch.setattr(casting, "stand_ins", lambda: list(voices))
    monkeypatch.setattr(casting, "load_voice", lambda name, **_: voices[name or "low"])
    return voices


def test_each_line_is_in_its_own_voice_at_the_right_time(narrate, tmp_path, pitch_of):
    report = narrate(SCRIPT, cast={"host": "high", "Guest": "low"})
    assert list(report.cast.values()) == ["high", "low"]
    assert soundfile.info(tmp_path / "out.wav").samplerate == 24000
    for word in report.words:
        wanted = 900 if word.speaker.upper() == "HOST" else 300
        assert pitch_of(tmp_path / "out.wav", word.start, word.end) == pytest.approx(wanted, abs=5)


@pytest.mark.parametrize(
    ("options", "cast"),
    [
        ({"voice": None}, ["low", "high"]),
        ({"voice": "high"}, ["high", "low"]),
        ({"voice": None, "cast": {"GUEST": "low"}}, ["high", "low"]),
    ],
)
def test_uncast_speakers_get_different_voices(narrate, options, cast):
    assert list(narrate(SCRIPT, **options).cast.values()) == cast


def test_a_speaker_named_after_a_voice_gets_it(narrate, bundled, make_voice):
    bundled["sam"] = make_voice("sam", 600)
    assert narrate(SCRIPT.replace("HOST", "SAM")).cast == {"SAM": "sam", "GUEST": "low"}


def test_an_unknown_speaker_is_refused(narrate):
    with pytest.raises(UsageError, match=r"'hots'.*HOST, GUEST"):
        narrate(SCRIPT, cast={"hots": "low"})
