import pytest

import declaim


def names_in(folder):
    return sorted(path.name for path in folder.glob("out*"))


@pytest.mark.parametrize("name", ["owl.json", "owl.wav", "owl.srt", "owl.chapters.json"])
def test_a_catalogue_replaces_only_its_own_files(write, voice, tmp_path, name):
    sources = [write("Who.", "owl.txt"), write("Caw.", "crow.txt")]
    options = {"voice": voice, "format": "wav", "subtitles": "srt", "podcast_chapters": "json"}
    for _ in range(2):
        outcomes = declaim.narrate_catalogue(sources, tmp_path / "out", **options)
        assert [outcome.error for outcome in outcomes] == [None, None]
    foreign = write('{"species": "barn owl"}', f"out/{name}")
    owl, crow = declaim.narrate_catalogue(sources, tmp_path / "out", **options)
    assert f"{name} was not written by Declaim" in str(owl.error)
    assert (foreign.read_text("utf-8"), crow.error) == ('{"species": "barn owl"}', None)


@pytest.mark.parametrize("kind", ["wav", "mp3", "flac", "opus"])
def test_a_shorter_run_removes_its_stale_chapters_and_nothing_else(narrate, book, tmp_path, kind):
    options = {"output": f"out.{kind}", "split_chapters": True, "subtitles": tmp_path / "out.vtt"}
    narrate(book, **options)
    narrate("Another programme.", f"out-04.{kind}")
    (tmp_path / f"out-05.{kind}").write_text("A recording of the user's.")
    narrate(book[: book.index("Chapter 3")], **options)
    chapters = [f"out-0{number}.{end}" for number in (1, 2) for end in (kind, "vtt")]
    assert names_in(tmp_path) == sorted([*chapters, f"out-04.{kind}", f"out-05.{kind}"])


def test_narrating_one_chapter_again_keeps_the_others(narrate, book, tmp_path):
    narrate(book, split_chapters=True)
    narrate(book, split_chapters=True, chapters=1)
    assert names_in(tmp_path) == ["out-01.wav", "out-02.wav", "out-03.wav"]
