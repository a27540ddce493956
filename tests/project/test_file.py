import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from declaim.cli import narrate
from declaim.errors import DocumentError
from declaim.project import Book, Chapters, Edit, Pauses, Project, file, load_project, save_project
from declaim.text import read_script

STORED = Path(__file__).with_name("format-1") / "book.toml"
START = 'format = 1\nsources = ["a.txt"]\n'

texts = st.text(max_size=12) | st.sampled_from(["", "a.b", '"\\e\x1b', "é\r\n", "pause", "edits"])
tables = st.dictionaries(texts, texts, max_size=3)
seconds, counts = st.none() | st.floats(0, 60), st.none() | st.integers(1, 99)
lists, maybe = st.lists(texts, max_size=4).map(tuple), st.none() | texts
values = {
    str: texts,
    bool: st.booleans(),
    int: st.integers(1, 10**9),
    float: st.floats(-40, 40),
    tuple[str, ...]: lists.filter(bool),
}
edits = st.builds(Edit, texts, maybe, maybe, lists, seconds, counts, maybe, maybe, counts, counts)
projects = st.builds(
    Project,
    lists.filter(bool),
    maybe,
    texts,
    texts,
    st.fixed_dictionaries({}, optional={k: values[v] for k, v in file.OPTION_TYPES.items()}),
    tables,
    tables,
    tables,
    st.builds(Chapters, lists, tables),
    st.builds(Pauses, seconds, seconds, seconds, seconds),
    st.lists(edits, max_size=3).map(tuple),
)


@settings(max_examples=60)
@given(projects, projects, st.booleans())
def test_saving_and_loading_is_the_identity(first, second, over_stored):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "book.toml")
        if over_stored:
            path.write_bytes(STORED.read_bytes())
        for project in (first, second):
            save_project(project, path)
            assert load_project(path) == project


def test_format_1_opens_whole():
    book = Book(load_project(STORED), STORED)
    phrases = [each for each in read_script(book.script, book.lexicon) if each.words]
    assert not book.script.problems
    assert [(each.text, each.pause_after) for each in phrases] == [
        ("The Harbour, read by a machine.", 3),
        ("The Harbour", 1.5),
        ("The ships came in at dusk.", 2.5),
        ("I never said she took the toll.", 0.4),
        ("It rained.", 1),
        ("Yes.", 0.4),
        ("The lamp was out.", 0.4),
        ("Yes.", 0.4),
        ("Hermione slept.", 3),
        ("Chapter 2.", 0.4),
        ("The Hill", 1.5),
        ("We climbed until noon.", 0.4),
        ("The kettle was still warm.", 3),
        ("The end.", 0.4),
    ]
    assert [each.title for each in book.script.chapters if each.paragraphs] == [
        "Opening credits",
        "Dusk",
        "Chapter 2. The Hill",
        "Closing credits",
    ]
    assert (phrases[3].take, [x.word for x in phrases[3].words if x.emphasis]) == (2, ["she"])
    assert [each.speaker for each in phrases[5:9]] == [None, None, "Ann", None]
    assert phrases[8].words[0].phones == ("HH", "ER0", "M", "AY1", "N")
    assert book.options.delivery.speed == 1.1


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("mac-roman", "\r")],
)
def test_any_editor_may_save_it(home, encoding, newline):
    path = home / "book.toml"
    path.write_text(START + 'opening = """Café\ncrème"""\n', encoding, newline=newline)
    assert load_project(path) == Project(("a.txt",), opening="Café\ncrème")


def test_it_may_be_copied_from_a_page(home):
    path = home / "book.toml"
    path.write_text(f'```toml\n{START}\xa0opening\xa0=\xa0"A\xa0tale"\n```\n', "utf-8")
    assert load_project(path) == Project(("a.txt",), opening="A\xa0tale")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a Declaim project"),
        ("format = '1'", "format must be a whole number"),
        ("format = 2", "newer Declaim"),
        ("format = 1", "no sources"),
        pytest.param(f"format = 1\nsources = {['a.txt'] * 1001}", "over 1000", id="sources"),
        (START + "[options]\nsped = 1", "options.sped; did you mean speed"),
        (START + "speed = 1", r"move it under \[options\]"),
        (START + "[options]\noutput = 'a.mp3'", "move it above"),
        (START + "[options]\nspeed = 'fast'", "options.speed must be a number, not 'fast'"),
        (START + "[options]\nspeed = nan", "out of range"),
        (START + "[options]\nscheduler = 'somewhere'", "never holds"),
        (START + "[[edits]]\nsentence = 'A.'\ntake = true", r"edits\[1\].take must be a whole"),
        (START + "[[edits]]\nsentence = 'A.'\npause = 1e9", "0 to 60 seconds"),
        (START + "cast = 'clara'", "cast must be a table"),
        (START + "opening = “Hello”", "line 3.*straight quotation marks"),
        pytest.param(START + "opening = " + "[" * 5000, "book.toml", id="nesting"),
    ],
)
def test_mistakes_are_named(home, text, message):
    (home / "book.toml").write_text(text, "utf-8")
    with pytest.raises(DocumentError, match=message):
        load_project(home / "book.toml")


def test_saving_keeps_comments_and_replaces_only_a_project(home):
    path = home / "book.toml"
    path.write_text(START + "# Slowly.\n[[edits]]\nsentence = 'A.' # Mine.\ntake = 1\n")
    project = load_project(path)
    save_project(replace(project, output="a.mp3", edits=(*project.edits, Edit("B."))), path)
    assert "# Slowly." in path.read_text("utf-8") and "# Mine." in path.read_text("utf-8")
    path.write_text("[tool.ruff]\n")
    with pytest.raises(DocumentError):
        save_project(project, path)
    assert path.read_text("utf-8") == "[tool.ruff]\n"


def test_every_option_of_narrate_has_its_place():
    parser = argparse.ArgumentParser()
    narrate.add_arguments(parser)
    others = "files output format chapters cast clips save_project allow_folder".split()
    assert set(vars(parser.parse_args(["-"]))) == {*file.OPTION_TYPES, *file.RUN_OPTIONS, *others}
