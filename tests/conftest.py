import os
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of test material that is not part of the project, with cases/ and data/ in it."""
    folder = os.environ.get("DECLAIM_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("DECLAIM_TEST_DATA does not name a folder of test material")
    return Path(folder)


@pytest.fixture(autouse=True)
def _private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DECLAIM_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def untrained(tmp_path_factory):
    """Makes small voices with random weights: `untrained(int8=...)` gives (folder, models)."""
    torch = pytest.importorskip("torch")
    from declaim.audio.mel import MelSpec
    from declaim.models.storage import build_model, save_model
    from declaim.text.tokens import IPA_SYMBOLS
    from declaim.voices import Card
    from declaim.voices.sizes import DurationSizes, SourceFilterSizes
    from declaim.voices.speakers import Speaker

    @cache
    def make(int8):
        torch.manual_seed(0)
        sizes = DurationSizes(128, 2, 5, 128, 32, 128, 3, 64, 128, 1, speaker=16)
        cards = [
            Card(
                "random",
                "voice",
                "tacotron2",
                sizes,
                MelSpec(),
                "",
                "",
                "duration",
                IPA_SYMBOLS,
                "vocoder",
                languages=("en-US",),
                speakers=(Speaker("random"), Speaker("other")),
            ),
            Card(
                "hiss",
                "vocoder",
                "source-filter",
                SourceFilterSizes(64, 1, 160, 128, 1),
                MelSpec(),
                "",
                "",
            ),
        ]
        acoustic, vocoder = models = [build_model(card) for card in cards]
        with torch.no_grad():
            for model in models:
                for weight in model.parameters():
                    weight += 0.01 * torch.randn_like(weight)
            acoustic.known_centres().copy_(torch.tensor([-4.0] * 80 + [5.3]))
            acoustic.prosody.output.bias[0] = 1.5
            vocoder.pitch.output.bias[80] = 8  # A clear peak, which rounding cannot move.
        folder = tmp_path_factory.mktemp("random")
        save_model(acoustic, cards[0], folder, int8=int8)
        save_model(vocoder, cards[1], folder / "vocoder", int8=int8)
        return folder, models

    return make
