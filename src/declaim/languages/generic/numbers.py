"""Numbers in words, from Unicode's CLDR, in the form that their neighbours ask for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from babel import Locale
from unicode_rbnf import RbnfEngine

from declaim.languages.generic.table import Table
from declaim.languages.patterns import one_of

MOST_DIGITS = 15
_CONTEXT = 40
_BRACKETS = str.maketrans("<>", "  ")


@dataclass(frozen=True, slots=True)
class Number:
    """Formats as words: `f"{number:ordinal-feminine}"` uses CLDR's rule set of that name."""

    value: int
    engine: RbnfEngine

    def __format__(self, rule_set: str) -> str:
        parts = self.engine.iter_format_number(self.value, f"spellout-{rule_set or 'numbering'}")
        return "".join(parts).replace("\xad", "")


@dataclass(frozen=True, slots=True)
class Surroundings:
    """The text on either side of a number."""

    before: str = ""
    after: str = ""

    @classmethod
    def of(cls, match: re.Match[str]) -> "Surroundings":
        text, (start, end) = match.string, match.span()
        return cls(text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT])

    def followed_by(self, noun: str) -> "Surroundings":
        return Surroundings(self.before, f" {noun}")


class Numbers:
    def __init__(self, locale: Locale, table: Table) -> None:
        self._engine = RbnfEngine.for_language(locale.language)
        self._table = table
        self._lists = {name: table.listed(name) for name in table.words} | {
            "month": frozenset(locale.months["format"]["wide"].values()),
            "function": table.function_words,
        }
        self._compiled = cache(lambda each: re.compile(rf"(?i)(?<!\w)(?:{self._expanded(each)})"))

    def _expanded(self, pattern: str) -> str:
        def listed(name: re.Match[str]) -> str:
            words = self._expanded(one_of(self._lists.get(name[1], ()), escape=False))
            return rf"(?:{words}(?:(?<=['’])|(?!\w)))"

        return re.sub(r"\{([a-z_]+)\}", listed, pattern)

    def number(self, digits: str | int) -> Number:
        return Number(int(digits), self._engine)

    def fits(self, pattern: str, written: str, context: Surroundings) -> bool:
        """Whether a table's pattern describes a number in its sentence."""
        before, after = (side.translate(_BRACKETS) for side in (context.before, context.after))
        return bool(self._compiled(pattern).search(f"{before}<{written}>{after}"))

    def by_context(
        self, templates: Mapping[str, str], written: str, context: Surroundings, *values: object
    ) -> str:
        """The first template that fits, filled with `values`; nothing if none does."""
        fitting = (said for where, said in templates.items() if self.fits(where, written, context))
        return next(fitting, "").format(*values)

    def cardinal(self, written: str, context: Surroundings) -> str:
        """A whole number, whose digits may be grouped. One that is rather a code is spelled."""
        digits = re.sub(r"\D", "", written)
        is_code = digits == written and (
            (len(digits) > 2 and digits[0] == "0") or (len(digits) > 7 and digits[-3:] != "000")
        )
        if is_code or len(digits) > MOST_DIGITS:
            return self.digits(digits)
        number = self.number(digits)
        written = written.lstrip("0") or "0"
        values = number, self.number(number.value // 1000)
        return self.by_context(self._table.cardinals, written, context, *values) or f"{number}"

    def decimals(self, digits: str) -> str:
        """What follows a decimal sign."""
        rest = digits.lstrip("0")
        if not (self._table.decimals_as_number and rest and len(digits) <= 3):
            return self.digits(digits)
        return f"{self.digits(digits.removesuffix(rest))} {self.number(rest)}"

    def digits(self, digits: str) -> str:
        return " ".join(f"{self.number(digit)}" for digit in digits)
