import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from declaim.training.datasets.known_text import corrected

TEXT = """Chapter One

Author of the Danger Trail, Philip Steele. Not at this particular case, Tom,
apologized Whittemore. For the twentieth time — that evening — the two men shook hands.
Lord, but I'm glad to see you again, Phil."""


@pytest.mark.parametrize(
    ("heard", "wanted"),
    [
        (
            "not at this particular case Tom. Apologize with more. For the 20th time that evening,",
            "Not at this particular case, Tom, apologized Whittemore. "
            "For the twentieth time — that evening —",
        ),
        ("Arthur of the danger trail, Philip steal", "Author of the Danger Trail, Philip Steele."),
        (
            "The two men shook, sorry, let me drink some water, hands. Lord, but I'm glad",
            "the two men shook sorry, let me drink some water, hands. Lord, but I'm glad",
        ),
        (
            "Author of the danger trail. I'm glad to see you again, Phil. Bye now.",
            "Author of the Danger Trail, I'm glad to see you again, Phil. Bye now.",
        ),
        ("Welcome to the show, everyone.", "Welcome to the show, everyone."),
    ],
)
def test_the_text_corrects_a_transcript_only_where_the_speaker_follows_it(heard, wanted):
    assert list(corrected([heard], TEXT)) == [wanted]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("ab.", max_size=4).map("w{}".format)), st.integers(0, 4), st.integers(0, 9))
def test_a_passage_that_is_heard_rightly_keeps_its_letters(words, start, length):
    heard = " ".join(words[start : start + length])
    for text in (" ".join(words), ""):
        assert next(corrected([heard], text)).replace(".", "") == heard.replace(".", "")
