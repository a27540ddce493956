"""Each of WaveRNN's networks: its steps in the engine against its parallel pass."""

from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from declaim.engine.vocoders import load_vocoder
from declaim.models.storage import build_model, save_model
from declaim.training.presets import new_card
from declaim.voices import Stored

MU_LAW = {"output": "mu-law", "upsampling": "auxiliary", "auxiliary_blocks": 1}


@pytest.fixture(autouse=True)
def _no_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def small(preset, **changes):
    card = new_card("wavernn", None, preset)
    card = replace(card, sizes=replace(card.sizes, width=32, hidden=16, **changes))
    return card, build_model(card).eval()


@pytest.mark.parametrize(("preset", "changes"), [("compact", {}), ("paper", {}), ("paper", MU_LAW)])
def test_steps_equal_the_parallel_pass(tmp_path, preset, changes):
    card, model = small(preset, **changes)
    for weight in model.network.parameters():
        weight.mul_(2)  # So that a wrong input changes many draws.
    vocoder = load_vocoder(Stored(tmp_path, save_model(model, card, tmp_path, int8=False)))
    rng = np.random.default_rng(0)
    drive = vocoder.drive(rng.normal(-1, 1, (2, 80)).astype(np.float32), rng)
    made = torch.tensor(vocoder.generate(drive, folds=1))[None, :, None]
    previous = torch.nn.functional.pad(made, (0, 0, 1, -1))
    outputs = model.network(previous, torch.tensor(drive.conditioning)[None], made)
    noise = drive.uniform if card.sizes.draws else drive.logistic
    again = model.network.sample(outputs, torch.tensor(noise))
    assert ((again - made).abs() < 1e-5).float().mean() > 0.98


def test_the_high_byte_is_predicted_without_seeing_itself():
    _, model = small("paper")
    previous, conditioning = torch.zeros(2, 1, 1), torch.zeros(2, 1, 80)
    low, high = model.network(previous, conditioning, torch.tensor([[[-0.5]], [[0.5]]]))[:, 0]
    torch.testing.assert_close(low[0], high[0])
    assert (low[1] - high[1]).abs().max() > 1e-3


@pytest.mark.parametrize("changes", [{}, MU_LAW])
def test_a_sure_networks_draw_is_the_sample_that_it_expects(changes):
    network = small("paper", **changes)[1].network
    classes = torch.randint(256, (1, 50) if changes else (1, 50, 2))
    logits = 50.0 * torch.nn.functional.one_hot(classes, 256)
    samples = network.sample(logits, torch.full((1, 50, 2), 0.5))
    assert network.cross_entropy(logits, samples).max() < 1e-4
    assert network.cross_entropy(logits, samples.roll(1, 1)).median() > 40
