"""Turns a phrase's raw samples and alignment into a Take, and checks that it is whole."""

import numpy as np

from declaim.audio.mel import MelSpec
from declaim.script import Phrase
from declaim.speech import Floats, Ints, Take
from declaim.text.tokens import Tokens

EMPTY_TAKE = Take(np.zeros(0, np.float32), np.zeros((0, 2), np.float32))

_FADE_SECONDS = 0.008
_AUDIBLE_PEAK = 1e-3


def finish_take(
    phrase: Phrase, tokens: Tokens, durations: Ints, samples: Floats, spec: MelSpec
) -> Take:
    """`durations` is (tokens,) frames; `samples` is (frames * hop,), and is changed in place."""
    edges = np.concatenate([[0], np.cumsum(durations)]) * spec.hop
    owners = np.array(tokens.word_indices)
    phones = np.flatnonzero(owners >= 0)
    words = np.arange(len(phrase.words))
    starts = edges[phones[np.searchsorted(owners[phones], words)]]
    ends = edges[phones[np.searchsorted(owners[phones], words, "right") - 1] + 1]
    if not np.isfinite(samples).all():
        samples[:] = 0
    fade = np.linspace(0, 1, min(round(_FADE_SECONDS * spec.sample_rate), len(samples) // 2))
    samples[: len(fade)] *= fade
    samples[len(samples) - len(fade) :] *= fade[::-1]
    faults = tuple(
        f'"{word.word}" was given no audible sound'
        for word, start, end in zip(phrase.words, starts, ends, strict=True)
        if np.abs(samples[start:end]).max() < _AUDIBLE_PEAK
    )
    times = np.stack([starts, ends], axis=1) / spec.sample_rate
    return Take(samples, times.astype(np.float32), faults)
