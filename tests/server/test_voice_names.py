import pytest

from declaim.server import voice_names
from declaim.server.voice_names import ALIASES, language_of_code, own_names
from declaim.voices.speakers import Speaker
from recipes.speakers import SPEAKERS


def test_each_of_kokoros_voices_is_the_one_that_learned_from_it():
    taught = {source.teacher: name for name, source in SPEAKERS.items() if source.hours}
    assert taught.items() <= ALIASES.items()


@pytest.mark.parametrize(
    ("asked", "own"),
    [
        ("af_heart(2.5)+nova + miles", "clara(2.5)+ruth + miles"),
        ("af_sky+am_adam - af_bella(0.5)", "ivy+grant"),
        ("my-voice", "my-voice"),
    ],
)
def test_blends(asked, own):
    assert own_names(asked) == own


def test_a_missing_voice_falls_to_its_language_and_then_its_gender(monkeypatch):
    kinds = {"a": ("en-US", "female"), "b": ("en-US", "male"), "c": ("es", "female")}
    speakers = {name: Speaker(name, *kind) for name, kind in kinds.items()}
    monkeypatch.setattr(voice_names, "shared_speakers", lambda: speakers)
    assert own_names("em_alex+am_new+jm_kumo+ff_siwis") == "c+b+b+a"


def test_language_codes():
    codes = ["b", "e", "en-us", "j", "auto", "", None]
    assert list(map(language_of_code, codes)) == ["en-GB", "es", "en-us", None, None, None, None]
