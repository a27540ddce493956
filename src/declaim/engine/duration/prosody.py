"""The plan of a phrase: each token's duration, pitch and loudness, and every edit of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from declaim.audio.mel import MelSpec
from declaim.core.speech import Floats, Ints
from declaim.engine.acoustic import Request
from declaim.engine.duration.expression import express
from declaim.text.timing import is_phone, takes_time, whole_frames
from declaim.text.tokens import Tokens

_LONGEST_TOKEN_SECONDS = 1.0
_LARGEST_RISE = 3.0
"""The semitones that the post-net draws into the mel. The vocoder's excitation does the rest: a
higher mel is unlike any in training, and a lower one creaks."""
_FASTEST_MEL = 1.25
_GLIDE_FRAMES = 2
_RETAKE_TEMPO, _RETAKE_PITCH = 0.12, 0.45
"""How far a retake strays, as the RMS of log durations and of standardised pitch."""
_RETAKE_PERIODS = np.array([12, 21, 37, 65])
"""In tokens: from about two words to a clause."""


class Prosody(NamedTuple):
    """A decoder that is given less time than it ever had in training slurs.

    So above speed 1 it decodes at its own pace. A little faster, its frames are squeezed. Much
    faster, the post-net and the vocoder would blur them, so their samples are shortened instead.
    """

    decoded: Ints
    """(tokens,): the frames that the decoder makes."""
    vocoded: Ints
    """(tokens,): the frames of the mel."""
    heard: Ints
    """(tokens,): the frames of the finished samples."""
    tone: Floats
    """(tokens, 2): standardised pitch and loudness."""


def plan_prosody(
    tokens: Tokens, frames: Floats, tone: Floats, request: Request, spec: MelSpec
) -> Prosody:
    """Edit the predicted frames, (tokens,), and tone, (tokens, 2), to be as the request asks."""
    phones, longest = is_phone(tokens), _LONGEST_TOKEN_SECONDS / spec.frame_seconds
    frames, tone = express(tokens, request.words, frames, tone)
    if request.take:
        frames = frames * np.exp(_RETAKE_TEMPO * _drift(len(frames), request.rng))
        tone = tone + np.float32(_RETAKE_PITCH) * np.outer(
            _drift(len(tone), request.rng), np.array([1, 0], np.float32)
        )
    wanted = np.fmin(frames, longest) * takes_time(tokens) / min(request.speed, 1)
    decoded = whole_frames(wanted, at_least=phones.astype(np.int64))
    heard = hurried(decoded, phones, request.speed) if request.speed > 1 else decoded
    return Prosody(decoded, heard if request.speed <= _FASTEST_MEL else decoded, heard, tone)


def pitch_shifts(request: Request, spans: Ints, frames: int) -> tuple[Floats, Floats]:
    """The semitones, (frames,), that the post-net adds, and those that the vocoder does."""
    marked = by_frame([word.pitch for word in request.words], spans, frames)
    wanted = np.clip(request.pitch + marked, -12, 12)
    drawn = np.clip(wanted, 0, _LARGEST_RISE)
    return drawn, wanted - drawn


def by_frame(values: Sequence[float], spans: Ints, frames: int) -> Floats:
    """A value for each word, whose frames are `spans`, as (frames,). It glides between words."""
    margins = np.minimum(np.diff(spans) / 3, _GLIDE_FRAMES) * [1, -1]
    curve = np.interp(np.arange(frames) + 0.5, (spans + margins).ravel(), np.repeat(values, 2))
    return np.asarray(curve, np.float32)


def _drift(tokens: int, rng: np.random.Generator) -> Floats:
    """(tokens,): a smooth random curve. Its RMS is always 1, so that no retake is a near copy."""
    turns = np.arange(tokens)[:, None] / _RETAKE_PERIODS + rng.random(len(_RETAKE_PERIODS))
    curve = np.sin(2 * np.pi * turns).sum(axis=1)
    return np.asarray(curve / np.sqrt(np.mean(curve**2)), np.float32)


def hurried(durations: Ints, phones: NDArray[np.bool_], speed: float) -> Ints:
    """(tokens,) frames at `speed`. Pauses and long sounds give way most, as in human speech."""
    shares = durations ** max(1 / speed, 0.5) * np.where(phones, 1, max(speed**-3, 0.2))
    wanted = shares * (durations.sum() / speed / shares.sum())
    return whole_frames(wanted.astype(np.float32), at_least=phones.astype(np.int64))


def squeeze(frames: Floats, durations: Ints, shorter: Ints) -> Floats:
    """Resample (frames, channels) token by token, from `durations` to `shorter`."""
    old, new = (np.concatenate([[0], np.cumsum(counts)]) for counts in (durations, shorter))
    places = np.clip(np.interp(np.arange(new[-1]) + 0.5, new, old) - 0.5, 0, old[-1] - 1)
    before, after = frames[np.floor(places).astype(int)], frames[np.ceil(places).astype(int)]
    return np.asarray(before + (after - before) * (places % 1)[:, None], np.float32)
