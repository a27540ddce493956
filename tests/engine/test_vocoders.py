import numpy as np
import pytest
import soundfile

import declaim
from declaim.audio.griffin_lim import griffin_lim
from declaim.audio.mel import PAPER_MEL, MelSpec, mel_spectrogram, natural_logs
from declaim.audio.prediction import predictor_from_mel
from declaim.audio.resampling import resample
from declaim.cli import main
from declaim.engine.resynthesis import mel_of
from declaim.engine.vocoders import load_vocoder
from declaim.errors import UsageError
from declaim.voices import find_vocoder, list_voices

SPEC = MelSpec()
VOICES, VOCODERS = (
    [card.name for card in list_voices() if card.kind == k] for k in ("voice", "vocoder")
)


@pytest.fixture(scope="module")
def samples():
    return declaim.load_voice().say("The ferry leaves at noon, so bring a coat.").samples


def mel_error(made, samples, spec=SPEC):
    found, wanted = (
        natural_logs(mel_spectrogram(x[: len(made)], spec), spec) for x in (made, samples)
    )
    frames = min(len(found), len(wanted))
    return np.abs(found[:frames] - wanted[:frames])[wanted[:frames] > -7].mean()


@pytest.mark.parametrize("voice", VOICES)
@pytest.mark.parametrize("vocoder", VOCODERS)
def test_every_bundled_voice_runs_with_every_bundled_vocoder(voice, vocoder, load_bundled):
    speech = load_bundled(voice, vocoder=vocoder).say("Good day.")
    assert (speech.problems, 0.02 < speech.samples.std() < 0.3) == ((), True)


@pytest.mark.parametrize(
    "spec", [SPEC, PAPER_MEL, MelSpec(framing="lws", scaling="unit"), MelSpec(scaling="log10")]
)
def test_griffin_lim_inverts_any_recipe(samples, spec):
    samples = resample(samples, SPEC.sample_rate, spec.sample_rate)
    mel = mel_spectrogram(samples, spec)
    made = griffin_lim(mel, spec, np.random.default_rng(0))
    assert len(made) == len(mel) * spec.hop
    assert mel_error(made, samples, spec) < 0.15


def test_linear_prediction_whitens_speech_and_is_undone_exactly(samples):
    mel = mel_spectrogram(samples, SPEC)
    samples, predictor = samples[: len(mel) * SPEC.hop], predictor_from_mel(mel, SPEC, 24)
    predictions, gains = predictor.analyse(samples)
    residual = (samples - predictions) / gains
    assert 0.3 < np.median(np.abs(residual[gains > 1e-3])) < 1.5
    np.testing.assert_allclose(predictor.synthesise(residual), samples, atol=1e-4)


@pytest.mark.parametrize("name", ["wavenet", "wavernn"])
def test_folds_join_with_no_more_error_than_one_has(samples, name):
    vocoder, mel = load_vocoder(find_vocoder(name)), mel_spectrogram(samples, SPEC)[10:70]
    whole, joined = (
        vocoder.vocode(mel, np.random.default_rng(0), n, matched=False) for n in (1, 14)
    )
    errors = [np.abs(mel_spectrogram(each, SPEC) - mel).mean() for each in (whole, joined)]
    assert len(joined) == len(whole) == 60 * SPEC.hop
    assert errors[1] < 1.05 * errors[0]
    assert np.corrcoef(whole[1600:], joined[1600:])[0, 1] > 0.8


def test_a_vocoder_that_cannot_move_the_pitch_is_named():
    with pytest.raises(UsageError, match="griffin-lim cannot change the pitch"):
        declaim.load_voice(vocoder="griffin-lim").say("Yes.", pitch=2)


def test_a_long_recordings_mel_is_the_same_in_pieces(samples):
    long = np.tile(samples, 16)
    np.testing.assert_allclose(mel_of(long, SPEC), mel_spectrogram(long, SPEC), atol=1e-3)


@pytest.mark.parametrize("vocoder", ["clara", "griffin-lim", "wavenet", "wavernn"])
def test_copy_synthesis_of_a_recording_or_of_its_mel(samples, tmp_path, vocoder):
    soundfile.write(tmp_path / "in.flac", np.stack([resample(samples, 22050, 44100)] * 2, 1), 44100)
    np.save(tmp_path / "in.npy", mel_spectrogram(samples, SPEC).T[None])
    for source in ("in.flac", "in.npy"):
        assert (
            main(
                [
                    "resynthesize",
                    str(tmp_path / source),
                    "-o",
                    str(tmp_path / "a.wav"),
                    "--vocoder",
                    vocoder,
                ]
            )
            == 0
        )
        assert mel_error(soundfile.read(tmp_path / "a.wav", dtype="float32")[0], samples) < 0.35


@pytest.mark.parametrize(
    "mel", [np.zeros((7, 9)), np.full((80, 9), np.nan), np.array([{}], object)]
)
def test_an_array_that_is_no_mel_is_refused(tmp_path, capsys, mel):
    np.save(tmp_path / "in.npy", mel)
    assert main(["resynthesize", str(tmp_path / "in.npy"), "-o", str(tmp_path / "a.wav")]) == 1
    assert (capsys.readouterr().err.count("\n"), (tmp_path / "a.wav").exists()) == (1, False)
