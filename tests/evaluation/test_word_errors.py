from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.evaluation.errors import WordErrors, word_errors
from declaim.evaluation.faults import find_faults

WORDS = st.lists(st.sampled_from(["red", "green", "blue"]), max_size=8)


def test_each_kind_of_edit_is_counted():
    errors = word_errors("The cat sat on the mat all day.", "the bat sat the mat all day long")
    assert errors == WordErrors(words=8, substitutions=1, deletions=1, insertions=1)
    assert (errors.errors, errors.rate) == (3, 3 / 8)


def test_pooling_weighs_by_words():
    assert (word_errors("one", "won") + word_errors("a b c", "a b c")).rate == 1 / 4


def test_empty_sides():
    assert word_errors("two words", "") == WordErrors(2, deletions=2)
    assert word_errors("", "noise") == WordErrors(0, insertions=1)


@given(WORDS, WORDS)
def test_errors_are_the_edit_distance(written, heard):
    @cache
    def distance(i, j):
        if not i or not j:
            return i + j
        swap = distance(i - 1, j - 1) + (written[i - 1] != heard[j - 1])
        return min(swap, distance(i - 1, j) + 1, distance(i, j - 1) + 1)

    errors = word_errors(" ".join(written), " ".join(heard))
    assert errors.errors == distance(len(written), len(heard))
    assert errors.insertions - errors.deletions == len(heard) - len(written)


TEXT = "we walked down to the river and waited for the boat"


@pytest.mark.parametrize(
    ("written", "heard", "kinds"),
    [
        (TEXT, TEXT, []),
        (TEXT, "we walk town to the rivver and weighted forthe bo at", []),
        (TEXT, "we walked down to the and waited for the boat", ["skip"]),
        (TEXT, "we walked dow for the boat", ["skip"]),
        (TEXT, "we walked down to the river", ["skip"]),
        (TEXT, "we walked down to the river the river and waited for the boat", ["repeat"]),
        (TEXT, TEXT + " for the boat for the boat", ["repeat"]),
        (TEXT, TEXT + " ah", ["run-on"]),
        (TEXT, TEXT + "s mumbling away", ["run-on"]),
        ("the " * 20, "the " * 19, ["skip"]),
        ("the " * 20, "the " * 21, ["repeat"]),
        ("the " * 20, "de " * 20, []),
        ("the " * 20, "de " + "the " * 17, ["skip"]),
        ("zero " * 6, "zero zerozero zero zero zero", []),
        ("see h t t p", "see aitch tea tea pea", []),
        ("see h t t p", "see http", []),
        ("b", "", ["skip"]),
        ("", "", []),
    ],
)
def test_faults_are_told_from_mishearings(written, heard, kinds):
    assert [fault.kind for fault in find_faults(written, heard)] == kinds


def test_a_run_of_one_word_is_counted_in_words_however_they_are_spelled():
    run = " ".join(["the"] * 10)
    assert not find_faults(run, " ".join(["t"] * 10))
    assert [fault.kind for fault in find_faults(run, " ".join(["t"] * 8))] == ["skip"]
