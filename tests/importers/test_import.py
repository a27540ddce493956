"""`declaim import`, from the command to speech, and what it refuses."""

import json
import os
import pickle
import tarfile
from functools import partial

import numpy as np
import pytest

torch = pytest.importorskip("torch")

import declaim
from benchmarks.harness.nvidia_layout import save_as_nvidia
from declaim.audio.mel import mel_spectrogram
from declaim.audio.reading import read_audio
from declaim.cli import main
from declaim.engine.vocoders import load_vocoder
from declaim.importers.checkpoint import Settings
from declaim.importers.loading import load_checkpoint
from declaim.importers.tacotron2 import NVIDIA_SYMBOLS
from declaim.models.storage import load_model
from declaim.voices import find_vocoder, find_voice


class Command:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.system, (f"touch {self.path}",)


@pytest.fixture(scope="module")
def nvidia(tmp_path_factory):
    stored, path = find_voice("tacotron2"), tmp_path_factory.mktemp("nvidia") / "statedict.pt"
    save_as_nvidia(load_model(stored), stored.card.symbols, path)
    return path


def run_import(checkpoint, output, *options):
    return main(["import", str(checkpoint), "-o", str(output), *map(str, options)])


def refusal(capsys, tmp_path, checkpoint, *options):
    before = set(tmp_path.iterdir())
    assert run_import(checkpoint, tmp_path / "voice", *options) in (1, 2)
    assert set(tmp_path.iterdir()) == before
    (line,) = capsys.readouterr().err.splitlines()
    return line


def test_a_round_trip_speaks_under_the_guard_and_trains_on(nvidia, golden, tmp_path, capsys):
    theirs = torch.load(golden / "tacotron2_nvidia/checkpoint.pt", "cpu")["state_dict"]
    assert set(torch.load(nvidia)["state_dict"]) == set(theirs)
    assert run_import(nvidia, tmp_path / "mine") == 0
    assert "high_hz=8000" in (notes := capsys.readouterr().err)
    assert "vocoder: ensemble-vocoder" in notes or "vocoder: clara-vocoder" in notes
    speech = declaim.load_voice(tmp_path / "mine").say("It costs $5, so bring some change.")
    assert (len(speech.words), speech.problems) == (8, ())

    (tmp_path / "data").mkdir()
    speech.save(tmp_path / "data/a.wav")
    (tmp_path / "data/a.txt").write_text("It costs $5, so bring some change.")
    options = ["--from", str(tmp_path / "mine"), "--steps", "1", "--vocoder", "clara"]
    assert main(["train", str(tmp_path / "data"), "-o", str(tmp_path / "tuned"), *options]) == 0
    assert len(find_voice(tmp_path / "tuned").card.symbols) == 148


@pytest.mark.parametrize("write", ["\n".join, json.dumps, partial(json.dumps, indent=2)])
def test_symbols_are_read_as_lines_or_as_json(golden, tmp_path, write):
    symbols = NVIDIA_SYMBOLS[::-1]
    (tmp_path / "symbols").write_text(write(symbols))
    settings = Settings(symbols=tmp_path / "symbols")
    imported = load_checkpoint(golden / "tacotron2_nvidia/checkpoint.pt", settings)
    assert imported.card.symbols == symbols


def test_a_voice_comes_with_its_vocoders_checkpoint(nvidia, golden, tmp_path):
    assert (
        run_import(nvidia, tmp_path / "mine", "--vocoder", golden / "hifigan_resblock2/g_00001000")
        == 0
    )
    assert find_vocoder(tmp_path / "mine").card.architecture == "hifi-gan"
    assert declaim.load_voice(tmp_path / "mine").say("Yes.").seconds > 0


def test_a_mel_that_no_bundled_vocoder_reads_gets_griffin_lim(golden, tmp_path):
    assert (
        run_import(
            golden / "espnet2_transformer_postnorm/train.loss.ave_5best.pth", tmp_path / "mine"
        )
        == 0
    )
    voice = declaim.load_voice(tmp_path / "mine")
    assert voice.synthesizer.vocoder_card.name == "griffin-lim"
    assert voice.say("Hello there.").problems


def test_the_published_hifi_gan_copies_a_recording(shared, tmp_path):
    assert run_import(shared / "data/hifigan-lj-v2/generator_v2", tmp_path / "v2") == 0
    stored = find_vocoder(tmp_path / "v2")
    mel = mel_spectrogram(
        read_audio(shared / "data/ljspeech/wavs/LJ001-0008.wav", 22050), stored.card.mel
    )
    again = mel_spectrogram(load_vocoder(stored).vocode(mel, None), stored.card.mel)
    assert np.abs(again - mel).mean() < 0.35


@pytest.mark.parametrize("way", ["zip", "legacy", "plain", "tar"])
def test_a_pickle_that_would_run_a_command_is_refused(tmp_path, capsys, way):
    path, content = tmp_path / "bad.pt", {"state_dict": Command(tmp_path / "ran")}
    if way in ("zip", "legacy"):
        torch.save(content, path, _use_new_zipfile_serialization=way == "zip")
    elif way == "plain":
        path.write_bytes(pickle.dumps(content))
    else:
        (tmp_path / "pickle").write_bytes(pickle.dumps(content))
        with tarfile.open(path, "w") as archive:
            archive.add(tmp_path / "pickle", "pickle")
    assert "loading it would run" in refusal(capsys, tmp_path, path)


@pytest.mark.parametrize("case", ["tacotron2_nvidia/checkpoint.pt", "waveglow_fused/module_zip.pt"])
@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_truncated_file_is_refused(golden, tmp_path, capsys, case, share):
    data = (golden / case).read_bytes()
    (tmp_path / "cut.pt").write_bytes(data[: int(share * len(data))])
    assert "cut short" in refusal(capsys, tmp_path, tmp_path / "cut.pt")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda weights: {"layer.weight": torch.ones(3)}, "layout is unknown"),
        (lambda weights: [1, 2], "layout is unknown"),
        (lambda weights: weights | {"speakers.weight": torch.ones(3)}, "no place for speakers"),
        (lambda weights: {k: v for k, v in weights.items() if ".v." not in k}, "lacks the weight"),
        (lambda weights: weights | {"embedding.weight": torch.ones(50, 256)}, "--symbols"),
        (lambda weights: weights | {"embedding.weight": torch.ones(148, 8)}, "do not agree"),
        (
            lambda weights: weights | {"embedding.weight": torch.ones(1).expand(9**6, 9**6)},
            "damaged",
        ),
    ],
)
def test_weights_that_do_not_fit_are_named(nvidia, tmp_path, capsys, change, cause):
    torch.save(change(torch.load(nvidia)["state_dict"]), tmp_path / "odd.pt")
    assert cause in refusal(capsys, tmp_path, tmp_path / "odd.pt")


def test_a_vocoder_with_the_wrong_mel_is_refused(nvidia, golden, tmp_path, capsys):
    wavenet = golden / "wavenet_2019/checkpoint_step000001000_ema.pth"
    assert "scaling (ln against log10)" in refusal(capsys, tmp_path, nvidia, "--vocoder", wavenet)
    options = ["--mel", "high_hz=7600", "--vocoder", "clara"]
    assert "high_hz (7600.0 against 8000.0)" in refusal(capsys, tmp_path, nvidia, *options)
    assert "--mel is not valid" in refusal(capsys, tmp_path, nvidia, "--mel", "hop=0")
