import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from declaim.core.script import Chapter, Paragraph, Passage, Script
from declaim.errors import UsageError
from declaim.project import Book, Chapters, Edit, Project
from declaim.project.editing import Rewording, apply_edits
from declaim.project.sentences import Sentences
from declaim.text import read_script

RED, BLUE = "He opened the red door.", "He opened the blue door."


def phrases(book):
    return [each for each in read_script(book.script, book.lexicon) if each.words]


def retaken(book):
    return [each.span[0] for each in phrases(book) if each.take]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"It rained. ^{RED} We left.", f"We left. It rained.\n\nNew words. ^{RED}"),
        (f"It rained. ^{RED} We left.", "It rained. ^He opened the\nRED door! We left."),
        (f"It rained. ^{RED} We left.", "It rained. ^He opened the old red door. We left."),
        (f"^{RED} We left.", "^He opens the red door. We left."),
        (f"It rained. ^{RED} We left.", f"{RED} Then tea. It rained. ^{RED} We left."),
        ("Tea? Yes. Milk? ^Yes. Good.", "Cake? Yes. Milk? ^Yes. Fine. Tea? Yes."),
        ("Go. Yes. Go. ^Yes. Go. Yes. Go.", "Well. Go. Yes. Go. ^Yes. Go. Yes. Go."),
        # Those that no longer fit.
        (f"It rained. ^{RED} {BLUE} We left.", f"It rained. {BLUE} We left."),
        (f"It rained. ^{RED} We left.", "It rained. The cat was asleep. We left."),
        (f"Again. ^{RED} Again. {BLUE} Again.", f"Again. {BLUE} Again."),
        ("Tea? ^Yes. Milk? Yes. Good.", "Tea? Milk? Yes. Good."),
        ("Tea? ^Yes. Milk? Yes. Good.", "Tea? Yes. Good."),
        ("Go. Yes. Go. ^Yes. Go. Yes. Go.", "Go. Yes. Go. Yes. Go."),
        ("It rained. ^No. We left.", "It rained. He said no. We left."),
    ],
)
def test_an_edit_follows_its_sentence_or_is_reported(open_book, before, after):
    book = open_book(before.replace("^", "")).edited(before.index("^"), take=1)
    assert retaken(book) == [before.index("^")]
    book = open_book(after.replace("^", ""), edits=book.project.edits)
    assert retaken(book) == [after.index("^")] if "^" in after else not retaken(book)
    assert [each.kind for each in book.script.problems] == ["edit"] * ("^" not in after)


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["Yes.", "No.", RED, BLUE]), min_size=1, max_size=7), st.data())
def test_an_edit_is_found_again_and_never_outlives_its_sentence(tmp_path_factory, lines, data):
    home, at = tmp_path_factory.mktemp("home"), data.draw(st.integers(0, len(lines) - 1))
    offset = sum(len(line) + 1 for line in lines[:at])
    (home / "a.txt").write_text(" ".join([*lines, "The end."]))
    book = Book(Project(("a.txt",)), home / "a.toml").edited(offset, take=1)
    assert retaken(book) == [offset]
    (home / "a.txt").write_text(" ".join([*lines[:at], *lines[at + 1 :], "The end."]))
    assert not retaken(Book(book.project, home / "a.toml"))


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (Edit("Yes.", take=1), "occurs 2 times"),
        (Edit("Yes.", take=1, occurrence=3), "no longer clear"),
        (Edit(BLUE, take=1), f"nearest is “{RED}”"),
        (Edit(RED, emphasis=("window",)), "no “window”"),
        (Edit("So so.", emphasis=("so",)), "more than once"),
        (Edit(BLUE, say="He shut it.", previous="Yes.", next="Yes."), "would undo"),
    ],
)
def test_a_misfit_says_why(open_book, edit, reason):
    (problem,) = open_book(f"Yes. {RED} Yes. So so.", edits=(edit,)).script.problems
    assert reason in problem.reason


@pytest.mark.parametrize(
    "say",
    ["Then he opened the red door.", "He opened the red door again", "Oh, no!", "Red door.", ""],
)
def test_other_words_leave_the_neighbours_alone(open_book, say):
    text = "It *rained*. He _opened_ the red door. We *left*.\n\nHe opened it."
    book = open_book(text, "a.md")
    book = book.edited(book.script.text.index("He"), say=say, take=1)
    words = [word for phrase in phrases(book) for word in phrase.words]
    assert " ".join(word.word for word in words).split() == (
        f"it rained {say.lower()} we left he opened it".translate(dict.fromkeys(b".,!")).split()
    )
    assert {"rained", "left"} <= {word.word for word in words if word.emphasis}
    span, edit = book.sentence_at(book.script.text.index("left"))
    assert book.script.text[slice(*span)] == edit.sentence == "We left."
    if say:
        assert book.sentence_at(book.script.text.index(say))[1].say == say
        assert {each.take for each in phrases(book) if each.text.startswith(say)} == {1}


def test_a_pause_replaces_the_source_s_and_changes_no_words(open_book):
    book = open_book('He met Dr. No. "Who?" she asked. [pause 3s] Wait... Nobody knew!\n\nThe end.')
    for phrase in phrases(book):
        end = book.sentence_at(phrase.span[0])[0][1]
        paused = phrases(book.edited(phrase.span[0], pause=1.25))
        assert [(x.words, x.resumes) for x in paused] == [
            (x.words, x.resumes) for x in phrases(book)
        ]
        assert [x.span[1] for x in paused if x.pause_after == 1.25] == [end]


@pytest.mark.parametrize(("name", "speakers"), [("Bo", ["Bo", None]), ("Narrator", [None])])
def test_a_speaker_takes_only_the_quotation(name, speakers):
    text = '"Come in," she said.'
    paragraph = Paragraph((0, len(text)), passages=(Passage((0, 10), speaker="Ann"),))
    script = Script(text, (Chapter("", (paragraph,)),))
    edits = {Sentences(script, None).at(0): Edit(speaker=name)}
    edited = apply_edits(script, edits, Rewording(text, edits))
    assert [phrase.speaker for phrase in read_script(edited)] == speakers


def test_edits_of_one_sentence_merge_and_can_be_taken_back(open_book):
    book = open_book(RED, edits=(Edit(RED, take=1), Edit(RED, pause=2)))
    assert [(each.take, each.pause_after) for each in phrases(book)] == [(1, 2)]
    assert book.edited(0, take=None, pause=None).project.edits == ()
    with pytest.raises(UsageError):
        book.edited(0, emphasis=("window",))


def test_a_repeated_title_needs_its_count(open_book):
    text = "# Notes\n\nOne.\n\n# Story\n\nTwo.\n\n# Notes\n\nThree."
    book = open_book(text, "a.md", chapters=Chapters(skip=("notes (2)", "Notes", "Gone")))
    assert [bool(each.paragraphs) for each in book.script.chapters] == [True, True, False]
    assert [each.text for each in book.script.problems] == ["Notes", "Gone"]


def test_stress_is_toggled_on_one_of_a_repeated_word(open_book):
    book = open_book("No, no, I said no to him. Then I left.")
    second, said = (4, 6), (10, 14)
    stressed = book.toggled_stress(second).toggled_stress(said)
    [(edit, span)] = stressed.placed_edits()
    assert (edit.emphasis, span) == (("No *no* I", "said"), (0, 25))
    assert [stressed.is_stressed(word) for word in ((0, 2), second, said)] == [False, True, True]
    assert stressed.toggled_stress(second).toggled_stress(said).project == book.project
