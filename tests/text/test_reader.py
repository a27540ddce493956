"""Hints, pauses, remarks, and what holds for any text."""

import json
import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from declaim.core.arpabet import PHONES
from declaim.core.script import Chapter, Hint, Mark, Paragraph, Reading, Script
from declaim.text import pauses, read_script, read_text
from declaim.text.lexicon import Lexicon


def script_of(*chapters):
    """Each chapter is a list of (text, Paragraph's other fields)."""
    text, built = "", []
    for chapter in chapters:
        paragraphs = []
        for content, fields in chapter:
            paragraphs.append(Paragraph((len(text), len(text) + len(content)), **fields))
            text += content + "\n\n"
        built.append(Chapter("", tuple(paragraphs)))
    return Script(text, tuple(built))


def hinted(text, target, reading, lexicon=None, **fields):
    start = text.index(target)
    hint = Hint((start, start + len(target)), reading, **fields)
    return list(read_script(script_of([(text, {"hints": (hint,)})]), lexicon))


def spoken(phrases):
    return " ".join(word.word for phrase in phrases for word in phrase.words)


@pytest.mark.parametrize(
    ("text", "target", "reading", "value", "expected"),
    [
        ("The W3C met", "W3C", Reading.ALIAS, "Web group 2", "the web group two met"),
        ("It is Al's", "Al", Reading.ALIAS, "aluminum", "it is aluminum's"),
        ("Say cat9 now", "cat9", Reading.CHARACTERS, "", "say c a t nine now"),
        ("In 1984 then", "1984", Reading.DIGITS, "", "in one nine eight four then"),
        ("In 1100", "1100", Reading.CARDINAL, "", "in one thousand one hundred"),
        ("The 3 man", "3", Reading.ORDINAL, "", "the third man"),
        ("Louis XIV", "XIV", Reading.CARDINAL, "", "louis fourteen"),
        ("Some words here", "words", Reading.ORDINAL, "", "some words here"),
        ("Some words here", "words", Reading.PHONES, "no phones", "some words here"),
        ("One[music]two", "[music]", Reading.SILENT, "", "one two"),
        ("un*real", "*", Reading.SILENT, "", "unreal"),
    ],
)
def test_hints(text, target, reading, value, expected):
    assert spoken(hinted(text, target, reading, value=value)) == expected


def test_hinted_phones_are_used_and_the_neighbours_still_see_the_word():
    (phrase,) = hinted("Henry VIII ate.", "Henry", Reading.PHONES, value="ɑ n ɹ ˈi")
    assert phrase.words[0].phones == ("AA0", "N", "R", "IY1")
    assert spoken([phrase]) == "henry the eighth ate"


def test_the_writers_hints_win_over_the_lexicon():
    lexicon = Lexicon()
    lexicon.add("SQL", "sequel")
    assert spoken(hinted("SQL or SQL", "SQL", Reading.CHARACTERS, lexicon)) == "s q l or sequel"


def test_a_lexicon_entry_for_a_title_does_not_end_the_sentence():
    lexicon = Lexicon()
    lexicon.add("Dr", "doc")
    assert [spoken([phrase]) for phrase in read_text("Dr. Lee came.", lexicon)] == ["doc lee came"]


@pytest.mark.parametrize(
    ("text", "mark", "resumes"),
    [("Wait [pause] for it.", Mark.BREATH, True), ("Wait. [pause] For it.", Mark.STOP, False)],
)
def test_a_pause_hint_ends_the_phrase(text, mark, resumes):
    first, second = hinted(text, "[pause]", Reading.PAUSE, seconds=2.0)
    assert (first.pause_after, first.words[-1].mark, second.resumes) == (2.0, mark, resumes)
    assert "pause" not in first.text + second.text


def test_a_pause_hint_may_cover_no_text():
    hint = Hint((4, 4), Reading.PAUSE, seconds=1.0)
    first, second = read_script(script_of([("One two", {"hints": (hint,)})]))
    assert (first.text, first.pause_after, second.text) == ("One", 1.0, "two")


def test_pauses_follow_the_layout():
    script = script_of(
        [
            ("Title", {"heading": True}),
            ("One. Two.", {}),
            ("Three.", {}),
            ("Hi.", {"speaker": "A"}),
        ],
        [("Four.", {"speed": 1.5, "pause_after": 3.0}), ("Five.", {})],
    )
    phrases = list(read_script(script))
    assert [phrase.pause_after for phrase in phrases[:-1]] == [
        *(pauses.HEADING, pauses.SENTENCE, pauses.PARAGRAPH),
        *(pauses.CHANGE_OF_SPEAKER, pauses.CHAPTER, 3.0),
    ]
    assert (phrases[4].speaker, phrases[5].speed, phrases[5].chapter) == ("A", 1.5, 1)


def test_a_cut_rests_less_than_a_clause_and_that_less_than_a_sentence():
    phrases = list(read_text("we sat by the fire and we sang, and then we slept.", max_phones=13))
    assert [phrase.pause_after for phrase in phrases] == sorted(
        {pauses.FORCED_SPLIT, pauses.CLAUSE, pauses.SENTENCE}
    )


def test_a_clip_and_a_lone_pause_are_wordless_and_the_pause_stands_alone():
    script = script_of(
        [
            ("[clip intro]", {"clip": "intro"}),
            ("One.", {}),
            ("", {"pause_after": 2.0}),
            ("Two.", {}),
        ]
    )
    clip, one, pause, _ = read_script(script)
    assert (clip.clip, clip.words, pause.words) == ("intro", (), ())
    assert one.pause_after + pause.pause_after == 2.0


def test_a_row_of_stars_is_a_scene_break():
    one, stars, _ = read_text("One.\n\n* * *\n\nTwo.")
    assert [remark.text for remark in stars.omitted] == ["* * *"]
    assert one.pause_after + stars.pause_after == pytest.approx(pauses.SCENE)


def test_other_scripts_are_problems_and_emoji_are_omitted():
    text = "First.\r\nShe wrote спасибо друг, then 👍🏽 left."
    _, phrase = read_text(text)
    (problem,) = phrase.problems
    assert (text[slice(*problem.span)], problem.place) == ("спасибо друг", "line 2")
    assert [remark.text for remark in phrase.omitted] == ["👍🏽"]
    assert spoken([phrase]) == "she wrote then left"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_blank_lines_part_paragraphs(line_end):
    text = line_end.join(["A title", " ", "One", "line"])
    assert [phrase.text for phrase in read_text(text)] == ["A title", "One line"]


def check_promises(text, max_phones=200):
    phrases = list(read_text(text, max_phones=max_phones))
    words = [word for phrase in phrases for word in phrase.words]
    for phrase in phrases:
        assert sum(len(word.phones) for word in phrase.words) <= max_phones
        assert phrase.text == " ".join(text[slice(*phrase.span)].split())
        assert all(phrase.span[0] <= w.span[0] < w.span[1] <= phrase.span[1] for w in phrase.words)
        assert not phrase.words or phrase.words[-1].mark is not Mark.NONE
    for word in words:
        assert re.fullmatch("[a-z']*[a-z][a-z']*", word.word)
        assert word.phones and set(word.phones) <= set(PHONES)
    assert all(a.span[0] <= b.span[0] and a.span[1] <= b.span[1] for a, b in pairwise(words))
    remarks = [remark for phrase in phrases for remark in (*phrase.omitted, *phrase.problems)]
    covered = {offset for each in (*words, *remarks) for offset in range(*each.span)}
    assert [c for offset, c in enumerate(text) if c.isalnum() and offset not in covered] == []


FRAGMENTS = [
    *"0 1 5 12 03 30 555 1984 0142 000 ½ ² Ⅳ $ € % °".split(),
    *": / - – . , ' \" ’ “ ( ) [ ] # @ & + ^ ~ _ \\".split(),
    *"a A I V x m s k kg in St Dr No May Mon pm US www com http:// th e\u0301 ﬁ 東 🎉 \xad".split(),
    *(" ", " ", " ", " ", "\n", "\n\n", "-\n", ". "),
]


@settings(max_examples=100)
@given(st.text(st.characters(), max_size=40))
def test_any_unicode_gives_words_or_remarks(text):
    check_promises(text)


@settings(max_examples=200)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join), st.sampled_from([8, 200]))
def test_any_jumble_of_written_forms_gives_words(text, max_phones):
    check_promises(text, max_phones)


def test_shared_stress_cases(shared):
    for line in (shared / "cases/stress.jsonl").read_text(encoding="utf-8").split("\n"):
        if line:
            check_promises(json.loads(line)["text"])


def test_a_terminals_colour_codes_are_omitted():
    phrases = list(read_text("It is \x1b[1;32mgreen\x1b[0m today."))
    assert [word.word for p in phrases for word in p.words] == ["it", "is", "green", "today"]
    assert [remark.text for p in phrases for remark in p.omitted] == ["\x1b[1;32m", "\x1b[0m"]
