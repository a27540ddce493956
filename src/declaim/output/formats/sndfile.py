"""libsndfile's encoders and decoders, on streams."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import FileIO
from pathlib import Path

from declaim.audio.blocks import BLOCK_SIZE, in_background, to_pcm16
from declaim.core.speech import Floats
from declaim.output.formats.base import Encode

Settings = dict[str, str | float]
"""Arguments of `soundfile.SoundFile`."""

QUEUED_BLOCKS = 16
"""What an encoder's thread may hold: a whole stretch, so that the next one can start."""


@contextmanager
def encoder(
    path: Path, lead: bytes, sample_rate: int, channels: int, settings: Settings
) -> Iterator[Callable[[Floats], None]]:
    """Write `lead`, and yield a function that queues a block to be encoded after it."""
    import soundfile

    def write(block: Floats) -> None:
        sound.write(to_pcm16(block) if settings["subtype"] == "PCM_16" else block)
        sink.check()

    path.write_bytes(lead)
    with FileIO(path, "r+") as file:
        sink = _Sink(file, len(lead))
        # The encoder has a thread of its own. That uses another core, and Ctrl-C is not lost, as
        # it would be in a callback from C on the main thread.
        with (
            soundfile.SoundFile(sink, "w", sample_rate, channels, **settings) as sound,
            in_background(QUEUED_BLOCKS) as submit,
        ):
            yield lambda block: submit(partial(write, block))
            submit(sound.close)
        sink.check()


@contextmanager
def encoder_in_memory(sample_rate: int, settings: Settings) -> Iterator[Encode]:
    """What libsndfile goes back to mend in a header is lost, if that part has been sent."""
    import soundfile

    def encode(samples: Floats, is_last: bool) -> bytes:
        sound.write(samples)
        if is_last:
            sound.close()
        return unsent.take()

    unsent = _Unsent()
    with soundfile.SoundFile(unsent, "w", sample_rate, 1, **settings) as sound:
        yield encode


def decode(path: Path, channels: int) -> Iterator[Floats]:
    import soundfile

    class Forwards(soundfile.SoundFile):  # type: ignore[misc]
        def seekable(self) -> bool:
            return False  # Else soundfile seeks after each read, which makes an MP3 decoder click.

    with path.open("rb") as file, Forwards(file.fileno(), closefd=False) as sound:
        while len(block := sound.read(BLOCK_SIZE, dtype="float32")):
            yield block


class _Unsent:
    """A file in memory that forgets what has been taken from it, and any later change to that."""

    def __init__(self) -> None:
        self._data, self._taken, self._position = bytearray(), 0, 0

    def take(self) -> bytes:
        data, self._data = bytes(self._data), bytearray()
        self._taken += len(data)
        return data

    def write(self, data: bytes) -> int:
        if (start := self._position - self._taken) >= 0:
            self._data[start : start + len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._taken + len(self._data))[whence]
        return self._position

    def tell(self) -> int:
        return self._position


class _Sink:
    """The part of a file after `start`. It keeps write errors, some of which libsndfile ignores."""

    def __init__(self, file: FileIO, start: int) -> None:
        self._file = file
        self._start = start
        self._error: OSError | None = None
        self.seek(0)

    def check(self) -> None:
        if self._error:
            raise self._error

    def write(self, data: bytes) -> int:
        rest = memoryview(data)
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            self._error = error
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        shift = self._start if whence == os.SEEK_SET else 0
        return self._file.seek(offset + shift, whence) - self._start

    def tell(self) -> int:
        return self._file.tell() - self._start
