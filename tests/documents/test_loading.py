import os
import subprocess
import sys

import pytest

from declaim.core import inputs
from declaim.core.inputs import decode_text
from declaim.documents import load_document, parse_plain_text
from declaim.errors import DocumentError, NothingToSayError
from declaim.text import read_script


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text", ["café", "It’s fine, isn’t it?", "“Hi”", "£5", "A", "It was €5 — or so…\r\n"]
)
def test_short_texts_decode_in_each_encoding(text, encoding):
    assert decode_text(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "cp1252"])
def test_one_accent_far_into_a_file_with_no_mark(encoding):
    text = "The tide was out. " * 2000 + "She found a café."
    assert decode_text(text.encode(encoding), "a.txt") == text


def test_a_few_control_characters_do_not_make_text_binary():
    text = "One part\0 and another\a part of it\x1b came\x7f in the same post today."
    assert decode_text(text.encode(), "a.txt") == text


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (bytes(range(256)) * 8, "a.txt", "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1", "a.txt", "binary"),
        (bytes(1000), "a.txt", "binary"),
        (b"\xd0\xcf\x11\xe0 and so on", "a.docx", "encrypted with a password"),
        (rb"{\rtf1 Hello}", "a.rtf", "RTF"),
        (b"Not an archive.", "a.epub", "archive is broken"),
        (b"Not a PDF.", "a.pdf", "PDF is broken"),
    ],
)
def test_unreadable_files_get_one_line_with_their_name(load, content, name, message):
    with pytest.raises(DocumentError, match=message) as caught:
        load(content, name)
    assert name in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "name"),
    [("", "a.txt"), (" \r\n\t", "a.txt"), ("\ufeff", "a.txt"), ("", "a.epub"), ("<p>", "a.html")],
)
def test_empty_files(load, content, name):
    with pytest.raises(NothingToSayError, match=name):
        load(content, name)


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "missing.txt", tmp_path):
        with pytest.raises(DocumentError, match="cannot read"):
            load_document(path)


def test_another_kind_of_archive(load, pack):
    with pytest.raises(DocumentError, match="neither an EPUB nor a DOCX"):
        load(pack({"content.xml": "<a/>"}), "a.odt")


def test_size_limits(load, monkeypatch, tmp_path):
    monkeypatch.setattr(inputs, "MAX_TEXT_BYTES", 10)
    with pytest.raises(DocumentError, match="larger than"):
        load("More than ten bytes.")
    (tmp_path / "long.txt").write_text("More than ten bytes.")
    with pytest.raises(DocumentError, match="larger than"):
        inputs.read_input(tmp_path / "long.txt", 10)
    os.truncate(tmp_path / "long.txt", inputs.MAX_FILE_BYTES + 1)
    with pytest.raises(DocumentError, match="larger than 500 MB"):
        load_document(tmp_path / "long.txt")


def test_content_names_the_format_where_the_extension_does_not(load):
    assert load("<!DOCTYPE html><p>One <b>two</b>.", "saved").texts == ["One two."]
    assert load("<speak>One two.</speak>", "script.txt").texts == ["One two."]
    assert load("**One** two.", "NOTES.MD").texts == ["One two."]


def test_readers_are_imported_only_when_needed():
    code = (
        "import sys, declaim.documents as d; d.parse_plain_text('Hi.');"
        "print([m for m in ('markdown_it', 'pypdfium2', 'chardet') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("keep", "expected"),
    [
        ("", "a joke a pond of five square meters"),
        ("all", "a joke five a pond twelve of five square meters"),
    ],
)
def test_note_marks_in_plain_text_can_be_kept(keep, expected):
    script = parse_plain_text("A joke. [5] A pond¹² of 5 m².", keep=keep)
    assert " ".join(x.word for phrase in read_script(script) for x in phrase.words) == expected
