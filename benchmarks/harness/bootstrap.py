"""How sure a difference between two systems is."""

from collections.abc import Sequence

import numpy as np

_RESAMPLES = 10_000


def paired_difference(
    ours: Sequence[float], theirs: Sequence[float], weights: Sequence[float]
) -> tuple[float, float, float]:
    """The difference of two pooled rates, and its 95% interval from resampling the clips.

    A rate is the sum of values over the sum of weights: errors over words, or scores over ones.
    """
    differences, sizes = np.subtract(ours, theirs), np.asarray(weights)
    picks = np.random.default_rng(0).integers(len(sizes), size=(_RESAMPLES, len(sizes)))
    low, high = np.percentile(differences[picks].sum(1) / sizes[picks].sum(1), [2.5, 97.5])
    return float(differences.sum() / sizes.sum()), float(low), float(high)
