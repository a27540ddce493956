import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from declaim.core.script import Mark, Word
from declaim.text.timing import frame_layout, takes_time, whole_frames
from declaim.text.tokens import tokenize

WORDS = [
    Word("no", ("n", "ˈoʊ"), (1, 3), Mark.COMMA, opens_quote=True, closes_quote=True),
    Word("he", ("h", "ˈi"), (6, 8), Mark.BREATH),
]


def test_the_layout_that_trained_voices_depend_on():
    tokens = tokenize(WORDS, resumes=True)
    assert "|".join(tokens.symbols) == "~|“|N|OW1|,|”| |HH|IY1|/|$"
    assert takes_time(tokens).astype(int).tolist() == [1, 0, 1, 1, 1, 0, 0, 1, 1, 0, 1]


def test_frames_belong_to_their_tokens_and_the_last_is_repeated():
    assert frame_layout(np.array([1, 0, 3, 0]), 6).owners.tolist() == [0, 2, 2, 2, 2, 2]


@given(st.lists(st.tuples(st.floats(0, 50, allow_subnormal=False), st.integers(0, 1)), min_size=1))
def test_rounding_keeps_minimums_and_the_total(pairs):
    wanted, at_least = map(np.array, zip(*pairs, strict=True))
    frames = whole_frames(wanted, at_least)
    assert (frames >= at_least).all()
    assert wanted.sum() - 0.51 <= frames.sum() <= np.maximum(wanted, at_least).sum() + 0.51
