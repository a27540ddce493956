import json

from declaim.output.chapters import write_podcast_chapters
from declaim.output.formats.base import ChapterMark


def test_chapters_are_written_with_their_titles_as_they_are(tmp_path):
    title = 'é "a=b"; #\\\n<b>'
    marks = [ChapterMark("One", 0, 1.23456), ChapterMark(title, 1.23456, 9)]
    write_podcast_chapters(tmp_path / "chapters.json", marks)
    assert json.loads((tmp_path / "chapters.json").read_bytes()) == {
        "version": "1.2.0",
        "chapters": [
            {"startTime": 0, "endTime": 1.235, "title": "One"},
            {"startTime": 1.235, "endTime": 9, "title": title},
        ],
    }
