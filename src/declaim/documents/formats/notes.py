"""Raised text, which is a note's mark, a power or the end of an ordinal."""

import re

NOTE_MARK = re.compile(
    r"[\[(]?(?:\d{1,3}(?: ?[,–-] ?\d{1,3}){0,9}|[a-z]|[*†‡§¶#↩\ufe0e]{1,3})[\])]?"
)
_POWER = re.compile(r"[-−]?\d{1,3}")
_BASE = re.compile(r"(?:(?<![\d,.])\d{1,3}|(?<![^\W\d_])(?:[^\W\d_]|[ckm]m|ft|in|mi|yd|mc))$")
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def read_raised(before: str, raised: str) -> str | None:
    """How raised text is written after `before`; None if it marks a note."""
    mark = raised.strip()
    if _POWER.fullmatch(mark) and _BASE.search(before[-8:]):
        return raised.translate(_RAISED)
    is_ending = mark.isalpha() and before[-1:].isalnum()
    return None if NOTE_MARK.fullmatch(mark) and not is_ending else raised
