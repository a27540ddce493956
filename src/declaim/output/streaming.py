"""OpenAI's response formats, each as bytes that can be sent while the rest is still being made."""

import io
import os
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, cast

import soundfile

from declaim.audio.blocks import to_pcm16
from declaim.audio.ffmpeg import ffmpeg_command
from declaim.audio.resampling import resample
from declaim.core.speech import Floats
from declaim.output.formats.flac import FLAC_SETTINGS
from declaim.output.formats.m4b import AAC_CODEC
from declaim.output.formats.mp3 import mp3_settings
from declaim.output.formats.opus import opus_settings
from declaim.output.formats.sndfile import Settings
from declaim.output.formats.wav import stream_header
from declaim.render.speech import Speech

SAMPLE_RATE = 24000
"""OpenAI's clients take raw samples to be at this rate."""
_FIRST_AAC_SECONDS = 0.3


class Encoder:
    """Raw 16-bit samples. `close` may come from another thread, while a worker still encodes."""

    media_type = "audio/pcm"

    def __init__(self) -> None:
        self._lock, self._is_closed = threading.Lock(), False

    def encode(self, speech: Speech, is_last: bool) -> bytes:
        # Speech starts and ends in silence, so each stretch can be resampled alone.
        samples = resample(speech.samples, speech.sample_rate, SAMPLE_RATE).clip(-1, 1)
        with self._lock:
            return b"" if self._is_closed else self._encode(samples, is_last)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._release()

    def _encode(self, samples: Floats, is_last: bool) -> bytes:
        return to_pcm16(samples).tobytes()

    def _release(self) -> None:
        pass


class _Wav(Encoder):
    media_type = "audio/wav"
    _has_started = False

    def _encode(self, samples: Floats, is_last: bool) -> bytes:
        data = super()._encode(samples, is_last)
        header = (
            b"" if self._has_started else stream_header(SAMPLE_RATE, len(data) if is_last else None)
        )
        self._has_started = True
        return header + data


class _Sndfile(Encoder):
    """What libsndfile goes back to mend in a header is lost, if that part has been sent."""

    def __init__(self, media_type: str, settings: Settings) -> None:
        super().__init__()
        self.media_type, self._buffer, self._sent = media_type, io.BytesIO(), 0
        self._sound = soundfile.SoundFile(self._buffer, "w", SAMPLE_RATE, 1, **settings)

    def _encode(self, samples: Floats, is_last: bool) -> bytes:
        self._sound.write(samples)
        if is_last:
            self._sound.close()
        with self._buffer.getbuffer() as written:
            fresh, self._sent = bytes(written[self._sent :]), len(written)
        return fresh

    def _release(self) -> None:
        self._sound.close()


class _Aac(Encoder):
    media_type = "audio/aac"

    def __init__(self) -> None:
        super().__init__()
        source = f"-probesize 32 -analyzeduration 0 -f f32le -ar {SAMPLE_RATE} -ac 1 -i pipe:0"
        arguments = f"{source} {AAC_CODEC} -b:a 64k -flush_packets 1 -f adts pipe:1".split()
        command = [*ffmpeg_command("AAC needs", "ask for mp3"), *arguments]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._input = cast("IO[bytes]", self._process.stdin)
        self._output: SimpleQueue[bytes] = SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        with cast("IO[bytes]", self._process.stdout) as pipe:
            while data := os.read(pipe.fileno(), 1 << 16):
                self._output.put(data)

    def _encode(self, samples: Floats, is_last: bool) -> bytes:
        self._input.write(samples.astype("<f4").tobytes())
        self._input.flush()
        if is_last:
            self._input.close()
            self._reader.join()
        parts: list[bytes] = []
        with suppress(Empty):
            while True:
                parts.append(self._output.get(not parts and not is_last, _FIRST_AAC_SECONDS))
        return b"".join(parts)

    def _release(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._input.close()
        self._process.wait()


ENCODERS: dict[str, Callable[[], Encoder]] = {
    "mp3": lambda: _Sndfile("audio/mpeg", mp3_settings(SAMPLE_RATE)),
    "opus": lambda: _Sndfile("audio/ogg", opus_settings()),
    "aac": _Aac,
    "flac": lambda: _Sndfile("audio/flac", FLAC_SETTINGS),
    "wav": _Wav,
    "pcm": Encoder,
}
