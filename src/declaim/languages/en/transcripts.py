"""One spelling for an English reference and its transcript, for counting word errors.

It takes only the names of numbers from the narrator, and none of its rules: a judge that read
as the narrator does would forgive its mistakes, and its figures would move with them. Whisper's
own normaliser writes numbers as digits, whose letters could not be counted to find skips.
"""

import re

from anyascii import anyascii

from declaim.languages.en.numbers import as_ordinal, cardinal, digits, in_pairs, two_digits

_SMALL_NUMBERS = frozenset(map(cardinal, (*range(20), *range(20, 100, 10))))
_SPELLINGS = {"mr": "mister", "mrs": "missus", "dr": "doctor", "ok": "okay", "o": "oh"}
_NUMBER = re.compile(
    r"(?P<dollar>\$)?(?P<whole>\d{1,3}(?:,\d{3}){1,3}(?!\d)|\d+)(?:\.(?P<fraction>\d+))?"
    r"(?:(?P<suffix>st|nd|rd|th|'?s)\b|(?P<scale> (?:thousand|[mb]illion|trillion)\b))?"
)
_CLOCK = re.compile(r"\b(\d{1,2}):([0-5]\d)\b")


def comparable_words(text: str) -> list[str]:
    """Words of a to z, with numbers spelled out and apostrophes dropped."""
    latin = "".join(anyascii(char) if char.isalnum() or char in "‘’" else char for char in text)
    plain = latin.lower().replace("\u00ad", "").replace("%", " percent ").replace("&", " and ")
    plain = _CLOCK.sub(lambda time: f"{time[1]} {_minutes(int(time[2]))}", plain)
    plain = _NUMBER.sub(lambda number: f" {_spell(number)} ", plain)
    words = [_SPELLINGS.get(word, word) for word in re.findall("[a-z]+", plain.replace("'", ""))]
    return [word for index, word in enumerate(words) if not _is_optional_and(words, index)]


def _is_optional_and(words: list[str], index: int) -> bool:
    """Whether this is the "and" of "two hundred and six", which digits do not show."""
    if words[index] != "and" or not 0 < index < len(words) - 1:
        return False
    return words[index - 1] in ("hundred", "thousand") and words[index + 1] in _SMALL_NUMBERS


def _spell(number: re.Match[str]) -> str:
    whole, fraction, suffix, scale = number.group("whole", "fraction", "suffix", "scale")
    if number["dollar"] and not scale and len(fraction or "00") == 2:
        cents = int(fraction or 0)
        dollars = f"{_whole(whole)} dollar{'s' * (whole != '1')}"
        return f"{dollars} {cardinal(cents)} cents" if cents else dollars
    if fraction or scale:
        decimals = f" point {digits(fraction)}" if fraction else ""
        return f"{_whole(whole)}{decimals}{scale or ''}{' dollars' * bool(number['dollar'])}"
    if suffix in ("st", "nd", "rd", "th"):
        return as_ordinal(_whole(whole))
    words = in_pairs(int(whole)) if re.fullmatch(r"1[1-9]\d\d|20[1-9]\d", whole) else _whole(whole)
    return re.sub("y$", "ie", words) + "s" if suffix else words


def _whole(written: str) -> str:
    if written.startswith("0") or (len(written) > 6 and "," not in written):
        return digits(written.replace(",", ""))
    return cardinal(int(written.replace(",", "")))


def _minutes(count: int) -> str:
    return two_digits(count) if count else ""
