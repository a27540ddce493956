import pytest
import soundfile

from declaim.errors import UsageError
from declaim.narration import casting
from declaim.voices.speakers import Speaker

SCRIPT = (
    "HOST: Welcome back.\nGUEST: Glad to be here.\nHOST: Shall we begin?\nGUEST: By all means.\n"
)


@pytest.fixture(autouse=True)
def bundled(make_voice, monkeypatch):
    voices = {"low": make_voice(), "high": make_voice("high", 900, sample_rate=24000)}
    monkeypatch.setattr(casting, "stand_ins", lambda: list(map(Speaker, voices)))
    monkeypatch.setattr(casting, "default_voice", lambda language: "low")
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


def test_a_name_is_cast_however_its_accents_are_coded(narrate):
    report = narrate(SCRIPT.replace("HOST", "ZOË"), cast={"Zoe\u0308": "low"})
    assert report.cast["ZOË"] == "low"


def test_an_unknown_speaker_is_refused(narrate):
    with pytest.raises(UsageError, match=r"'hots'.*HOST, GUEST"):
        narrate(SCRIPT, cast={"hots": "low"})


def test_quoted_speech_changes_voice_within_a_sentence(narrate):
    report = narrate('"Come in," she said, "and sit."', cast={"dialogue": "high"})
    assert report.cast == {"dialogue": "high"}
    assert [word.speaker for word in report.words][1:5] == ["dialogue", None, None, "dialogue"]


def test_a_cast_entry_sets_speed_and_pitch(narrate):
    plain, own = (
        narrate(SCRIPT, cast={"GUEST": entry}) for entry in ("high", "high, speed=2,pitch=-1.5")
    )
    assert own.cast["GUEST"] == "high,speed=2,pitch=-1.5"
    for before, after in zip(plain.words, own.words, strict=True):
        speed = 2 if after.speaker == "GUEST" else 1
        assert (after.end - after.start) * speed == pytest.approx(
            before.end - before.start, abs=0.01
        )


@pytest.mark.parametrize("entry", ["high,speed=9", "high,pitch=low", "high,volume=2"])
def test_a_wrong_cast_entry_is_refused(narrate, entry):
    with pytest.raises(UsageError, match=r"speed"):
        narrate(SCRIPT, cast={"guest": entry})
