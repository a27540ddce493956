"""Whole documents, each read as `declaim read --json` reads it."""

import json
import os
import re
import tomllib
import unicodedata
from pathlib import Path

import pytest

from declaim.cli import main

FOLDER = Path(os.environ.get("DECLAIM_TEST_DATA", "")) / "cases" / "documents"
LIST = FOLDER / "cases.jsonl"
LINES = LIST.read_text("utf-8").splitlines() if LIST.exists() else []
CASES = list(map(json.loads, LINES))
WRITTEN = [
    case
    for path in sorted(Path(__file__).parent.glob("*_cases.toml"))
    for case in tomllib.loads(path.read_text("utf-8"))["case"]
]


def plain_words(text):
    letters = unicodedata.normalize("NFKD", text.lower().replace("’", "'"))
    return " ".join(re.findall("[a-z']+", letters.encode("ascii", "ignore").decode()))


def has(pattern, words):
    return re.search(rf"(?<![\w'])(?:{pattern})(?![\w'])", words)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['topic']}-{case['file']}")
def test_shared_document(case, capsys):
    check(case, FOLDER / case["file"], capsys)


@pytest.mark.parametrize("case", WRITTEN, ids=lambda case: case["file"])
def test_written_document(case, tmp_path, capsys, pack_docx, pack_epub):
    """A DOCX's `text` is its body. `parts` are an archive's other files."""
    path = tmp_path / case["file"]
    if path.suffix == ".docx":
        path.write_bytes(pack_docx(case["text"], case.get("parts")))
    elif path.suffix == ".epub":
        path.write_bytes(pack_epub(case["parts"]))
    else:
        path.write_text(case["text"], case.get("encoding", "utf-8"))
    assert check(case, path, capsys) == case.get("status", 0) or case.get("or_told")


def check(case, path, capsys):
    status = main(["read", str(path), "--json"])
    output, message = capsys.readouterr()
    if case.get("or_told") and status == 1 and case["file"] in message:
        return status
    phrases = list(map(json.loads, output.splitlines()))
    words = plain_words(" ".join(word["word"] for each in phrases for word in each["words"]))
    problems = [problem for each in phrases for problem in each.get("problems", ())]
    omitted = plain_words(" ".join(x["text"] for each in phrases for x in each.get("omitted", ())))
    for pattern in case["says"]:
        is_told = case.get("or_told") and (problems or has(pattern, omitted))
        assert has(pattern, words) or is_told, f"{pattern!r} is not in: {words}"
    for pattern in case.get("never", ()):
        assert not has(pattern, words), f"{pattern!r} is in: {words}"
    found = {
        "speakers": {each["speaker"] for each in phrases} - {None},
        "chapters": {each["chapter"] for each in phrases},
    }
    for name in found.keys() & case.keys():
        assert len(found[name]) == case[name], found[name]
    return status
