import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import declaim
from declaim.cli import main
from declaim.errors import DeclaimError
from declaim.project import Book, Edit, Project, load_project, save_project
from declaim.project.file import FILE_OPTIONS, VOICE_OPTIONS

STORY = "Ann: The boats came in. It rained.\nBo: We left at noon.\nAnn: Good.\nBo: Yes.\n"


def run(*arguments):
    return main([str(each) for each in arguments])


def test_a_saved_project_makes_the_same_audio_from_anywhere(home, monkeypatch, tmp_path):
    monkeypatch.chdir(home)
    Path("a.txt").write_text(STORY)
    Path("names.txt").write_text("boats = ships\n")
    options = "--speed 1.2 --cast Bo=clara --lexicon names.txt --threads 1 --keep notes".split()
    assert run("narrate", "a.txt", "-o", "plain.wav", *options) == 0
    assert run("narrate", "a.txt", "-o", "a.wav", *options, "--save-project", "a.toml") == 0
    saved = {"speed": 1.2, "lexicon": "names.txt", "keep": ("notes",)}
    assert load_project(Path("a.toml")) == Project(
        ("a.txt",), "a.wav", options=saved, cast={"Bo": "clara"}
    )
    monkeypatch.chdir(tmp_path)
    moved = home.rename(tmp_path / "moved")
    assert run("narrate", moved / "a.toml") == 0
    assert (moved / "a.wav").read_bytes() == (moved / "plain.wav").read_bytes()
    assert run("narrate", moved / "a.toml", "--speed", "1") == 0
    assert (moved / "a.wav").stat().st_size > (moved / "plain.wav").stat().st_size


def test_one_edit_speaks_only_its_sentence_again(open_book):
    book = open_book(STORY, output="a.wav")
    assert book.narrate().phrases.spoken == 5
    at = book.script.text.index("The boats")
    changes = [{"take": 1}, {"take": 2}, {"say": "No boats came."}, {"speaker": "Bo"}]
    for change in (*changes, {"speaker": "Cy", "take": 3}):
        counts = book.edited(at, **change).narrate().phrases
        assert (counts.spoken, counts.cached) == (1, 4), change
    assert book.edited(at, pause=2).narrate().phrases.spoken == 0


def test_several_sources_make_one_book_and_saving_again_keeps_edits(home, monkeypatch, capsys):
    monkeypatch.chdir(home)
    Path("a.md").write_text("# One\n\nIt rained.\n\n# Two\n\nWe left.")
    Path("b.md").write_text("# Three\n\nWe slept.")
    command = "narrate a.md b.md -o a.wav --chapters 2- --save-project a.toml".split()
    assert run(*command) == 0
    edits = (Edit("We slept.", say="We woke."), Edit("It snowed.", take=1))
    save_project(replace(load_project(Path("a.toml")), edits=edits), Path("a.toml"))
    assert run(*command, "--report", "a.json") == 3
    report = json.loads(Path("a.json").read_text("utf-8"))
    assert [each["title"] for each in report["chapters"]] == ["Two", "Three"]
    assert [each["text"] for each in report["problems"]] == ["It snowed."]
    assert load_project(Path("a.toml")).edits[0].previous == "Three"
    capsys.readouterr()
    assert run("read", "a.toml") == 3
    printed = capsys.readouterr()
    assert "we woke" in printed.out and "rained" not in printed.out
    assert 'edits[2]: not applied: "It snowed."' in printed.err


def test_characters_and_their_settings_are_saved_and_span_the_sources(home, monkeypatch, capsys):
    monkeypatch.chdir(home)
    Path("a.txt").write_text('"Come in," said Mary Vale.\n\n"Sit down," said Mary. She smiled.')
    Path("b.txt").write_text('"It is late," said John.\n\n"I must go," said John.')
    cast = {"John": "miles,speed=0.9,pitch=-2"}
    sources, path = ["a.txt", "b.txt"], Path("a.toml")
    declaim.narrate(sources, "a.wav", characters=True, cast=cast, save_project=path)
    book = Book(load_project(path), path)
    assert [each.name for each in book.script.characters] == ["Mary Vale", "John"]
    report = book.edited(book.script.text.index("I must go"), speaker="mary").narrate()
    assert (report.phrases.spoken, list(report.cast)) == (1, ["Mary Vale", "John"])
    assert run("read", path, "--characters") == 0
    assert f"John={cast['John']}" in capsys.readouterr().out


def test_a_speaker_that_is_cast_again_is_saved_once_in_any_letter_case(home, monkeypatch):
    monkeypatch.chdir(home)
    Path("a.txt").write_text("Ann: Yes.\nBo: No.")
    for cast in ({"Bo": "miles"}, {"bo": "owen"}, {"Bo": "ivy"}):
        declaim.narrate("a.txt", "a.wav", cast=cast, save_project="a.toml")
    assert declaim.narrate("a.toml").cast["Bo"] == "ivy"


def test_the_stored_project_narrates(home):
    shutil.copytree(Path(__file__).with_name("format-1"), home, dirs_exist_ok=True)
    report = declaim.narrate(home / "book.toml", split_chapters=True)
    assert report.complete and report.cast == {"Ann": "miles"}
    assert [each.name for each in report.files] == [f"book-0{n}.wav" for n in (1, 3, 4, 5)]


@pytest.fixture
def outside(tmp_path, home, monkeypatch):
    folder = tmp_path / "home-too"
    folder.mkdir()
    for each in (folder, home):
        (each / "a.txt").write_text("It rained.")
    (home / "link").symlink_to(folder)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize("way", ["../home-too", "link", "~", "{}"])
@pytest.mark.parametrize(
    "key",
    ["sources", "output", "cast", "clips", *VOICE_OPTIONS, *FILE_OPTIONS],
)
def test_no_name_leads_outside_the_folder(home, outside, key, way):
    name = f"{way.format(outside)}/x.{'srt' if key == 'subtitles' else 'wav'}"
    fields = {"sources": (name,), "output": name, "cast": {"Ann": name}, "clips": {"a": name}}
    project = replace(
        Project(("a.txt",), "a.wav"),
        **{key: fields[key]} if key in fields else {"options": {key: name}},
    )
    with pytest.raises(DeclaimError, match="--allow-folder"):
        Book(project, home / "a.toml").narrate()
    assert [each.name for each in outside.iterdir()] == ["a.txt"]


def test_links_in_a_voice_folder_or_among_chapter_files_lead_nowhere(home, outside):
    (home / "mine").mkdir()
    (home / "mine" / "voice.json").symlink_to(outside / "a.txt")
    (home / "a-01.wav").symlink_to(outside / "new.wav")
    for options in ({"voice": "mine"}, {"split_chapters": True}):
        with pytest.raises(DeclaimError, match="--allow-folder"):
            Book(Project(("a.txt",), "a.wav", options=options), home / "a.toml").narrate()


@pytest.mark.parametrize("entry", ["link,speed=0.9", "a,b/../link", "a,speed=1/../link"])
def test_a_cast_entry_s_settings_hide_no_path(home, outside, entry):
    with pytest.raises(DeclaimError, match=r"--allow-folder|cannot cast with"):
        Book(Project(("a.txt",), cast={"Ann": entry}), home / "a.toml")


def test_an_allowed_folder_is_read_and_written(home, outside):
    declaim.narrate("a.txt", "a.wav", save_project=home / "a.toml")
    assert run("narrate", home / "a.toml") == 1
    (outside / "a.wav").unlink()
    assert run("narrate", home / "a.toml", "--allow-folder", outside) == 0
    assert (outside / "a.wav").exists()


@pytest.mark.parametrize(
    "name", ["a.txt", "a.toml", "song.wav", "package.json", "new.py", "linked.json"]
)
def test_only_earlier_outputs_are_replaced(home, name):
    for each in ("a.txt", "song.wav", "package.json"):
        (home / each).write_text("Mine.")
    (home / "linked.json").symlink_to("new.py")
    project = Project(("a.txt",), name)
    if not name.endswith(".wav"):
        project = Project(("a.txt",), "a.wav", options={"report": name})
    save_project(project, home / "a.toml")
    before = {path: path.read_bytes() for path in home.iterdir() if path.exists()}
    with pytest.raises(DeclaimError):
        declaim.narrate(home / "a.toml")
    assert {path: path.read_bytes() for path in home.iterdir() if path.exists()} == before


def test_music_and_finishing_are_saved(home, monkeypatch):
    monkeypatch.chdir(home)
    Path("a.txt").write_text("[Theme music]\n\nIt rained.")
    assert run("say", "La la.", "-o", "tune.wav") == 0
    options = "--music tune.wav --music-level -25 --peak -3 --room-tone --head-silence 0"
    options += " --tail-silence 1.5 --clip theme=tune.wav --save-project a.toml"
    assert run("narrate", "a.txt", "-o", "a.wav", *options.split()) == 0
    assert run("narrate", "a.toml", "-o", "again.wav") == 0
    assert Path("a.wav").read_bytes() == Path("again.wav").read_bytes()
    saved = {"music": "tune.wav", "music_level": -25, "peak": -3, "room_tone": True}
    assert load_project(Path("a.toml")).options == saved | {"head_silence": 0, "tail_silence": 1.5}
