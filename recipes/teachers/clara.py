"""Declaim's default voice: the cheapest teacher by far, and one that never slurs or skips."""

import numpy as np
from numpy.typing import NDArray

from declaim import load_voice


class ClaraTeacher:
    """Reads text on one thread."""

    sample_rate = 22050

    def __init__(self) -> None:
        self._voice = load_voice("clara", threads=1)

    def read(self, text: str) -> NDArray[np.float32]:
        return self._voice.say(text).samples
