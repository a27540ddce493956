"""What the reading rules of all languages share: alternatives, and Roman numerals."""

import re
from collections.abc import Iterable

ROMAN = r"(?=[IVXLCDM])M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})(?<=[IVXLCDM])"
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}


def one_of(options: Iterable[str], *, escape: bool = True) -> str:
    """A pattern for any of these strings, the longest first. Unescaped, they are patterns."""
    ordered = sorted(options, key=lambda option: (-len(option), option))
    return f"(?:{'|'.join(map(re.escape, ordered) if escape else ordered) or '(?!)'})"


def roman_value(numeral: str) -> int | None:
    """The value of a well-formed Roman numeral in either case."""
    numeral = numeral.upper()
    if not re.fullmatch(ROMAN, numeral):
        return None
    values = [_ROMAN_DIGITS[letter] for letter in numeral]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))
