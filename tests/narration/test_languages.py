import json
from dataclasses import replace

import pytest

from declaim.cli import main
from declaim.errors import VoiceError
from declaim.narration import casting
from declaim.voices import default_voice, finding
from declaim.voices.speakers import Speaker

pytest.importorskip("espeakng_loader")

FRENCH = "Le train de 8 h 05 est parti sans nous, et je ne sais pas quand il va revenir."
DUTCH = "De trein is zonder ons vertrokken en ik weet niet wanneer hij terugkomt."


@pytest.fixture
def voices(make_voice, monkeypatch):
    languages = {"clara": "en-US", "miles": "en-US", "emma": "en-GB", "anne": "fr", "luc": "fr"}
    card = finding.list_voices()[0]
    cards = [card.narrowed_to(Speaker(name, language=code)) for name, code in languages.items()]
    loaded = {name: replace(make_voice(name), language=code) for name, code in languages.items()}
    for module in (finding, casting):
        monkeypatch.setattr(module, "list_voices", lambda: cards)
    monkeypatch.setattr(casting, "load_voice", lambda name, **_: loaded[name or "clara"])


def test_the_default_voice_follows_the_language_and_then_the_region(voices):
    names = [default_voice(tag) for tag in (None, "en", "en-AU", "en_gb", "fr-CA")]
    assert names == ["clara", "clara", "clara", "emma", "anne"]


def test_a_script_is_cast_from_the_voices_of_its_language(voices, narrate):
    script = "".join(f"{name}: {FRENCH}\n" for name in ("JEAN", "PAUL", "LISE") * 2)
    report = narrate(script, voice=None)
    assert list(report.cast.values()) == ["anne", "luc", "luc,pitch=-3"]
    assert [word.word for word in report.words][3:6] == ["huit", "heures", "cinq"]


def test_a_language_with_no_voice_gets_one_line(voices, narrate, capsys, tmp_path):
    with pytest.raises(VoiceError, match=r"'nl'.*--voice"):
        narrate(DUTCH, voice=None)
    assert main(["say", DUTCH, "-o", str(tmp_path / "a.wav")]) != 0
    assert "no bundled voice speaks the language 'nl'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "languages"),
    [
        ("", ["en-US", "en-US"]),
        ("--cast guest=emma", ["en-US", "en-GB"]),
        ("--voice emma --cast guest=miles", ["en-GB", "en-US"]),
    ],
)
def test_read_shows_the_reading_of_each_speakers_voice(voices, write, capsys, options, languages):
    script = write("HOST: Did you sell 105 boats?\nGUEST: Yes, we sold 105 boats.\n")
    assert main(["read", str(script), "--json", *options.split()]) == 0
    phrases = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [phrase["language"] for phrase in phrases] == languages
    has_and = [any(word["word"] == "and" for word in each["words"]) for each in phrases]
    assert has_and == [code == "en-GB" for code in languages]


def test_read_needs_no_voice_of_the_texts_language(voices, write):
    assert main(["read", str(write(f"JAN: {DUTCH}\n" * 2)), "--cast", "jan=miles"]) == 0
