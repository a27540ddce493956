"""Turns a phrase's raw samples and alignment into a Take, and checks that it is whole."""

import numpy as np

from declaim.audio.mel import MelSpec
from declaim.core.script import Phrase
from declaim.core.speech import Floats, Take
from declaim.engine.acoustic import Decoded

EMPTY_TAKE = Take(np.zeros(0, np.float32), np.zeros((0, 2), np.float32))

_FADE_SECONDS = 0.008
_AUDIBLE_PEAK = 1e-3


def finish_take(phrase: Phrase, decoded: Decoded, samples: Floats, spec: MelSpec) -> Take:
    """`samples` is (frames * hop,), and is changed in place."""
    if not np.isfinite(samples).all():
        samples[:] = 0
    fade = np.linspace(0, 1, min(round(_FADE_SECONDS * spec.sample_rate), len(samples) // 2))
    samples[: len(fade)] *= fade
    samples[len(samples) - len(fade) :] *= fade[::-1]
    spans = decoded.word_frames * spec.hop
    faults = decoded.faults or tuple(
        f'"{word.word}" was given no audible sound'
        for word, (start, end) in zip(phrase.words, spans.tolist(), strict=True)
        if np.abs(samples[start:end]).max() < _AUDIBLE_PEAK
    )
    return Take(samples, (spans / spec.sample_rate).astype(np.float32), faults, decoded.retried)
