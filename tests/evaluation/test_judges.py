from importlib.util import find_spec

import numpy as np
import pytest
import soundfile

from declaim.errors import MissingExtraError, UsageError
from declaim.evaluation import judging
from declaim.evaluation.errors import word_errors
from declaim.evaluation.judging import RATE
from declaim.evaluation.panel import TITLES, Panel
from declaim.evaluation.recognition import Recogniser, split_at_pauses


def noise(seconds):
    return np.random.default_rng(0).normal(0, 0.1, round(seconds * RATE)).astype(np.float32)


def test_long_audio_is_cut_in_its_pauses_and_nothing_is_lost():
    audio = noise(24)
    for pause in (7, 16):
        audio[pause * RATE : pause * RATE + RATE // 4] = 0
    pieces = split_at_pauses(audio, 10 * RATE)
    assert np.cumsum([len(piece) / RATE for piece in pieces]) == pytest.approx([7, 16, 24], abs=0.2)
    assert np.array_equal(np.concatenate(pieces), audio)


def test_windows_return_to_their_clips_and_silence_is_not_heard():
    class Counter(Recogniser):
        window_seconds = 10

        def _hear(self, windows, language):
            return [f" w{n} " for n in range(len(windows))]

    clips = [noise(12), np.zeros(RATE, np.float32), noise(0), noise(1)]
    assert Counter().transcribe_all(clips, RATE) == ["w0 w1", "", "", "w2"]


@pytest.mark.parametrize("name", TITLES)
def test_a_missing_package_is_one_line(monkeypatch, name):
    monkeypatch.setattr(judging, "find_spec", lambda package: None)
    with pytest.raises(MissingExtraError, match=r"^[^\n]*\.\[evaluate\]'$"):
        Panel([name])


@pytest.fixture(scope="module")
def panel():
    if not all(map(find_spec, ["torch", "transformers", "distillmos", "speechmos"])):
        pytest.skip("the evaluate extra is not installed")
    return Panel()


def test_whisper_hears_german_and_a_language_that_is_not_known_is_refused(shared, panel):
    (path,) = (shared / "data/kerstin/wavs").glob("de_rhasspy-0008.*")
    samples, rate = soundfile.read(path, dtype="float32")
    text = "Nun verfolgten die Helvetier die Römer und begannen, die Nachhut der Römer anzugreifen."
    heard = panel.recognisers["whisper"].transcribe(samples, rate, "de-DE")
    assert word_errors(text, heard, "de").rate < 0.5
    for name, language in [("wav2vec2", "de"), ("whisper", "tlh")]:
        with pytest.raises(UsageError, match=language):
            panel.recognisers[name].transcribe(samples, rate, language)


def test_the_real_judges_on_a_recording(shared, panel):
    samples, rate = soundfile.read(shared / "data/ljspeech/wavs/LJ001-0002.wav", dtype="float32")
    for recogniser in panel.recognisers.values():
        heard = recogniser.transcribe(samples, rate)
        assert word_errors("in being comparatively modern", heard).errors <= 1
    # As the packages' own code scores this clip.
    scores = {name: judge.score(samples, rate) for name, judge in panel.predictors.items()}
    assert scores == pytest.approx({"distillmos": 3.926, "dnsmos": 3.524}, abs=0.01)
