"""An imported WaveRNN against torchaudio's own module."""

import importlib.util
import runpy
from pathlib import Path

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from declaim import load_voice
from declaim.cli import main
from declaim.engine.vocoders import load_vocoder
from declaim.importers.tacotron2 import WAVERNN_MEL
from declaim.models.storage import load_model
from declaim.voices import find_vocoder, find_voice

SMALL = {"n_res_block": 2, "n_rnn": 24, "n_fc": 20, "n_hidden": 12, "n_output": 16}


@pytest.fixture(scope="module")
def their_class():
    """Run as a file, since the package's compiled part does not load beside every PyTorch."""
    package = importlib.util.find_spec("torchaudio") or pytest.skip("torchaudio is not installed")
    return runpy.run_path(Path(package.origin).parent / "models" / "wavernn.py")["WaveRNN"]


@pytest.fixture(autouse=True)
def _no_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def saved(their_class, path, scales=(5, 5, 11), classes=256, **sizes):
    """Their model, with no normalisation or smoothing left at its symmetric start."""
    model = their_class(list(scales), classes, int(np.prod(scales)), n_freq=80, **sizes).eval()
    for name, weight in model.state_dict().items():
        if name.startswith("upsample") and (weight.ndim == 1 or "upsample_layers" in name):
            weight.add_(0.1 * torch.rand_like(weight))
    torch.save(model.state_dict(), path)
    return model


def levels_of(mel):
    """What torchaudio's pipelines make of Tacotron 2's mel: -100 to 0 dB, as 0 to 1."""
    return (20 * torch.tensor(mel).T[None].exp().log10() / 100 + 1).clamp(0, 1)


def expanded(compressed):
    return compressed.sign() * (256 ** compressed.abs() - 1) / 255


@pytest.mark.parametrize("sizes", [SMALL, {}], ids=["small", "published"])
def test_it_gives_torchaudios_logits_and_samples(their_class, tmp_path, monkeypatch, sizes):
    theirs = saved(their_class, tmp_path / "wavernn.pth", **sizes)
    assert main(["import", str(tmp_path / "wavernn.pth"), "-o", str(tmp_path / "out")]) == 0
    stored = find_vocoder(tmp_path / "out")
    assert stored.card.mel == WAVERNN_MEL
    mel = np.random.default_rng(0).uniform(-13, 1, (2, 80)).astype(np.float32)

    model, compressed = load_model(stored), torch.rand(1, 550, 1) * 2 - 1
    logits = model.network(expanded(compressed), model.upsampling(torch.tensor(mel)[None]), None)
    padded = torch.nn.functional.pad(levels_of(mel), (2, 2))
    assert (logits - theirs(compressed.mT, padded[:, None])[:, 0]).abs().max() < 1e-4

    # Their loop draws at random quantiles, and ours is given the middle of each class drawn.
    quantiles, multinomial = [], torch.multinomial

    def recorded(chances, count):
        drawn = multinomial(chances, count)
        quantiles.append((chances.cumsum(1) - chances / 2).gather(1, drawn))
        return drawn

    monkeypatch.setattr(torch, "multinomial", recorded)
    expected = expanded(theirs.infer(levels_of(mel))[0][0, 0]).numpy()
    vocoder = load_vocoder(stored)
    drive = vocoder.drive(mel, np.random.default_rng(0))
    made = vocoder.generate(drive._replace(uniform=torch.cat(quantiles).numpy()), folds=1)
    assert np.abs(made - expected).max() < 1e-4


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"classes": 30}, "not a softmax"), ({"scales": (16, 16)}, "set --mel hop=256")],
)
def test_what_cannot_be_run_is_named(their_class, tmp_path, capsys, changes, cause):
    saved(their_class, tmp_path / "wavernn.pth", **SMALL, **changes)
    assert main(["import", str(tmp_path / "wavernn.pth"), "-o", str(tmp_path / "out")]) == 1
    assert (cause in capsys.readouterr().err, (tmp_path / "out").exists()) == (True, False)


def test_it_completes_a_tacotron_2_pipeline(their_class, golden, tmp_path):
    saved(their_class, tmp_path / "vocoder.pth", **SMALL)
    voice = tmp_path / "characters_wavernn.pth"
    voice.write_bytes((golden / "tacotron2_speechbrain/model.ckpt").read_bytes())
    arguments = ["import", voice, "--vocoder", tmp_path / "vocoder.pth", "-o", tmp_path / "out"]
    assert main(list(map(str, arguments))) == 0
    speech = load_voice(tmp_path / "out", guard=False).say("Hi.")
    assert find_voice(tmp_path / "out").own_vocoder().card.architecture == "wavernn"
    assert (speech.problems, speech.samples.any()) == ((), True)
