"""A measured programme in, a file at the wanted loudness and under the peak limit out.

The limiter and a lossy codec both change the level. What the limiter takes is found on an excerpt
and made up; what the codec does is allowed for, and then checked by decoding the file.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from declaim.audio.blocks import in_background, join, regroup
from declaim.audio.limiter import PeakMeter, disperse, limit, limit_clip
from declaim.audio.loudness import LoudnessMeter, loudness
from declaim.audio.resampling import resample, resample_blocks
from declaim.audio.room_tone import with_room_tone
from declaim.core.files import atomic_output
from declaim.core.speech import Floats
from declaim.errors import OutputError
from declaim.output.encoding import choose_format, encode
from declaim.output.formats.base import Encoding, Format, Lossy

DEFAULT_LUFS = -16.0
DEFAULT_PEAK_DB = -1.0

_MARGIN_DB = 0.25
"""Meters and decoders differ a little from each other."""
_TOLERANCE_LU = 0.3
_MOST_LIMITING_DB = 1.5
_MOST_MAKE_UP_DB = 12.0
"""Past this, a limiter only adds distortion."""
_MOST_ATTEMPTS = 6
_EXCERPT_PIECES = 128
_PIECE_SECONDS = 0.75


def master(
    read_blocks: Callable[[], Iterable[Floats]],
    sample_rate: int,
    measured_lufs: float,
    target_lufs: float,
    path: Path,
    options: Encoding,
    *,
    peak_db: float = DEFAULT_PEAK_DB,
    room_tone: bool = False,
) -> float:
    """Level, limit and encode, whole or not at all. Return the file's loudness in LUFS.

    `read_blocks` starts from the beginning each time it is called: twice, and again whenever the
    file misses its levels. A target that is too loud for the peak limit is missed.
    """
    audio_format, rate = choose_format(path, sample_rate, options)
    lossy = audio_format.lossy
    aim_lufs = target_lufs + (lossy.loss_db if lossy else 0)
    limit_db = peak_db - _MARGIN_DB
    with atomic_output(path) as temporary:
        excerpt = _Excerpt(read_blocks(), sample_rate, rate, measured_lufs)
        ceiling_db = limit_db - (_headroom_db(lossy, excerpt.programme_seconds) if lossy else 0)
        excerpt.disperse_if_needed(aim_lufs, ceiling_db)
        for attempts_left in reversed(range(_MOST_ATTEMPTS)):
            gain_db, reachable = excerpt.gain_for(aim_lufs, ceiling_db)
            louder = (block * _factor(gain_db) for block in read_blocks())
            source = disperse(louder, sample_rate) if excerpt.dispersed else louder
            source = with_room_tone(source, sample_rate) if room_tone else source
            source = resample_blocks(source, sample_rate, rate, options.channels)
            blocks = limit(source, rate, ceiling_db)
            lufs, peak = _encode_and_measure(
                audio_format, temporary, blocks, rate, options, limit_db
            )
            miss = target_lufs - lufs if reachable and math.isfinite(lufs) else 0
            if peak > limit_db:
                ceiling_db -= peak - limit_db + 0.5
            elif abs(miss) <= _TOLERANCE_LU or not attempts_left:
                return lufs
            aim_lufs += miss
        raise OutputError(
            f"cannot keep the peaks of {path} under {peak_db:g} dB; "
            "choose a higher bitrate or a lower loudness"
        )


def _headroom_db(lossy: Lossy, seconds: float) -> float:
    """The worst overshoot is a rare event: ten times the audio holds one 0.5 dB higher."""
    return lossy.overshoot_db + 0.5 * math.log10(max(seconds, 60) / 1800)


def _encode_and_measure(
    audio_format: Format,
    path: Path,
    blocks: Iterable[Floats],
    rate: int,
    options: Encoding,
    limit_db: float,
) -> tuple[float, float]:
    """The file's loudness and true peak. A lossless file's peak is the limiter's own."""
    meter, peaks = LoudnessMeter(rate), PeakMeter(floor_db=limit_db - 0.01)
    if audio_format.lossy:
        encode(audio_format, path, blocks, rate, options)
        deque(_metered(audio_format.lossy.read(path, options.channels), meter, peaks), maxlen=0)
    else:
        encode(audio_format, path, _metered(blocks, meter), rate, options)
    return meter.lufs, peaks.db


def _metered(blocks: Iterable[Floats], *meters: LoudnessMeter | PeakMeter) -> Iterator[Floats]:
    """The same samples, measured on another thread."""
    with in_background(depth=8) as submit:
        for block in regroup(blocks):
            for meter in meters:
                submit(partial(meter.add, block))
            yield block


class _Excerpt:
    """Pieces from all through a programme, on which a gain can be tried in little time."""

    def __init__(self, blocks: Iterable[Floats], from_rate: int, rate: int, lufs: float) -> None:
        samples, stride = _spread_pieces(blocks, round(_PIECE_SECONDS * from_rate))
        self.programme_seconds = stride * len(samples) / from_rate
        self._bias = loudness(samples, from_rate) - lufs
        self._source, self._from_rate = samples, from_rate
        self._samples, self._rate = resample(samples, from_rate, rate), rate
        self._lufs = lufs
        self.dispersed = False

    def disperse_if_needed(self, target_lufs: float, ceiling_db: float) -> None:
        """Disperse the pulses where the limiter would take much, and then takes clearly less."""
        gain = target_lufs - self._lufs
        loss = self._miss(gain, target_lufs, ceiling_db) if math.isfinite(gain) else 0
        if _MOST_LIMITING_DB < loss < math.inf:
            plain = self._samples
            pieces = list(disperse([self._source], self._from_rate))
            self._samples = resample(np.concatenate(pieces), self._from_rate, self._rate)
            self.dispersed = self._miss(gain, target_lufs, ceiling_db) < 0.8 * loss
            if not self.dispersed:
                self._samples = plain

    def gain_for(self, target_lufs: float, ceiling_db: float) -> tuple[float, bool]:
        """The gain in dB that leaves the limited programme at the target, and whether one does."""
        if not math.isfinite(self._lufs):
            return 0.0, False
        gain = target_lufs - self._lufs
        most = gain + _MOST_MAKE_UP_DB
        slope, miss = 1.0, self._miss(gain, target_lufs, ceiling_db)
        for _ in range(8):  # The secant method.
            if abs(miss) < 0.05 or not math.isfinite(miss):
                break
            if gain >= most and miss > 0:
                return most, False
            step = min(miss / slope, most - gain)
            gain += step
            before, miss = miss, self._miss(gain, target_lufs, ceiling_db)
            slope = min(max((before - miss) / step, 0.1), 1.0)
        return gain, True

    def _miss(self, gain_db: float, target_lufs: float, ceiling_db: float) -> float:
        limited = limit_clip(self._samples * _factor(gain_db), self._rate, ceiling_db)
        return target_lufs - (loudness(limited, self._rate) - self._bias)


def _spread_pieces(blocks: Iterable[Floats], size: int) -> tuple[Floats, int]:
    """Every nth piece, joined, and n, which is 1 for a short stream and grows with a longer one."""
    kept: list[Floats] = []
    stride = 1
    for index, piece in enumerate(regroup(blocks, size)):
        if index % stride == 0:
            kept.append(piece.copy())
            if len(kept) > _EXCERPT_PIECES:
                kept, stride = kept[::2], stride * 2
    return join(kept), stride


def _factor(decibels: float) -> np.float32:
    return np.float32(10 ** (decibels / 20))
