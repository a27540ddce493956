"""Where to cut long audio so that no word is cut."""

import numpy as np

from declaim.core.speech import Floats

_PAUSE_FRAMES = 15


def quiet_cuts(energy: Floats, longest: int) -> list[int]:
    """The quietest places in (frames,) that leave no piece of more than `longest` frames."""
    cuts = [0]
    while len(energy) - cuts[-1] > longest:
        # Neither side of a cut is left as a scrap.
        first, last = cuts[-1] + longest // 2, min(cuts[-1] + longest, len(energy) - longest // 4)
        pauses = np.convolve(energy[first:last], np.ones(_PAUSE_FRAMES), "valid")
        cuts.append(first + int(pauses.argmin()) + _PAUSE_FRAMES // 2)
    return cuts[1:]
