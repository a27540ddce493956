"""Samples in, an audio file out. The extension picks the format."""

from collections.abc import Iterable
from pathlib import Path

from declaim.audio.formats.base import ChapterMark, Encoding
from declaim.audio.resampling import resample_blocks
from declaim.files import atomic_output, check_writable
from declaim.speech import Floats

__all__ = ["ChapterMark", "Encoding", "check_output", "write_audio"]

_PLAIN = Encoding()


def check_output(path: Path, options: Encoding = _PLAIN) -> None:
    check_writable(path)


def write_audio(
    path: Path, blocks: Iterable[Floats], sample_rate: int, options: Encoding = _PLAIN
) -> None:
    import soundfile

    rate = options.sample_rate or sample_rate
    with atomic_output(path) as temporary, soundfile.SoundFile(temporary, "w", rate, 1) as file:
        for block in resample_blocks(blocks, sample_rate, rate):
            file.write(block)
