"""Cached steps against the parallel pass, and the full-size models through their graphs."""

from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from declaim.engine.runtime import Graph
from declaim.engine.vocoders import load_vocoder
from declaim.models.storage import build_model, load_model, save_model
from declaim.training.presets import new_card
from declaim.voices import Stored, find_vocoder, find_voice


@pytest.fixture(autouse=True)
def _no_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def everything(length):
    return torch.ones(1, length, 1, dtype=torch.bool)


@pytest.mark.parametrize(
    ("name", "attention"),
    [("tacotron2", "location"), ("tacotron2", "forward"), ("transformer", "multi-head")],
)
def test_steps_equal_the_parallel_pass(name, attention):
    stored = find_voice(name)
    model = load_model(replace(stored, card=replace(stored.card, attention=attention)))
    tokens = torch.randint(16, 38, (1, 30))
    free = model.run_free(tokens, 12, dropout=False)
    mel = free.before
    parallel = model(model.encode(tokens), everything(30), mel, everything(mel.shape[1]), None)
    torch.testing.assert_close(parallel.after, free.after, atol=2e-3, rtol=0)
    torch.testing.assert_close(parallel.heads, free.heads, atol=1e-3, rtol=0)


def test_forward_attention_moves_at_most_one_token_a_step():
    model = build_model(new_card("tacotron2", "forward", "compact")).eval()
    model.stop_output.bias.fill_(-9)
    alignment = model.run_free(torch.randint(12, 38, (1, 30)), 10).heads[0, 0]
    assert alignment.triu(2).sum() < 1e-6 < alignment[-1, 5:].sum()


def test_wavenets_cached_steps_equal_its_parallel_pass():
    stored = find_vocoder("wavenet")
    vocoder, model = load_vocoder(stored), load_model(stored)
    mel = np.random.default_rng(0).normal(-4, 1, (2, 80)).astype(np.float32)
    drive = vocoder.drive(mel, np.random.default_rng(0))
    made = torch.tensor(vocoder.generate(drive, folds=1))
    previous = torch.cat([torch.zeros(1), made[:-1]])[None, :, None]
    mixture = model(previous, torch.tensor(drive.conditioning)[None])
    gumbel = -np.log(-np.log(drive.uniform))
    again = mixture.sample(torch.tensor(gumbel), torch.tensor(drive.logistic))[0, :, 0]
    assert (again - made).abs().median() < 0.02 * made.std()


@pytest.mark.parametrize("int8", [False, True])
@pytest.mark.parametrize(
    ("name", "attention"), [("tacotron2", "location"), ("transformer", "multi-head")]
)
def test_the_paper_presets_export(tmp_path, name, attention, int8):
    card = new_card(name, attention, "paper")
    if name == "transformer":
        card = replace(card, sizes=replace(card.sizes, encoder_layers=1, decoder_layers=1))
    model = build_model(card).eval()
    stored, tokens = (
        Stored(tmp_path, save_model(model, card, tmp_path, int8=int8)),
        torch.randint(16, 38, (1, 16)),
    )
    memory = Graph(stored, "encoder.onnx", "cpu")(tokens=tokens.numpy())
    inputs = {
        "previous": torch.randn(1, 1, 80),
        "keep": model.prenet.draw_dropout(torch.zeros(1, 1)),
        "places": torch.arange(3, 9)[None],
        "lengths": torch.tensor([[16]]),
    }
    state = [part.normal_() for part in model.blank_state(1, 16)]
    wanted = model.step(*inputs.values(), model.remember(model.encode(tokens)), state).frames
    feed = {name: value.numpy() for name, value in inputs.items()}
    feed |= {f"memory_{at}": part for at, part in enumerate(memory)}
    feed |= {f"state_{at}": part.numpy() for at, part in enumerate(state)}
    found = Graph(stored, "decoder.onnx", "cpu")(**feed)[0]
    assert np.abs(found - wanted.numpy()).max() < (0.2 if int8 else 1e-3) * wanted.std()
