import pytest

from declaim.project import Book, Project


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def open_book(home):
    """Opens a project whose one source holds the text."""

    def open_book(text, name="story.txt", **fields):
        (home / name).write_text(text, encoding="utf-8", newline="\n")
        return Book(Project((name,), **fields), home / "book.toml")

    return open_book
