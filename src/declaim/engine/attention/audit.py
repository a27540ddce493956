"""Reads an alignment for signs that some word was not spoken exactly once."""

from typing import Literal, NamedTuple

import numpy as np

from declaim.core.speech import Floats, Ints
from declaim.text.tokens import NO_WORD, Tokens

LONGEST_PAUSE_SECONDS = 1.0
_LONGEST_SOUND_SECONDS = 0.7
_SHORTEST_TOKEN_SECONDS = 0.02
"""Speech takes three or four times as long."""
_REPEAT_TOKENS = 4
_REPEAT_SECONDS = 0.06
_LEAST_FOCUS = 0.3

Kind = Literal["skip", "repeat", "stall", "early stop", "no stop"]
_WORDING = {
    "skip": 'attention skipped "{}"',
    "repeat": 'attention went back to "{}"',
    "stall": 'attention stalled at "{}"',
    "early stop": 'the voice stopped before "{}"',
    "no stop": 'the voice ran on at "{}" and did not stop',
}


class Fault(NamedTuple):
    kind: Kind
    word: int

    def describe(self, word: str) -> str:
        return _WORDING[self.kind].format(word)


def final_token(tokens: Tokens) -> int:
    """Attention that has come this far is at the end of the text. A last letter may be silent."""
    last_word = np.flatnonzero(np.array(tokens.word_indices) == max(tokens.word_indices))
    return int(last_word[-2:][0])


def audit(alignment: Floats, tokens: Tokens, step_seconds: float, stopped: bool) -> list[Fault]:
    """The faults in (steps, tokens) of attention. `stopped` is false if decoding was cut off."""
    owners = np.array(tokens.word_indices)
    nearest_word = np.maximum(np.maximum.accumulate(owners), 0)
    path = alignment.argmax(axis=1)
    furthest = np.maximum.accumulate(path)
    reached = int(furthest[-1])

    faults = [Fault("skip", word) for word in _skipped(alignment, owners, step_seconds, reached)]
    behind = path[furthest - path >= _REPEAT_TOKENS]
    if len(behind) * step_seconds >= _REPEAT_SECONDS:
        faults.append(Fault("repeat", int(nearest_word[behind[0]])))
    dwelling = np.bincount(path, minlength=len(owners)) * step_seconds
    limits = np.where(owners == NO_WORD, LONGEST_PAUSE_SECONDS, _LONGEST_SOUND_SECONDS)
    stalled = np.flatnonzero(dwelling >= limits)
    faults += [Fault("stall", int(nearest_word[token])) for token in stalled[:1]]
    if not stopped:
        faults.append(Fault("no stop", int(nearest_word[reached])))
    elif reached < final_token(tokens):
        faults.append(Fault("early stop", int(owners[reached:].clip(min=nearest_word[reached])[1])))
    return faults


def diagonal_score(alignment: Floats) -> float:
    """The share of (steps, tokens) of attention that lies on its best path that never goes back.

    It is 1 for sharp attention that moves only forward, and near 0 for attention that is lost.
    A head that stares at one place would pass that, so it is scaled by the text that it covers.
    """
    best = np.zeros(alignment.shape[1])
    for weights in alignment:
        best = np.maximum.accumulate(best) + weights
    visited = np.unique(alignment.argmax(axis=1))
    covered = np.minimum(np.diff(visited, prepend=-1), _REPEAT_TOKENS).sum() / alignment.shape[1]
    return float(best.max() / len(alignment) * covered)


def _skipped(alignment: Floats, owners: Ints, step_seconds: float, reached: int) -> list[int]:
    """The words, up to token `reached`, that got too little attention or none that was focused."""
    focus = alignment.max(axis=1)
    seconds = alignment.sum(axis=0) * step_seconds * (focus.mean() >= _LEAST_FOCUS)
    skipped = []
    for word in range(owners[: reached + 1].max() + 1):
        own = np.flatnonzero(owners == word)
        # A short word may be spoken while attention is on the gaps beside it.
        around = [
            at for at in (own[0] - 1, own[-1] + 1) if 0 <= at < len(owners) and owners[at] < 0
        ]
        is_passed = own[-1] <= reached + 1
        if is_passed and seconds[[*own, *around]].sum() < _SHORTEST_TOKEN_SECONDS * len(own):
            skipped.append(word)
    return skipped
