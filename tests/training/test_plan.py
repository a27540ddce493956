import pytest

pytest.importorskip("torch")

from declaim.training.loop import Budget
from declaim.training.plan import Plan, adapts
from declaim.voices import find_voice


@pytest.mark.parametrize(
    ("language", "minutes", "expected"),
    [("en-US", 5, True), ("de", 5, True), ("nl", 5, False), ("en-US", 90, False)],
)
def test_only_a_little_speech_in_a_known_language_is_adapted_to(
    tmp_path, language, minutes, expected
):
    start = find_voice("hazel")
    plan = Plan(tmp_path, tmp_path / "voice", tmp_path, Budget(), language=language)
    assert adapts(plan, start.card, start, 60 * minutes) is expected
