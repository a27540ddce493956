import re
import tomllib
from pathlib import Path

import pytest

CASES = tomllib.loads(Path(__file__).with_name("marked_up_cases.toml").read_text("utf-8"))["case"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_document(case, hear, pack_docx, pack_epub):
    content = case.get("text")
    if case["file"].endswith(".docx"):
        content = pack_docx(content, case.get("parts"))
    elif case["file"].endswith(".epub"):
        content = pack_epub(case["parts"])
    words, status = hear(content, case["file"])
    assert [x for x in case["says"] if not re.search(rf"\b(?:{x})\b", words)] == [], words
    assert [x for x in case.get("never", ()) if re.search(rf"\b(?:{x})\b", words)] == [], words
    assert status == case.get("status", 0)
