import re
import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from declaim.core.script import Reading
from declaim.documents import load_document, parse_plain_text
from declaim.errors import DocumentError

FIRST = (
    "The ferry left before dawn with the gulls still asleep on the wall. Nobody spoke until Dr."
    " Lane came up from below and asked for tea, which was not to be had."
)
SECOND = "By noon the island was in sight, low and gray, and the wind had gone round to the north."
PROSE = f"{FIRST} {SECOND} {FIRST} {SECOND}"


@pytest.fixture
def parse(view):
    return lambda text: view(parse_plain_text(text))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\n\n{SECOND}",
        f"{FIRST}\n{SECOND}\n",
        f"\n\n{FIRST}  \n \t\n\n{SECOND}\n\n",
        f"{textwrap.fill(FIRST, 46)}\n\n{textwrap.fill(SECOND, 46)}",
        "\n".join(textwrap.fill(text, 56, initial_indent="   ") for text in (FIRST, SECOND)),
    ],
)
def test_layouts_give_the_same_paragraphs(load, text, line_end):
    text = text.replace("\n", line_end)
    loaded = load(text)
    assert loaded.texts == [FIRST, SECOND]
    assert loaded.script.text == text


@pytest.mark.parametrize(
    "text",
    [
        "We waited for Dr.\nLane to write that the sum of $4.5\nmillion was found on\nMay 3.",
        "He had read as far as\nChapter 3 when the lamp\nwent out, and he was\n12. It was late.",
        "We met at the house of\nSarah Lane",
        "One page.\fThe next\vone goes\u2028on\x85here.",
    ],
)
def test_a_line_break_does_not_split_a_sentence(parse, text):
    assert parse(text).texts == [" ".join(text.split())]


def test_list_items_are_paragraphs_and_not_chapters(parse):
    loaded = parse("To do:\n1. Lock up\n2. Feed the cat\n   a) wet food\n• Keys\n- Passport")
    expected = ["To do:", "1. Lock up", "2. Feed the cat", "a) wet food", "Keys", "Passport"]
    assert loaded.texts == expected
    assert len(loaded.titles) == 1


def test_a_row_of_stars_is_a_pause(parse):
    loaded = parse("He left.\n\n* * *\n\nShe stayed.")
    assert loaded.texts == ["He left.", "She stayed."]
    assert loaded.paragraphs[0].pause_after == 1.5


@pytest.mark.parametrize("gap", ["\n\n", "\n"])
@pytest.mark.parametrize(
    "titles",
    [
        ["Chapter 1", "Chapter 2", "Chapter 3"],
        ["CHAPTER I. The ferry", "CHAPTER II. The island"],
        ["Prologue", "Chapter One: Dawn", "Chapter Twenty-Two: Noon", "Epilogue"],
        ["1. The Ferry", "2. The Island"],
        ["I", "II", "III"],
        ["THE FERRY", "THE ISLAND"],
        ["The Early Ferry", "A Low Island"],
        ["STORY I. THE FERRY", "II. THE ISLAND", "III. THE WIND"],
    ],
)
def test_chapter_headings(parse, titles, gap):
    loaded = parse(gap.join(f"{title}{gap}{PROSE}" for title in titles))
    assert loaded.titles == titles
    assert [paragraph.heading for paragraph in loaded.paragraphs] == [True, False] * len(titles)


def test_underlined_and_hashed_headings(parse):
    assert parse("Dawn\n====\n\nWe left.\n\nNoon\n====\nWe came.").titles == ["Dawn", "Noon"]
    assert parse("# Dawn\nWe left.\n# Noon\nWe came.").titles == ["Dawn", "Noon"]


def test_titles_parts_and_sections_are_not_chapters(parse):
    loaded = parse(
        "THE CROSSING\n\nby A. Lane\n\n"
        "PART ONE\n\nCHAPTER I.\nThe Ferry\n\nI.\n\nWe left.\n\nII.\n\n"
        "We sailed.\n\nPART TWO\n\nCHAPTER II.\n\nThe Island\n\nChapter 3 tells the rest of it."
    )
    assert loaded.titles == ["CHAPTER I. The Ferry", "CHAPTER II. The Island"]
    assert loaded.texts[0] == "THE CROSSING"
    assert loaded.at(loaded.script.chapters[1].paragraphs[0].span) == "PART TWO"


def test_a_parts_name_may_end_in_a_full_stop(parse):
    loaded = parse(f"Part One.\n\nThe low tide.\n\nI\n\n{FIRST}\n\nII\n\n{SECOND}")
    assert loaded.titles == ["I", "II"]


def test_a_chapter_of_one_short_line_is_kept(parse):
    assert parse("Chapter 1\n\nWe left\n\nChapter 2\n\nWe came").titles == [
        "Chapter 1",
        "Chapter 2",
    ]


def test_a_long_opening_is_a_chapter(load):
    loaded = load(f"{PROSE}\n\n{PROSE}\n\n{PROSE}\n\nChapter 1\n\nGo.\n\nChapter 2\n\nStop.")
    assert loaded.titles == ["book", "Chapter 1", "Chapter 2"]


@pytest.mark.parametrize(
    "contents",
    [
        "Contents\n\nChapter 1: Dawn\nChapter 2: Noon\nChapter 3: Dusk",
        "Chapter 1: Dawn\n\nChapter 2: Noon\n\nChapter 3: Dusk",
        "CONTENTS\n  I. Dawn ....... 1\n II. Noon ....... 9\nIII. Dusk ....... 20",
        "Table of Contents\n\nDawn\nNoon\nDusk",
    ],
)
def test_contents_are_left_out(parse, contents):
    titles = ["Chapter 1: Dawn", "Chapter 2: Noon", "Chapter 3: Dusk"]
    loaded = parse(contents + "".join(f"\n\n{title}\n\n{SECOND}" for title in titles))
    assert loaded.titles == titles
    assert loaded.texts[0] == titles[0]
    assert loaded.omitted == [("table of contents", " ".join(contents.split()))]


def test_a_repeated_list_is_not_a_table_of_contents(parse):
    assert not parse("1. Eggs\n2. Milk\n3. Tea\n\nOnce more.\n\n1. Eggs\n2. Milk\n3. Tea").omitted


GUTENBERG = """The Project Gutenberg eBook of The Crossing

Title: The Crossing
Author: A. Lane

*** START OF THE PROJECT GUTENBERG EBOOK THE
CROSSING ***

Produced by volunteers

We left. [Illustration: A boat] We came.

*** END OF THE PROJECT GUTENBERG EBOOK THE CROSSING ***

Terms of use.
"""


def test_gutenberg_boilerplate_is_listed_and_not_read(parse):
    loaded = parse(GUTENBERG)
    assert loaded.texts == ["We left.", "We came."]
    assert (loaded.script.title, loaded.script.author) == ("The Crossing", "A. Lane")
    reasons = [reason for reason, _ in loaded.omitted]
    assert reasons == ["Project Gutenberg header", "picture", "Project Gutenberg licence"]


def test_every_book_of_a_joined_file_is_kept(parse):
    assert parse(f"My note.\n\n{GUTENBERG * 3}").texts == [
        "My note.",
        *["We left.", "We came."] * 3,
    ]


def test_text_that_follows_a_licence_is_kept(parse):
    afterword = "These are my own thoughts on the book. " * 30
    assert parse(f"{GUTENBERG}\n{afterword}").texts[-1] == afterword.strip()


def test_sherlock_holmes(shared, view):
    plain, accented = (
        view(load_document(shared / "data" / "texts" / f"sherlock-holmes{suffix}.txt"))
        for suffix in ("", "-latin1")
    )
    assert len(plain.titles) == 12
    assert "SCANDAL IN BOHEMIA" in plain.titles[0]
    assert "COPPER BEECHES" in plain.titles[-1]
    assert accented.titles == plain.titles
    assert accented.texts != plain.texts
    bare = [
        unicodedata.normalize("NFD", x).encode("ascii", "ignore").decode() for x in accented.texts
    ]
    assert bare == plain.texts
    assert not any("Gutenberg" in text or speaker for speaker, text in plain.turns)


PIECES = st.sampled_from(
    [
        *[
            "\n",
            "\n\n",
            "\r\n",
            " ",
            "Chapter 1",
            "Chapter 2",
            "I.",
            "II.",
            "Contents",
            "===",
            "- ",
        ],
        *[
            "1. Tea",
            "2. Jam",
            "3. Ham",
            "[pause 1s]",
            "[clip a]",
            "[laughs]",
            "We go.",
            "# A",
            "**",
        ],
        *["*** START OF THE PROJECT GUTENBERG EBOOK A ***", "End of Project Gutenberg", "\n@: "],
        *[
            "\nAnn (Host): Hi?",
            "\nDo: ",
            "(0:00–1:00)",
            "[1]",
            "(Lane et al., 2020)",
            "🎵",
            "[Music]",
        ],
        *[
            "\n\nReferences\n\n",
            "\n\nIndex\n\n",
            "tea, 4",
            "[1] A. Lane, 2020.",
            "(sighs)",
            " ... 3",
        ],
    ]
)


@settings(max_examples=400)
@given(st.lists(PIECES | st.text(max_size=4), max_size=30), st.sampled_from(["", "labels", "all"]))
def test_every_character_is_spoken_listed_or_markup(pieces, keep):
    text = "".join(pieces).replace("@", "HOST")
    try:
        script = parse_plain_text(text, keep=keep)
    except DocumentError:
        return
    paragraphs = [item for chapter in script.chapters for item in chapter.paragraphs]
    edges = [edge for paragraph in paragraphs for edge in paragraph.span]
    assert edges == sorted(edges)
    for paragraph in paragraphs:
        inner = [edge for hint in paragraph.hints for edge in hint.span]
        assert [paragraph.span[0], *inner, paragraph.span[1]] == sorted([*inner, *paragraph.span])
    spoken = {at for paragraph in paragraphs for at in range(*paragraph.span)}
    markup = (x for each in paragraphs for x in each.hints if x.reading is not Reading.ALIAS)
    spoken -= {at for hint in markup for at in range(*hint.span)}
    listed = [at for remark in script.omitted for at in range(*remark.span)]
    assert spoken.isdisjoint(listed)
    assert all(remark.kind and remark.place for remark in script.omitted)
    assert not (keep == "all" and listed)
    accounted = spoken.union(listed)
    rest = "".join(letter for at, letter in enumerate(text) if at not in accounted)
    assert re.fullmatch(r"(?:\[pause 1s\]|[-\s*_=~#•·—–+:§])*", rest)


def test_an_emails_quotation_marks_are_not_spoken(hear):
    mail = "Lee wrote:\n> Are we moving\n> next month?\n>\n>> We may\n>> not.\n\nYes."
    assert hear(mail, "a.txt") == ("lee wrote are we moving next month we may not yes", 0)


@pytest.mark.parametrize(
    "text",
    [
        "Ages\n> 40 years\n> 60 years",
        "It costs\n> $5 here and\n> $9 there",
        "It holds if x\n> y, and no more",
        "> Lee said that it is\n> so, and it weighs\n>40 kg",
        "> Lee said that\n> five > four",
    ],
)
def test_a_sign_of_comparison_is_no_quotation_mark(hear, text):
    assert "greater than" in hear(text, "a.txt")[0].replace("more than", "greater than")
