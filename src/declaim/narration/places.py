"""Where a remark stands, in words that lead a writer to it."""

import re
from array import array
from bisect import bisect_right
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from declaim.core.script import Phrase, Remark, Script


class Places:
    """Lines of a plain text. Other formats' text is extracted, so there it is chapters."""

    def __init__(self, script: Script, source: Path) -> None:
        self._text = script.text
        self._has_lines = source.suffix.lower() in ("", ".txt", ".text")

    def locate(self, remark: Remark, phrase: Phrase) -> Remark:
        if remark.place:
            return remark
        span = remark.span or phrase.span
        if self._has_lines:
            place = f"line {bisect_right(self._line_starts, span[0]) + 1}"
        else:
            place = f"chapter {phrase.chapter + 1}"
        return replace(remark, span=span, place=place)

    @cached_property
    def _line_starts(self) -> "array[int]":
        return array("L", (match.end() for match in re.finditer(r"\r\n?|\n", self._text)))
