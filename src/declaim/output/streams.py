"""Audio that is sent to a pipe or a client, mostly while the rest is being made."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from declaim.audio.blocks import to_pcm16
from declaim.core.speech import Floats
from declaim.output.formats import m4b, mp3, opus, wav
from declaim.output.formats.base import Encode

MEDIA_TYPES = {
    "mp3": "audio/mpeg",
    "opus": "audio/ogg",
    "aac": "audio/aac",
    "flac": "audio/flac",
    "wav": "audio/wav",
    "pcm": "audio/pcm",
}


@contextmanager
def open_stream(
    name: str, sample_rate: int, *, whole: bool = False
) -> Iterator[tuple[Encode, IO[bytes] | None]]:
    """An encoder and, if it holds all its bytes back, the file to read them from at last.

    Then the header has the length, as `whole` asks of WAV. libsndfile reads no FLAC without it.
    """
    if name == "flac" or (name == "wav" and whole):
        yield from _held_back(name, sample_rate)
    elif name == "pcm":
        yield wav.encode_pcm, None
    else:
        codec = {"mp3": mp3, "opus": opus, "aac": m4b, "wav": wav}[name]
        with codec.stream(sample_rate) as encode:
            yield encode, None


def _held_back(name: str, sample_rate: int) -> Iterator[tuple[Encode, IO[bytes]]]:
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
