"""Audio files in, mono samples out."""

import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from declaim.audio.ffmpeg import ffmpeg_command
from declaim.audio.resampling import resample
from declaim.core.speech import Floats
from declaim.errors import AudioError

_THROUGH_FFMPEG = {".m4a": "mov", ".m4b": "mov", ".mp4": "mov", ".aac": "aac", ".webm": "matroska"}
EXTENSIONS = (*".wav .flac .mp3 .ogg .oga .opus .aif .aiff .caf".split(), *_THROUGH_FFMPEG)


def read_audio(path: Path, sample_rate: int, seconds: int | None = None) -> Floats:
    """Read a file, or its first `seconds`, as shape (samples,) at `sample_rate`."""
    channels, rate = read_channels(path, seconds)
    return resample(mixed_down(channels), rate, sample_rate)


def mixed_down(channels: Floats) -> Floats:
    return channels[:, 0] if channels.shape[1] == 1 else channels.mean(axis=1)


def read_channels(path: Path, seconds: int | None = None) -> tuple[Floats, int]:
    """A file's own (samples, channels), and their rate."""
    import soundfile

    try:
        path.open("rb").close()  # libsndfile does not say why it cannot open a file.
        name = path if sys.platform == "win32" else os.fsencode(path)
        source = _decoded(path, seconds) if path.suffix.lower() in _THROUGH_FFMPEG else name
        with soundfile.SoundFile(source) as file:
            rate = file.samplerate
            channels = file.read(seconds * rate if seconds else -1, "float32", always_2d=True)
    except OSError as error:
        reason = str(error.strerror).lower()
        raise AudioError(f"cannot read {path}: {reason}; check the name") from error
    except (soundfile.SoundFileError, TypeError) as error:  # TypeError: a headerless .raw file.
        raise AudioError(
            f"cannot read {path}: it is damaged or not audio; use WAV, FLAC, MP3 or Ogg"
        ) from error
    if not np.isfinite(channels).all():
        raise AudioError(f"cannot read {path}: some samples are not numbers; export it again")
    return channels, rate


def _decoded(path: Path, seconds: int | None) -> io.BytesIO:
    """The format is named, so that a playlist in disguise cannot make FFmpeg fetch other files."""
    ffmpeg = ffmpeg_command(f"reading {path} needs", "convert it to WAV")
    source = ["-f", _THROUGH_FFMPEG[path.suffix.lower()], "-i", f"file:{path}"]
    limit = ["-t", str(seconds)] if seconds else []
    command = [*ffmpeg, *source, *limit, "-vn", "-c:a", "pcm_f32be", "-f", "au", "-"]
    return io.BytesIO(subprocess.run(command, capture_output=True).stdout)
