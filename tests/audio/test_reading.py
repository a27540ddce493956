import numpy as np
import pytest
import soundfile

from declaim.audio.reading import read_audio
from declaim.audio.resampling import resample, resample_blocks
from declaim.errors import AudioError


def test_stereo_at_another_rate_becomes_mono_at_ours(tmp_path):
    soundfile.write(tmp_path / "é.flac", np.tile([0.5, 0.0], (44100, 1)), 44100)
    samples = read_audio(tmp_path / "é.flac", 22050)
    assert (samples.shape, samples.dtype) == ((22050,), np.float32)
    assert samples[10000] == pytest.approx(0.25, abs=1e-3)


@pytest.mark.parametrize(("name", "cause"), [("none.wav", "no such"), ("text.wav", "not audio")])
def test_a_bad_file_is_named_with_its_fault(tmp_path, name, cause):
    (tmp_path / "text.wav").write_text("words")
    with pytest.raises(AudioError, match=f"{name}.*{cause}"):
        read_audio(tmp_path / name, 22050)


def test_a_stream_is_resampled_as_a_clip_is(buzz):
    pieces = resample_blocks(np.split(buzz, [0, 10, 5000]), 22050, 24000)
    whole = resample(buzz, 22050, 24000)
    np.testing.assert_allclose(np.concatenate(list(pieces)), whole, atol=1e-5)
