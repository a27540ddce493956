"""Samples in, an audio file out. The extension picks the format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from declaim.audio.resampling import resample_blocks
from declaim.core.files import atomic_output
from declaim.core.speech import Floats
from declaim.errors import UsageError
from declaim.output.formats.base import Encoding, Format, cover_type
from declaim.output.formats.flac import FLAC
from declaim.output.formats.m4b import M4B
from declaim.output.formats.mp3 import MP3
from declaim.output.formats.opus import OPUS
from declaim.output.formats.wav import WAV

FORMATS = {
    ".wav": WAV,
    ".flac": FLAC,
    ".mp3": MP3,
    ".opus": OPUS,
    ".ogg": OPUS,
    ".m4b": M4B,
    ".m4a": M4B,
}
READ_ALONG = ".epub"
"""A book that holds an MP3 file. Only a narration has the times that it needs."""

_PLAIN = Encoding()
_LARGEST_COVER = 16_000_000
_TRIAL_RATE = 24000


def check_output(path: Path, options: Encoding = _PLAIN) -> None:
    """Refuse, before any work, what `write_audio` would refuse after it: write a trial file."""
    audio_format, rate = choose_format(path, _TRIAL_RATE, options)
    with atomic_output(path, keep=False) as temporary:
        encode(audio_format, temporary, [], rate, replace(options, chapters=()))


def write_audio(
    path: Path, blocks: Iterable[Floats], sample_rate: int, options: Encoding = _PLAIN
) -> None:
    """Write mono blocks at the level they have, whole or not at all."""
    audio_format, rate = choose_format(path, sample_rate, options)
    with atomic_output(path) as temporary:
        encode(audio_format, temporary, resample_blocks(blocks, sample_rate, rate), rate, options)


def encode(
    audio_format: Format, path: Path, blocks: Iterable[Floats], sample_rate: int, options: Encoding
) -> None:
    """Write blocks that are already at the file's rate to a path from `atomic_output`."""
    audio_format.write(path, _never_empty(blocks, sample_rate), sample_rate, options)


def is_usable_cover(image: bytes) -> bool:
    return cover_type(image) is not None and len(image) <= _LARGEST_COVER


def choose_format(path: Path, source_rate: int, options: Encoding) -> tuple[Format, int]:
    """The format that `path` names and the sample rate to write, if the options suit them."""
    audio_format = FORMATS.get(path.suffix.lower())
    if not audio_format:
        raise UsageError(f"cannot tell the format of {path}; end it in {_either(list(FORMATS))}")
    if options.cover and not is_usable_cover(options.cover):
        raise UsageError("the cover cannot be used; choose a JPEG or PNG image of up to 16 MB")
    rates = audio_format.sample_rates
    if options.sample_rate is not None:
        if options.sample_rate not in rates:
            raise UsageError(
                f"{audio_format.name} cannot have a sample rate of {options.sample_rate} Hz; "
                f"choose {_either(rates)}"
            )
        rates = [options.sample_rate]
    if options.bitrate is not None:
        rates = _rates_for_bitrate(audio_format, rates, options.bitrate)
    # Raised only as far as is needed, but past 32 kHz, which publishers do not take.
    enough = (rate for rate in rates if rate == source_rate or source_rate < rate != 32000)
    return audio_format, next(enough, rates[-1])


def _rates_for_bitrate(audio_format: Format, rates: Sequence[int], bitrate: int) -> list[int]:
    lossy = audio_format.lossy
    if not lossy:
        raise UsageError(f"{audio_format.name} is lossless and takes no bitrate; leave it out")
    if fitting := [rate for rate in rates if bitrate in lossy.bitrates(rate)]:
        return fitting
    choices = sorted({choice for rate in rates for choice in lossy.bitrates(rate)})
    subject = f"{audio_format.name} at {rates[0]} Hz" if len(rates) == 1 else audio_format.name
    raise UsageError(
        f"{subject} cannot have a bitrate of {bitrate} kbps; choose {_either(choices)}"
    )


def _either(choices: Sequence[object]) -> str:
    if isinstance(choices, range) and choices.step > 1:
        return f"{choices[0]} to {choices[-1]} in steps of {choices.step}"
    if len(choices) > 20:
        return f"{choices[0]} to {choices[-1]}"
    return f"{', '.join(map(str, choices[:-1]))} or {choices[-1]}"


def _never_empty(blocks: Iterable[Floats], sample_rate: int) -> Iterator[Floats]:
    """A tenth of a second of silence stands in for nothing, of which encoders make no file."""
    empty = True
    for block in blocks:
        empty = empty and not len(block)
        yield block
    if empty:
        yield np.zeros(sample_rate // 10, np.float32)
