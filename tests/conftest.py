import json
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

import declaim
from declaim.audio.loudness import loudness

RATE = 22050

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
def _private_folders(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DECLAIM_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))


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


@pytest.fixture(scope="session")
def buzz():
    """Six seconds like speech at -20 LUFS, with its high crest: ringing pulses, hiss and rests."""
    random = np.random.default_rng(0)
    time = np.arange(6 * RATE) / RATE
    cycles = np.cumsum(105 + 25 * np.sin(2 * time)) / RATE
    pulses = np.diff(np.floor(cycles), prepend=0)
    ringing = sum(np.cos(2 * np.pi * formant * time[:200]) for formant in (600, 1400, 2700))
    voiced = np.convolve(pulses, ringing * np.exp(-400 * time[:200]))[: len(time)]
    syllables = np.sin(2 * np.pi * 2.1 * time)
    hiss = 0.1 * np.convolve(random.standard_normal(len(time)), [0.5, 0.5, -0.5, -0.5], "same")
    sound = voiced * np.maximum(syllables + 0.5, 0) + hiss * np.maximum(-syllables - 0.5, 0)
    sound *= (time % 3 < 2.4) * (1 + 0.3 * np.sin(5 * time))
    return (sound * 10 ** ((-20 - loudness(sound, RATE)) / 20)).astype(np.float32)


class FFmpeg:
    """An independent reader of what is written."""

    def levels(self, path):
        """Loudness and true peak."""
        meter = "ebur128=peak=true:framelog=verbose"
        command = ["ffmpeg", "-nostdin", "-i", path, "-vn", "-af", meter, "-f", "null", "-"]
        log = subprocess.run(command, capture_output=True, check=True).stderr.decode()
        return tuple(float(re.findall(rf"{key}: +(\S+)", log)[-1]) for key in (" I", "Peak"))

    def probe(self, path):
        shown = ["-show_format", "-show_streams", "-show_chapters"]
        command = ["ffprobe", "-v", "error", "-of", "json", *shown, path]
        result = subprocess.run(command, capture_output=True, check=True)
        assert not result.stderr
        return json.loads(result.stdout)


@pytest.fixture(scope="session")
def ffmpeg():
    if not (shutil.which("ffmpeg") and shutil.which("ffprobe")):
        pytest.skip("needs the ffmpeg and ffprobe programs")
    return FFmpeg()


@pytest.fixture
def load_bundled():
    """`load_voice`, which skips the test if the voice's language needs an extra that is missing."""

    def load(name, **options):
        loaded = declaim.load_voice(name, **options)
        if not loaded.language.startswith("en"):
            pytest.importorskip("espeakng_loader")
        return loaded

    return load
