"""Bounds a convolutional vocoder's memory, by giving it a long mel in overlapping pieces."""

from collections.abc import Callable

import numpy as np

from declaim.core.speech import Floats


def in_pieces(
    vocode: Callable[[slice], Floats], frames: int, hop: int, piece: int, margin: int
) -> Floats:
    """Join what `vocode` makes of slices of frames. The margins are context, and are dropped."""
    samples = np.empty(frames * hop, np.float32)
    for start in range(0, frames, piece):
        stop = frames if frames - start <= piece + margin else start + piece
        first = max(0, start - margin)
        made = vocode(slice(first, min(frames, stop + margin)))
        samples[start * hop : stop * hop] = made[(start - first) * hop : (stop - first) * hop]
        if stop == frames:
            break
    return samples
