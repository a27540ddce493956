"""Audio files in, mono samples out."""

import os
import sys
from pathlib import Path

import numpy as np

from declaim.audio.resampling import resample
from declaim.errors import AudioError
from declaim.speech import Floats


def read_audio(path: Path, sample_rate: int) -> Floats:
    """Read a file of any rate and channel count as shape (samples,) at `sample_rate`."""
    import soundfile

    try:
        path.open("rb").close()  # libsndfile does not say why it cannot open a file.
        name = path if sys.platform == "win32" else os.fsencode(path)
        channels, rate = soundfile.read(name, dtype="float32", always_2d=True)
    except OSError as error:
        reason = str(error.strerror).lower()
        raise AudioError(f"cannot read {path}: {reason}; check the name") from error
    except (soundfile.SoundFileError, TypeError) as error:  # TypeError: a headerless .raw file.
        raise AudioError(
            f"cannot read {path}: it is damaged or not audio; use WAV, FLAC, MP3 or Ogg"
        ) from error
    samples = channels[:, 0] if channels.shape[1] == 1 else channels.mean(axis=1)
    if not np.isfinite(samples).all():
        raise AudioError(f"cannot read {path}: some samples are not numbers; export it again")
    return resample(samples, rate, sample_rate)
