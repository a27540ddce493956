import json
import shutil
from pathlib import Path

import pytest

import declaim
from declaim.errors import VoiceError
from declaim.voices import DEFAULT_VOICE, find_vocoder, find_voice, list_voices


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(find_voice(None).folder, tmp_path / "copy")


def edit_card(folder, **changes):
    card = json.loads((folder / "voice.json").read_bytes())
    (folder / "voice.json").write_text(json.dumps(card | changes))


def test_names_aliases_and_folders_find_a_voice(copy):
    for name in (None, "default", DEFAULT_VOICE.upper(), copy, str(copy)):
        assert find_voice(name).card.name == DEFAULT_VOICE


def test_every_bundled_card_credits_its_data_and_can_serve_as_a_vocoder():
    for card in list_voices():
        assert "Kokoro" in card.data or card.sizes is None
        assert card.licence
        assert find_vocoder(card.name).card.kind == "vocoder"


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(VoiceError, match=f"no voice called nobody.*{DEFAULT_VOICE}"):
        find_voice("nobody")


def test_a_vocoder_is_no_voice(copy):
    with pytest.raises(VoiceError, match="is a vocoder"):
        find_voice(copy / "vocoder")


@pytest.mark.parametrize(
    "file", ["voice.json", "decoder.onnx", "weights.safetensors", "vocoder/weights.safetensors"]
)
@pytest.mark.parametrize("harm", ["truncated", "missing"])
def test_damage_is_named_in_one_line(copy, file, harm):
    path = copy / file
    path.unlink() if harm == "missing" else path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(VoiceError, match=path.name) as caught:
        declaim.load_voice(copy)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "change",
    [
        {"sizes": 3},
        {"mel": {"hop": 0}},
        {"gain_db": "loud"},
        {"vocoder": "../x"},
        {"files": {}},
        {"vocoder": "miles"},
        {"kind": "vocoder"},
        {"symbols": []},
    ],
)
def test_a_badly_edited_card_is_refused(copy, change):
    edit_card(copy, **change)
    with pytest.raises(VoiceError, match="damaged"):
        declaim.load_voice(copy)


def test_a_later_format_asks_for_an_upgrade(copy):
    edit_card(copy, format=99)
    with pytest.raises(VoiceError, match="upgrade"):
        find_voice(copy)


def test_a_card_of_format_3_opens_with_no_consent(copy):
    fields = json.loads((copy / "voice.json").read_bytes()) | {"format": 3}
    fields.pop("consent", None)
    (copy / "voice.json").write_text(json.dumps(fields))
    assert find_voice(copy).card.consent is None


def test_a_vocoder_fits_when_only_its_framing_differs(copy):
    edit_card(copy / "vocoder", mel={"framing": "centred"})
    assert declaim.load_voice(vocoder=copy / "vocoder").say("Yes.").seconds > 0
    edit_card(copy / "vocoder", mel={"high_hz": 7600.0, "hop": 300})
    with pytest.raises(VoiceError, match=r"hop \(256 against 300\), high_hz"):
        declaim.load_voice(vocoder=copy / "vocoder")


@pytest.mark.parametrize("number", [1, 2])
def test_a_voice_of_an_earlier_format_speaks_and_opens_for_training(number):
    """Small and untrained, from releases 0.1.0 (with unsigned 8-bit weights) and 0.2.0."""
    folder = Path(__file__).with_name(f"format-{number}")
    assert json.loads((folder / "voice.json").read_bytes())["format"] == number
    assert [word.word for word in declaim.load_voice(folder).say("Good day.").words] == [
        "good",
        "day",
    ]
    pytest.importorskip("torch")
    from declaim.models.storage import load_model

    weights = load_model(find_voice(folder)).decoder.output.weight
    assert (weights.min().item(), weights.max().item()) == pytest.approx((-1 / 8, 1 / 8), abs=1e-3)
