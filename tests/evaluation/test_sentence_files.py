import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.errors import DeclaimError, UsageError
from declaim.evaluation.sentences import NumberedLine, parse_lines, read_sentences

FIRST, SECOND = "The café was shut.", "We went home."


@pytest.mark.parametrize(
    "data",
    [
        f"{FIRST}\n{SECOND}".encode(),
        f"{FIRST}\r\n\r\n {SECOND}\t\r\n\x1a".encode("utf-8-sig"),
        f"{FIRST}\r{SECOND}\r".encode("cp1252"),
        f"{FIRST}\n{SECOND}\n".encode("utf-16"),
        f"# List 1\n-----\n1. {FIRST}\n2.\t{SECOND}\n".encode(),
        f"a1|raw|{FIRST}\na2|{SECOND}|\n".encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    (tmp_path / "s.txt").write_bytes(data)
    assert [sentence.text for sentence in read_sentences(tmp_path / "s.txt")] == [FIRST, SECOND]


def test_a_lone_number_or_bar_is_text(tmp_path):
    lines = ["1945. It was over.", "Type a | b.", "#1 is taken."]
    (tmp_path / "s.txt").write_text("\n".join(lines))
    assert [sentence.text for sentence in read_sentences(tmp_path / "s.txt")] == lines


def test_lines_are_counted_as_an_editor_does(tmp_path):
    (tmp_path / "s.txt").write_text("One.\n\nThree.\nFour.\n")
    assert read_sentences(tmp_path / "s.txt", parse_lines("2-3")) == [NumberedLine(3, "Three.")]
    assert read_sentences(tmp_path / "s.txt", parse_lines("4-")) == [NumberedLine(4, "Four.")]


@pytest.mark.parametrize(
    ("data", "lines", "message"),
    [
        (None, None, "cannot read"),
        (b"\n \n", None, "has no sentences"),
        (b"One.\n", range(5, 9), "last is on line 1"),
        (b"word " * 3000, None, "line 1 .* is longer than"),
    ],
    ids=["missing", "blank", "past the end", "one huge line"],
)
def test_refusals_name_the_cause(tmp_path, data, lines, message):
    if data is not None:
        (tmp_path / "s.txt").write_bytes(data)
    with pytest.raises(DeclaimError, match=message):
        read_sentences(tmp_path / "s.txt", lines)


@pytest.mark.parametrize("text", ["", "0-3", "5-2", "a-b", "1-2-3"])
def test_bad_ranges(text):
    with pytest.raises(UsageError):
        parse_lines(text)


@given(st.text("0123456789-: x"))
def test_a_range_is_refused_or_has_lines(text):
    with contextlib.suppress(UsageError):
        assert parse_lines(text)[0] >= 1
