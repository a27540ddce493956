"""Speech faster than the voice's own.

A decoder that is given less time than it ever had in training slurs. So it decodes at its own
pace, and its frames are then squeezed into the shorter durations.
"""

import numpy as np
from numpy.typing import NDArray

from declaim.core.speech import Floats, Ints
from declaim.text.timing import whole_frames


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
