import json
from functools import partial
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from declaim.text import read_script, read_text
from declaim.text.arriving import ArrivingText
from declaim.text.lexicon import Lexicon

PARTS = [
    "Dr. Watson paid $4.50 for No. 5.",
    "He lives on Main St. The rest live in St. Louis.",
    '"Is it?" Tom asked.',
    "Wait... what?",
    "Oh! it is 3 p.m. now, in the U.S. Army.",
    "J. K. Smith wrote to example.com.",
    "Привет.",
    "🎉",
    "Steps:\n1. Mix.\n2. Bake.",
    "A heading",
    'Poor Ann! "No room!" Nobody cried. "Well..." I said.',
]


def in_pieces(pieces):
    return [phrase for phrases in ArrivingText(read_script).read(pieces) for phrase in phrases]


def spoken(phrases):
    return [(word.word, word.span, word.phonemes) for phrase in phrases for word in phrase.words]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.sampled_from(PARTS), st.sampled_from([" ", "  ", "\n\n"])), max_size=6),
    st.sets(st.integers(0, 250), max_size=80),
)
def test_any_cuts_give_the_words_of_the_whole_text(parts, cuts):
    text = "".join(part + space for part, space in parts)
    phrases = in_pieces(text[start:end] for start, end in pairwise([0, *sorted(cuts), None]))
    assert spoken(phrases) == spoken(read_text(text))
    assert sum(len(phrase.problems) for phrase in phrases) == text.count("Привет")


def test_the_shared_cases_are_read_alike_a_character_at_a_time(shared):
    lines = (shared / "cases/reading.jsonl").read_text(encoding="utf-8").splitlines()
    text = " ".join(json.loads(line)["text"] for line in lines)
    assert spoken(in_pieces(text)) == spoken(read_text(text))


@pytest.mark.parametrize(
    ("text", "certain"),
    [
        ("It is noon.", ""),
        ("It is noon. ", "It is noon."),
        ("Will you be there? Y", "Will you be there?"),
        ("Poor Ann! ", ""),
        ("Poor Ann! I", "Poor Ann!"),
        ('"It is noon." H', '"It is noon."'),
        ('"Is it?" "Y', '"Is it?"'),
        ('"Is it?" But', ""),  # It may become "Butler asked."
        ('"Is it?" But ', '"Is it?"'),
        ('"I only--" He ', '"I only--"'),
        ("Go at 5 p.m. Mo", ""),
        ("Ask Dr. ", ""),
        ('"Is it?" Tom ', ""),
        ("A heading\n\n", "A heading"),
    ],
)
def test_a_sentence_is_given_as_soon_as_it_is_certain(text, certain):
    assert " ".join(phrase.text for phrase in ArrivingText(read_script).add(text)) == certain


def test_a_time_waits_for_its_zone():
    text = "Call at 5 p.m. New York time and ask. Then go."
    assert spoken(in_pieces(text)) == spoken(read_text(text))


def test_no_word_is_lost_if_a_sentence_that_was_given_goes_on():
    lexicon = Lexicon()
    lexicon.add("Fun. Live", "fun alive")
    runs = ArrivingText(partial(read_script, lexicon=lexicon)).read("We saw Fun. Live in Rome.")
    assert [phrase.text for run in runs for phrase in run] == ["We saw Fun.", "Live in Rome."]


def test_the_pause_of_a_paragraph_is_made_up_afterwards():
    phrases = in_pieces(["It is noon. ", "\n\nGo home."])
    assert [phrase.pause_after for phrase in phrases] == [0.5, 0.35, 0.5]


def test_an_endless_sentence_is_not_read_again_for_each_word():
    readings = []
    arriving = ArrivingText(lambda script: readings.append(script) or ())
    for _ in range(20_000):
        arriving.add("Dr. ")
    assert len(readings) < 400
