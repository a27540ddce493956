import numpy as np
import pytest
import soundfile

from declaim.audio.loudness import loudness
from declaim.errors import AudioError, UsageError

SCRIPT = "[clip intro]\n\nWelcome to the programme, and thank you for listening.\n"


@pytest.fixture
def jingle(tmp_path):
    """Two quiet seconds in stereo, too high for the voice's sample rate if need be."""

    def jingle(hertz=1000):
        tone = 0.01 * np.sin(2 * np.pi * hertz * np.arange(88200) / 44100)
        soundfile.write(tmp_path / "jingle.wav", np.stack([tone, tone], axis=1), 44100)
        return tmp_path / "jingle.wav"

    return jingle


def test_a_clip_is_resampled_and_as_loud_as_the_voice(narrate, jingle, tmp_path, pitch_of):
    report = narrate(SCRIPT, clips={"Intro": jingle()})
    samples, rate = soundfile.read(tmp_path / "out.wav", dtype="float32")
    assert report.words[0].word == "welcome"
    assert report.words[0].start > 2.2
    assert pitch_of(tmp_path / "out.wav", 0.2, 2.2) == 1000
    speech = samples[round(report.words[0].start * rate) :]
    assert loudness(samples[: 2 * rate], rate) == pytest.approx(loudness(speech, rate), abs=3)


def test_a_clip_keeps_its_high_notes_at_a_high_rate(narrate, jingle, tmp_path, pitch_of):
    narrate(SCRIPT, clips={"intro": jingle(15000)}, sample_rate=44100)
    assert pitch_of(tmp_path / "out.wav", 0.2, 2.2) == 15000


def test_clip_mistakes_come_before_any_work(narrate, jingle, voice, write):
    with pytest.raises(UsageError, match="--clip intro=FILE"):
        narrate(SCRIPT)
    with pytest.raises(UsageError, match="no clip 'outro'"):
        narrate(SCRIPT, clips={"intro": jingle(), "outro": jingle()})
    with pytest.raises(UsageError, match="also an input"):
        narrate(SCRIPT, "jingle.wav", clips={"intro": jingle()})
    with pytest.raises(AudioError, match=r"notes\.wav"):
        narrate(SCRIPT, clips={"intro": write("No audio here.", "notes.wav")})
    assert not voice.synthesizer.spoken
