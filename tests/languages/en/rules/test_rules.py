"""Written to spoken English."""

import json
import re
from pathlib import Path

import pytest

from benchmarks.reading import CASE_FILES
from declaim.text import read_text

LINES = Path(__file__).with_name("readings.txt").read_text(encoding="utf-8").splitlines()
READINGS = [line.split(" => ") for line in LINES if not line.startswith("#")]


def words_of(text):
    return [word for phrase in read_text(text) for word in phrase.words]


def spoken(text):
    return " ".join(word.word for word in words_of(text))


@pytest.mark.parametrize(("text", "expected"), READINGS)
def test_reading(text, expected):
    assert re.fullmatch(expected, spoken(text)), spoken(text)


@pytest.mark.parametrize(("name", "passes"), CASE_FILES.items())
def test_shared_cases(shared, name, passes):
    cases = map(json.loads, (shared / "cases" / name).read_bytes().splitlines())
    assert [case["text"] for case in cases if not passes(case)] == []


@pytest.mark.parametrize(
    ("text", "sounds"),
    [
        ("W-what?", ["W AH0", "W AH1 T"]),
        ("th-th-that", ["DH AH0", "DH AH0", "DH AE1 T"]),
        ("a T-test", ["AH0", "T IY1", "T EH1 S T"]),
    ],
)
def test_a_stammer_has_the_first_sound_of_its_word(text, sounds):
    assert [" ".join(word.phones) for word in words_of(text)] == sounds


def test_an_ellipsis_within_a_sentence_is_a_pause():
    first, second = read_text("I suppose... it might work.")
    assert first.pause_after >= 0.3 and second.resumes


@pytest.mark.parametrize(
    ("text", "count"),
    [("I saw Panic! at the Disco play.", 1), ("It is he, by Jove! what luck.", 2)],
)
def test_an_exclamation_mark_in_a_name_ends_no_sentence(text, count):
    assert len(list(read_text(text))) == count


@pytest.mark.parametrize(
    "text", ["A", "A.", "Plan A works", "A and B", "an A in math", "the U.S.A. team", "a) eggs"]
)
def test_the_letter_a_is_not_the_article(text):
    assert [word.phones for word in words_of(text) if word.word == "a"] == [("EY1",)]


@pytest.mark.parametrize("text", ["A dog ran", "Once Upon A Time", "WHAT A DAY", "It is a 5"])
def test_the_article_is_not_the_letter_a(text):
    assert [word.phones for word in words_of(text) if word.word == "a"] == [("AH0",)]


def test_a_prefix_before_a_hyphen_keeps_its_sound():
    assert words_of("re-enter")[0].phones == ("R", "IY1")


def test_words_of_one_written_item_share_its_span():
    assert [word.span for word in words_of("Pay $5 now")] == [(0, 3), (4, 6), (4, 6), (7, 10)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("to re-\nconsider a well-\nworn map", "to reconsider a well worn map"),
        ("an under-\r\n  standing Anglo-\nSaxon", "an understanding anglo saxon"),
        ("in\xadter\xad\nna\xadtional oﬃce", "international office"),
        ("cafe\u0301 zero\u200bwidth", "cafe zerowidth"),
        ("one\x00 two\x07three", "one two three"),
        ("Dr.\r\nWatson has $4.5\r\nmillion", "doctor watson has four point five million dollars"),
        ("Fish &amp; chips", "fish and chips"),
        ("nooooooo, goooood, SOOO", "no good so"),
        ("𝐁𝐨𝐥𝐝 ٣", "bold three"),
    ],
)
def test_text_as_it_is_found(text, expected):
    assert spoken(text) == expected
