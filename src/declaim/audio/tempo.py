"""Shortens speech without changing its pitch, by WSOLA (Verhelst and Roelands, 1993)."""

import numpy as np

from declaim.audio.stft import hann
from declaim.core.speech import Floats, Ints

_HOP_SECONDS = 0.008
"""Short enough that a consonant is not stepped over."""
_REACH_SECONDS = 0.006
"""How far a grain may move either way to stay in phase: half the period of a low voice."""


def retime(samples: Floats, sample_rate: int, old: Ints, new: Ints) -> Floats:
    """Move the moments `old` to `new`. Both count samples, and end with the whole length."""
    hop, reach = round(_HOP_SECONDS * sample_rate), round(_REACH_SECONDS * sample_rate)
    starts = np.interp(np.arange(0, new[-1] + hop, hop), new, old).astype(int)
    padded, window = np.pad(samples, (hop + reach, 3 * hop + reach)), hann(2 * hop)
    energy = np.concatenate([[0], np.cumsum(np.square(padded), dtype=np.float64)])
    norms = np.sqrt(energy[2 * hop :] - energy[: -2 * hop] + 1e-6)
    result, chosen = np.zeros((len(starts) + 1) * hop, np.float32), reach - hop
    for index, start in enumerate(starts.tolist()):
        sequel = padded[chosen + hop : chosen + 3 * hop]
        likeness = np.correlate(padded[start : start + 2 * (hop + reach)], sequel)
        chosen = start + int(np.argmax(likeness / norms[start : start + len(likeness)]))
        result[index * hop : (index + 2) * hop] += window * padded[chosen : chosen + 2 * hop]
    return result[hop : hop + new[-1]]
