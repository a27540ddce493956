"""Where in a voice's own tokens the aligner finds each frame of an example to be."""

import numpy as np

from declaim.core.speech import Floats
from declaim.text.alphabet import Alphabet
from declaim.text.tokens import NO_WORD, Tokens
from declaim.training.examples import Example
from declaim.training.spellings import Spellings

_GLIDE_FRAMES = 2


def token_path(
    example: Example, alphabet: Alphabet, spellings: Spellings | None
) -> tuple[Tokens, Floats]:
    """The tokens, and each frame's place among them, (frames,), gliding from one to the next."""
    tokens = alphabet.tokens(example.words, example.resumes)
    places = np.arange(len(example.durations), dtype=np.float64)
    if alphabet.reads != "phonemes":
        places = _places(example, tokens, spellings)
    timed = example.durations > 0
    ends, lengths = np.cumsum(example.durations)[timed], example.durations[timed]
    glide = np.minimum(lengths / 2, _GLIDE_FRAMES)
    holds = np.stack([ends - lengths + glide, ends - glide], axis=1).ravel()
    path = np.interp(np.arange(example.frames) + 0.5, holds, np.repeat(places[timed], 2))
    return tokens, path.astype(np.float32)


def _places(example: Example, tokens: Tokens, spellings: Spellings | None) -> np.ndarray:
    """For each of the aligner's tokens, the place of its letter or phone, or of the next mark."""
    owners, theirs = np.array(tokens.word_indices), np.array(example.tokens.word_indices)
    places = np.zeros(len(theirs))
    for index, word in enumerate(example.words):
        own, phones = np.flatnonzero(owners == index), np.flatnonzero(theirs == index)
        within = spellings.letter_of_each_phone(word) if spellings else range(len(phones))
        places[phones] = own[0] + np.array(within)
        places[phones[-1] + 1 :][theirs[phones[-1] + 1 :] == NO_WORD] = own[-1] + 1
    places[-1] = len(owners) - 1
    return places
