"""Audio that is sent only once it is whole, so that its header has its length.

libsndfile cannot read a FLAC whose header lacks that.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from declaim.audio.blocks import to_pcm16
from declaim.core.speech import Floats
from declaim.output.formats.base import Encode


@contextmanager
def whole_file(name: str, sample_rate: int) -> Iterator[tuple[Encode, IO[bytes]]]:
    """An encoder of "flac" or "wav" that gives no bytes, and the file to read them from at last."""
    import soundfile

    def encode(samples: Floats, is_last: bool) -> bytes:
        sound.write(to_pcm16(samples))
        if is_last:
            sound.close()
            file.seek(0)
        return b""

    with (
        TemporaryFile() as file,
        soundfile.SoundFile(file, "w", sample_rate, 1, "PCM_16", format=name) as sound,
    ):
        yield encode, file
