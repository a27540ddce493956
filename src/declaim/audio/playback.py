"""Playing audio on the default sound device while it is still being made."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial

from declaim.audio.blocks import in_background, regroup
from declaim.audio.resampling import resample_blocks
from declaim.core.speech import Floats
from declaim.errors import AudioError

_PIECES_A_SECOND = 20
"""Short pieces let Ctrl-C stop the sound at once."""
_SECONDS_AHEAD = 30
"""Keeps the device fed while the voice works on its next batch."""
_REMEDY = "write a file with -o"


def play(blocks: Iterable[Floats], sample_rate: int) -> None:
    """Play to the end. With no sound device, fail before the first block is asked for."""
    try:
        import sounddevice
    except OSError as error:
        raise AudioError(
            f"cannot play sound without PortAudio; install it (apt install libportaudio2), "
            f"or {_REMEDY}"
        ) from error
    try:
        rate = round(sounddevice.query_devices(kind="output")["default_samplerate"])
        stream = sounddevice.OutputStream(rate, channels=1, dtype="float32")
    except sounddevice.PortAudioError as error:
        raise AudioError(f"there is no sound device to play on; {_REMEDY}") from error
    try:
        with closing(stream):
            stream.start()
            pieces = regroup(resample_blocks(blocks, sample_rate, rate), rate // _PIECES_A_SECOND)
            with in_background(_SECONDS_AHEAD * _PIECES_A_SECOND) as submit:
                for piece in pieces:
                    submit(partial(stream.write, piece))
            stream.stop()  # Unlike closing, this waits for the last sound.
    except sounddevice.PortAudioError as error:
        raise AudioError(f"the sound device failed ({error}); {_REMEDY}") from error
