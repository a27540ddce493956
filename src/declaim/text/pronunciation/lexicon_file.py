"""A lexicon file as rows of what is written and how it is said, however it was saved or typed."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from declaim.errors import LexiconError

MAX_FILE_BYTES = 5_000_000
MAX_LINE_LENGTH = 1000

_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_COMMENT = re.compile(r"^(?:#|//|;;;).*|[\s,;]#(?:\s.*|$)")
# The first of these that a line holds parts it, so the later ones may be used within an entry.
_SEPARATORS = (r"=>|->|→|=", r"\t", r":\s", r"\|", ";", ",", ":", r"\s[-–—]\s", r"\s\s")
_QUOTED = re.compile(r"""["“](.+?)["”]\s*(?:=>|->|[→=\t:|;,]|\s)(.*)""")
_CMUDICT_ROW = re.compile(r"(\S+)\s((?:[A-Z]{1,2}\s)*[A-Z]{2}\d(?:\s[A-Z]{1,2}\d?)*)")
_FIRST_TITLE = re.compile(r"(?i)(?:word|term|name|phrase|written|text|spelling|grapheme)s?")
_SECOND_TITLE = re.compile(
    r"(?i)(?:pronunciation|respelling|phone|phoneme|arpabet|spoken|alias|replacement|say)s?"
)

Row = tuple[int, str, str]
"""The line's number, what is written, and how it is said."""


def read_rows(path: Path) -> Iterator[Row]:
    lines = [
        (number, line, _split(line))
        for number, raw in enumerate(_read(path).splitlines(), start=1)
        if (line := _content(raw, f"{path}, line {number}"))
    ]
    # A spreadsheet's row of column titles, and any title above that, are no entries.
    headers = (at + 1 for at, (_, _, cells) in enumerate(lines[:4]) if _is_header(*cells))
    for number, line, (written, said) in lines[next(headers, 0) :]:
        if not written or not said:
            raise LexiconError(
                f"{path}, line {number}: {line[:60]!r} needs both a word and its pronunciation; "
                "write WORD = PRONUNCIATION, or start a comment with #"
            )
        yield number, written, said


def _read(path: Path) -> str:
    from charset_normalizer import from_bytes

    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise LexiconError(
            f"cannot read the lexicon {path}: {error.strerror}; give the path of a text file"
        ) from error
    if len(data) > MAX_FILE_BYTES:
        raise LexiconError(
            f"the lexicon {path} is over {MAX_FILE_BYTES // 10**6} MB; keep only the words you need"
        )
    matches = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    texts = (
        str(match)
        for name in _ENCODINGS
        for match in matches
        if name in match.could_be_from_charset
    )
    text = next(texts, "\0")
    if "\0" in text:
        raise LexiconError(f"the lexicon {path} is not plain text; save it as UTF-8 text")
    return text


def _content(line: str, place: str) -> str:
    if len(line) > MAX_LINE_LENGTH:
        raise LexiconError(f"{place} is over {MAX_LINE_LENGTH} characters; give each entry a line")
    line = re.sub("[\ufeff\u200b\x1a]", "", line).strip().lstrip(",;").strip()
    return _COMMENT.sub("", line).strip().rstrip(",;").strip()


def _split(line: str) -> tuple[str, str]:
    if row := _QUOTED.fullmatch(line):
        return row[1].strip(), _cell(row[2])
    for separator in _SEPARATORS:
        if len(cells := re.split(separator, line, maxsplit=1)) == 2:
            return _cell(cells[0]), _cell(cells[1])
    row = _CMUDICT_ROW.fullmatch(line)
    return (row[1], row[2]) if row else (line, "")


def _cell(text: str) -> str:
    return " ".join(text.split()).strip('"“” ')


def _is_header(first: str, second: str) -> bool:
    return bool(_FIRST_TITLE.fullmatch(first) and _SECOND_TITLE.fullmatch(second))
