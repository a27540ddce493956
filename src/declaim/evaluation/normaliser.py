"""One spelling for a reference and a transcript, so that only differences in sound count.

It is fixed, and shares nothing with `declaim.text`: a judge that read numbers the way the
narrator does would forgive the narrator's mistakes, and its figures would move with them.
Whisper's own normaliser writes numbers as digits, whose letters `faults` could not count.
"""

import re
import unicodedata

from anyascii import anyascii

from declaim.evaluation.judging import is_english

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SCALES = ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_SPELLINGS = {"mr": "mister", "mrs": "missus", "dr": "doctor", "ok": "okay", "o": "oh"}
_NUMBER = re.compile(
    r"(?P<dollar>\$)?(?P<whole>\d{1,3}(?:,\d{3}){1,3}(?!\d)|\d+)(?:\.(?P<fraction>\d+))?"
    r"(?:(?P<suffix>st|nd|rd|th|'?s)\b|(?P<scale> (?:thousand|[mb]illion|trillion)\b))?"
)
_CLOCK = re.compile(r"\b(\d{1,2}):([0-5]\d)\b")


def normalise(text: str, language: str = "en") -> list[str]:
    """Lower-case words. Outside English, accents count and digits stay digits."""
    if is_english(language):
        return _english_words(text)
    folded = unicodedata.normalize("NFKC", text).casefold().replace("\u00ad", "")
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded).split()


def _english_words(text: str) -> list[str]:
    """Words of a to z, with numbers spelled out and apostrophes dropped."""
    latin = "".join(anyascii(char) if char.isalnum() or char in "‘’" else char for char in text)
    plain = latin.lower().replace("\u00ad", "").replace("%", " percent ").replace("&", " and ")
    plain = _CLOCK.sub(lambda time: f"{time[1]} {_last_two_digits(int(time[2]))}", plain)
    plain = _NUMBER.sub(lambda number: f" {_spell(number)} ", plain)
    words = [_SPELLINGS.get(word, word) for word in re.findall("[a-z]+", plain.replace("'", ""))]
    return [word for index, word in enumerate(words) if not _is_optional_and(words, index)]


def _is_optional_and(words: list[str], index: int) -> bool:
    """Whether this is the "and" of "two hundred and six", which digits do not show."""
    if words[index] != "and" or not 0 < index < len(words) - 1:
        return False
    return words[index - 1] in ("hundred", "thousand") and words[index + 1] in _ONES + _TENS


def _spell(number: re.Match[str]) -> str:
    whole, fraction, suffix, scale = number.group("whole", "fraction", "suffix", "scale")
    if number["dollar"] and not scale and len(fraction or "00") == 2:
        cents = int(fraction or 0)
        dollars = f"{_whole(whole)} dollar{'s' * (whole != '1')}"
        return f"{dollars} {_cardinal(cents)} cents" if cents else dollars
    if fraction or scale:
        decimals = f" point {_digits(fraction)}" if fraction else ""
        return f"{_whole(whole)}{decimals}{scale or ''}{' dollars' * bool(number['dollar'])}"
    if suffix in ("st", "nd", "rd", "th"):
        *rest, last = _whole(whole).split()
        return " ".join([*rest, _ORDINALS.get(last) or re.sub("y$", "ie", last) + "th"])
    words = _year(int(whole)) if re.fullmatch(r"1[1-9]\d\d|20[1-9]\d", whole) else _whole(whole)
    return re.sub("y$", "ie", words) + "s" if suffix else words


def _whole(written: str) -> str:
    if written.startswith("0") or (len(written) > 6 and "," not in written):
        return _digits(written.replace(",", ""))
    return _cardinal(int(written.replace(",", "")))


def _digits(digits: str) -> str:
    return " ".join(_ONES[int(digit)] for digit in digits)


def _year(year: int) -> str:
    century, rest = divmod(year, 100)
    return f"{_cardinal(century)} {_last_two_digits(rest) or 'hundred'}"


def _last_two_digits(number: int) -> str:
    """The end of a year or a time of day: nothing, "oh five" or "thirty"."""
    return "oh " * (number < 10) + _cardinal(number) if number else ""


def _cardinal(number: int) -> str:
    if number < 20:
        return _ONES[number]
    if number < 100:
        head, rest = _TENS[number // 10 - 2], number % 10
    else:
        size, name = next(scale for scale in _SCALES if scale[0] <= number)
        head, rest = f"{_cardinal(number // size)} {name}", number % size
    return f"{head} {_cardinal(rest)}" if rest else head
