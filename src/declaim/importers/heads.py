"""Finds which of an imported Transformer's heads follow the text."""

import numpy as np
import torch

from declaim.engine.attention.audit import diagonal_score
from declaim.engine.attention.decoding import step_budget
from declaim.languages.en.samples import PASSAGE
from declaim.models.transformer.model import Transformer
from declaim.text import spoken_words
from declaim.text.alphabet import Alphabet
from declaim.voices.sizes import WINDOW_AHEAD, WINDOW_BEHIND

_LEAST_WITHIN_WINDOW = 0.9
"""A head that looks elsewhere more often than this allows would be harmed by the guard's window."""


def find_heads(model: Transformer, alphabet: Alphabet) -> None:
    """Have it speak, and note each head's diagonal score and whether it keeps to the best one."""
    torch.manual_seed(0)
    seconds, runs = model.sizes.frames_per_step * model.spec.frame_seconds, []
    for sentence in PASSAGE[:2]:
        ids = torch.tensor(alphabet.ids(alphabet.tokens(spoken_words(sentence))))
        runs.append(model.run_free(ids[None], step_budget(len(ids), seconds)).heads[0].numpy())
    scores = np.mean([list(map(diagonal_score, heads)) for heads in runs], axis=0)
    within = []
    for heads in runs:
        path = np.maximum.accumulate(heads[scores.argmax()].argmax(axis=1))
        offsets = np.arange(heads.shape[2]) - np.append(0, path[:-1])[:, None]
        window = (offsets >= -WINDOW_BEHIND) & (offsets <= WINDOW_AHEAD)
        within.append((heads * window).sum(axis=2).mean(axis=1))
    follows = (np.mean(within, axis=0) >= _LEAST_WITHIN_WINDOW) | (scores == scores.max())
    model.diagonality.copy_(torch.tensor(scores))
    model.follows.copy_(torch.tensor(follows))
