"""Marks, quotations, sentence ends, cuts and breaths."""

import pytest

from declaim.core.script import Mark
from declaim.errors import UsageError
from declaim.text import read_text

RAMBLE = (
    "we walked along the river in the morning and nobody spoke because the wind was loud "
    "and when the rain began we stood under the bridge with the other people from the village "
)


def shown(text, **options):
    return " | ".join(
        " ".join(
            "“" * word.opens_quote + word.word + word.mark + "”" * word.closes_quote
            for word in phrase.words
        )
        for phrase in read_text(text, **options)
    )


def phone_count(phrase):
    return sum(len(word.phones) for word in phrase.words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A title", "a title."),
        ("One (two) three; four: five", "one, two, three; four; five."),
        ("It ends (so)", "it ends, so."),
        ("Wait—no -- yes - so", "wait- no- yes- so."),
        ("Well... I see. . . . Then go…", "well… | i see… | then go…"),
        ('"Who?" he asked. "Me?" Holmes said.', "“who¿” he asked. | “me?” holmes said."),
        ('"Who?" Nobody answered.', "“who¿” | nobody answered."),
        ('"Go!" But Ann said nothing.', "“go!” | but ann said nothing."),
        ('"Stop!" Nobody moved.', "“stop!” | nobody moved."),
        ('"Because—" "Don\'t."', "“because-” | “don't.”"),
        ("“He said, ‘Go,’ and left.”", "“he said, “go,” and left.”"),
        ("'Yes,' she said. The boys' hats fell.", "“yes,” she said. | the boys hats fell."),
        ("'Tis true, get 'em", "tis true, get em."),
        ("Ah! yes. it is. so", "ah! yes. | it is. | so."),
        ("Dr. Lee of the U.S. Army came.", "doctor lee of the u s army came."),
        ("It is in the U.S. They left.", "it is in the u s. | they left."),
        ("J. R. Hartley met John F. Kay.", "j r hartley met john f kay."),
        ("We use plan B. Ann agrees.", "we use plan b. | ann agrees."),
        ("So said I. Holmes rose.", "so said i. | holmes rose."),
        ("Go at 3 p.m. Ann waits.", "go at three p m. | ann waits."),
        ("Go at 3 p.m. Monday.", "go at three p m monday."),
        ("Pens, etc. Ann has them.", "pens, et cetera. | ann has them."),
        ("Buy:\n1. Milk\n2. Eggs\n- Tea", "buy; | one, milk. | two, eggs. | tea."),
        ("He was aged\n12. Then he left.", "he was aged twelve. | then he left."),
        ("So good 🎉 We won", "so good. | we won."),
    ],
)
def test_marks_and_sentences(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ("Where is it?", Mark.WH_QUESTION),
        ("And to whom, then, did you write?", Mark.WH_QUESTION),
        ("If it rains, what then?", Mark.WH_QUESTION),
        ('Why did he say "stop"?', Mark.WH_QUESTION),
        ("What's the time, Ann?", Mark.WH_QUESTION),
        ("Do you know where it is?", Mark.QUESTION),
        ("When you left, was it raining?", Mark.QUESTION),
        ("You saw him?!", Mark.QUESTION),
    ],
)
def test_kinds_of_question(text, mark):
    (phrase,) = read_text(text)
    assert phrase.words[-1].mark is mark


def test_phrases_keep_the_writers_spelling_and_punctuation():
    phrases = read_text("“It costs\n$5.” (Really?) — No, 6 p.m. Fine")
    texts = [phrase.text for phrase in phrases]
    assert texts == ["“It costs $5.”", "(Really?) —", "No, 6 p.m.", "Fine"]


def test_a_long_sentence_is_cut_at_its_strongest_clause_boundary():
    text = "The rain fell all day, and all night; the river rose, and the town slept."
    first, second = read_text(text, max_phones=40)
    assert first.text.endswith("night;")
    assert (first.resumes, second.resumes) == (False, True)


@pytest.mark.parametrize("copies", [3, 40])
def test_an_unpunctuated_sentence_is_cut_evenly_before_joining_words(copies):
    phrases = list(read_text(RAMBLE * copies))
    assert [word.word for phrase in phrases for word in phrase.words] == RAMBLE.split() * copies
    assert all(60 < phone_count(phrase) <= 200 for phrase in phrases)
    assert all(phrase.words[-1].mark is Mark.BREATH for phrase in phrases[:-1])
    assert all(phrase.resumes for phrase in phrases[1:])
    assert {phrase.words[0].word for phrase in phrases[1:]} <= {"and", "because"}


def test_a_long_stretch_gets_a_breath():
    assert "was loud/ and when" in shown(RAMBLE)


def test_long_runs_of_digits_are_grouped():
    assert shown("31415926") == "three one four one/ five nine two six."


@pytest.mark.parametrize("text", ["abcdefghij" * 20, "x" * 500, "7" * 900, "a1/" * 300])
@pytest.mark.parametrize("limit", [3, 200])
def test_no_run_outgrows_a_phrase(text, limit):
    assert all(0 < phone_count(phrase) <= limit for phrase in read_text(text, max_phones=limit))


@pytest.mark.parametrize("piece", ["abcdefghij", "AB'", "é", "ab\xad"])
def test_an_endless_word_is_a_problem_and_its_neighbours_are_read(piece):
    word = piece * 20_000 + "a"
    (phrase,) = read_text(f"Say {word} now.")
    assert [each.word for each in phrase.words] == ["say", "now"]
    assert [(each.text, each.reason) for each in phrase.problems] == [
        (word, "a word of over 1,000 letters")
    ]


def test_a_limit_of_no_phones_is_refused():
    with pytest.raises(UsageError, match="max_phones"):
        read_text("Hello", max_phones=0)


@pytest.mark.parametrize("edit", ['"An open quote.', "'Tis 1984?", RAMBLE.title() * 4 + "end."])
def test_an_edit_changes_no_other_phrase(edit):
    before, after = "She lives on Mill St.", 'The boys\' hats cost $5. "Why?" I asked.'
    phrases = shown(f"{before} It was so. {edit} {after}").split(" | ")
    assert phrases[0] == shown(before)
    assert phrases[-2:] == shown(after).split(" | ")


def test_a_run_of_one_word_is_said_one_at_a_time():
    phrases = list(read_text("He typed the the the the end."))
    assert [phrase.text for phrase in phrases] == ["He typed the", "the", "the", "the end."]
    assert phrases[1].words[0].phones == ("DH", "IY1")
    assert len(list(read_text("It was very very very good. No, no, no, no, no."))) == 2


def test_a_speech_tag_after_a_dialogue_dash_carries_on_the_sentence():
    phrases = read_text("—Why not? —asked Ana. —Who knows? —Nobody.")
    assert [phrase.text for phrase in phrases] == [
        "—Why not? —asked Ana.",
        "—Who knows?",
        "—Nobody.",
    ]
