import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.errors import UsageError
from declaim.narration.selection import parse_chapters


def test_chapter_lists():
    assert parse_chapters("2") == [(2, 2)]
    assert parse_chapters(" 1, 3 - 5,7–8,9-") == [(1, 1), (3, 5), (7, 8), (9, None)]


@pytest.mark.parametrize("text", ["", "0", "5-3", "one", "1,,2", "-2", "1.5", "9" * 5000])
def test_lists_that_make_no_sense(text):
    with pytest.raises(UsageError, match="count from 1"):
        parse_chapters(text)


@given(st.text("0123456789,- ²x", max_size=12))
def test_any_list_is_ordered_ranges_or_refused(text):
    try:
        ranges = parse_chapters(text)
    except UsageError:
        return
    assert all(1 <= first <= (last or first) for first, last in ranges)
