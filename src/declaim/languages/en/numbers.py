"""Numbers as American English words."""

import re
from collections.abc import Iterable

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "zero ten twenty thirty forty fifty sixty seventy eighty ninety".split()
_POWERS = (
    (10**18, "quintillion"),
    (10**15, "quadrillion"),
    (10**12, "trillion"),
    (10**9, "billion"),
    (10**6, "million"),
    (10**3, "thousand"),
    (100, "hundred"),
)
_IRREGULAR_ORDINALS = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth"},
    **{"eight": "eighth", "nine": "ninth", "twelve": "twelfth"},
}

INTEGER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d++)"
NUMBER = rf"(?:{INTEGER}(?:\.\d++)?|(?<![\w.])\.\d++)"
FRACTION = r"(?:\d{1,2}[/⁄]\d{1,2}(?![\d/]))"
AMOUNT = rf"(?:\d{{1,3}}[ -]{FRACTION}|{FRACTION}|{NUMBER})"
"""Patterns for what `number` and `amount` read."""
DOTTED_THOUSANDS = r"[1-9]\d{0,2}(?:\.\d{3}){2,6}"


def cardinal(value: int) -> str:
    if value < 20:
        return _SMALL[value]
    for power, name in _POWERS:
        if value >= power:
            count, rest = divmod(value, power)
            return f"{cardinal(count)} {name}" + (f" {cardinal(rest)}" if rest else "")
    tens, ones = divmod(value, 10)
    return _TENS[tens] + (f" {_SMALL[ones]}" if ones else "")


def ordinal(value: int) -> str:
    return as_ordinal(cardinal(value))


def as_ordinal(words: str) -> str:
    head, space, last = words.rpartition(" ")
    regular = last[:-1] + "ieth" if last.endswith("y") else last + "th"
    return head + space + _IRREGULAR_ORDINALS.get(last, regular)


def as_plural(words: str) -> str:
    if words.endswith("y"):
        return words[:-1] + "ies"
    return words + ("es" if words.endswith("x") else "s")


def digits(text: str) -> str:
    """Each digit in `text`, with a breath between the groups of a long run."""
    return grouped(_SMALL[int(digit)] for digit in text if digit.isdigit())


def grouped(names: Iterable[str]) -> str:
    """Digits or letters, with breaths between threes and fours if there are more than six."""
    run = list(names)
    return "/ ".join(" ".join(run[start:end]) for start, end in groups(len(run)))


def groups(count: int) -> list[tuple[int, int]]:
    parts = 1 if count <= 6 else -(-count // 4)
    return [(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def in_pairs(value: int) -> str:
    """As years, rooms and flights are said: "nineteen oh seven", "eight fifteen"."""
    high, low = divmod(value, 100)
    if not 100 <= value < 10_000 or (high % 10 == 0 and low < 10):
        return cardinal(value)
    return f"{cardinal(high)} {two_digits(low) if low else 'hundred'}"


def two_digits(value: int) -> str:
    """Minutes, or the end of a year: "oh five"."""
    return cardinal(value) if value >= 10 else "oh " + (cardinal(value) if value else "oh")


def label(text: str) -> str:
    """Digits that name something rather than count it."""
    is_code = len(text) > 4 or (len(text) > 1 and text.startswith("0"))
    return digits(text) if is_code else in_pairs(int(text))


def number(text: str) -> str:
    """A match of NUMBER."""
    whole, _, decimals = text.replace(",", "").partition(".")
    if len(whole) > 21 or (len(whole) > 1 and whole.startswith("0")):
        said = digits(whole)
    else:
        said = cardinal(int(whole)) if whole else ""
    return f"{said} point {digits(decimals)}".lstrip() if decimals else said


def fraction(numerator: int, denominator: int) -> str:
    if denominator < 2:
        return f"{cardinal(numerator)} over {cardinal(denominator)}"
    if denominator == 2:
        return f"{cardinal(numerator)} {'half' if numerator == 1 else 'halves'}"
    part = "quarter" if denominator == 4 else ordinal(denominator)
    part = part.removeprefix("one ") if denominator in (100, 1000) else part
    return f"{cardinal(numerator)} {part}" + "s" * (numerator != 1)


def amount(text: str) -> str:
    """A match of AMOUNT: a number, a fraction, or both."""
    *whole, last = re.split("[ -]", text)
    terms = re.split("[/⁄]", last)
    if len(terms) == 1:
        return number(text)
    part = fraction(int(terms[0]), int(terms[1]))
    if not whole:
        return part
    if terms[0] == "1" and "over" not in part:
        part = ("an" if terms[1] in ("8", "11", "18") else "a") + part.removeprefix("one")
    return f"{number(whole[0])} and {part}"
