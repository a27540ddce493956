"""The rules that all tabled languages share: what to say for text that is not plain words."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal

from babel import Locale
from babel.dates import format_date

from declaim.languages.generic.numbers import Numbers, Surroundings
from declaim.languages.generic.quantities import Quantities
from declaim.languages.generic.table import Table, replaced
from declaim.languages.patterns import ROMAN, one_of, roman_value

_Match = re.Match[str]
_ADDRESS = (
    r"(?:https?://|www\.)[^\s<>\"“”«»]{1,300}(?<![.,;:!?)\]])|[\w.+-]{1,64}@[\w.-]{1,100}\w"
    r"|(?:[\w-]{2,63}\.){1,3}(?:com|org|net|info|edu|gov|eu)(?:\.[a-z]{2})?\b(?:/[\w/.-]{,200}\w)?"
)
# After a word, a raised digit marks a note. An angle bracket is a sign only between spaces.
_NOT_MARKUP = r"(?!(?<=[^\W\d]{3})[²³]|(?<! )[<>]|[<>](?! ))"
_AFTER_NAME = re.compile(r"(?:[^\W\d][,;]? [A-ZÀ-Þ]\w+|\b[A-Z]\.?) ?\Z")
_MIDDLE_INITIAL = r"{king} <(.>\.|.\.>) (?!{function})(?-i:[A-Z])"
_NEXT_WORD = re.compile(r"[\"”»)]* [-–—\"“«(¿¡ ]*(\w+['’]?)")
# What must follow each kind of abbreviation.
_ABBREVIATIONS = {
    "abbreviations": "",
    "closing": "",
    "before_number": rf"(?= ?\d| {ROMAN}\b)",
    "before_feminine_name": r"(?= [A-ZÀ-Þ]\w+a\b)",
    "before_name": r"(?=[ -](?:[a-z]{1,2}[ '’])?[A-ZÀ-Þ])",
}


class Rules:
    """A rule is a pattern, and a method that gives the words to say, or nothing to decline."""

    def __init__(self, code: str, table: Table) -> None:
        self._table, self._say = table, table.say
        self._locale = Locale.parse(code, sep="-")
        self.numbers = Numbers(self._locale, table)
        self._quantities = Quantities(self._locale, table, self.numbers)
        self._symbols = table.pairs("symbols")
        self._endings = table.pairs("endings")
        self._function_words = table.function_words
        self._short_forms = {kind: _variants(table.pairs(kind)) for kind in _ABBREVIATIONS}
        forms = {
            kind: one_of(map(_loosely, written), escape=False)
            for kind, written in self._short_forms.items()
        }
        short_forms = (f"(?P<{kind}>{forms[kind]}){then}" for kind, then in _ABBREVIATIONS.items())
        mark = rf"(?:{table.ordinal_mark})(?!\w)"
        clock = one_of(table.listed("clock"), escape=False)
        # Those left out are said only in an address.
        signs = one_of(self._symbols.keys() - set("./-_:"))
        rules: list[tuple[str, Callable[[_Match], str]]] = [
            (_ADDRESS, self._address),
            (rf"(?<![\w-])({ROMAN})(?:{mark}|(?![\w'’]))", self._roman),
            (rf"(?<![^\W\d])(?:{'|'.join(short_forms)})(?:(?<=[.°º])|(?![\w'’]))", self._short),
            (rf"([^\W\d]{{2,40}}?)({one_of(self._endings)})", self._ending),
            # 2024-05-31, 31/05/2024, 31/05 and 31. 5.
            (r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)(?!\d)", self._date),
            (r"(?P<d>\d\d?)([-/.])(?P<m>\d\d?)\2(?P<y>\d{4}|\d\d)(?![-/.]?\d)", self._date),
            (r"(?P<d>\d\d)/(?P<m>\d\d)(?!/?\d)", self._date),
            (r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\.(?: (?P<y>\d{4})\b|(?= [a-z]|,))", self._date),
            # 8:05, 8 h 05 and 8.05 Uhr
            (rf"(\d\d?)([:.]| ?h ?)([0-5]\d)(?::([0-5]\d))?(?![.,:]?\d)( ?{clock}\b)?", self._time),
            (r"(?:\(\d{2,5}\)|\+?\d{1,5})(?:[ ./-]\(?\d{1,8}\)?){1,6}(?<=\d)(?!\d)", self._phone),
            # 2.0.1, but not 1.250.000
            (r"(?!\d{1,3}(?:\.\d{3})+(?!\.?\d))\d{1,9}(?:\.\d{1,9}){2,9}", self._dotted),
            (r"(?<!/)([1-9]\d?)[/⁄]([1-9]\d{0,2})(?![/.,]?\d)", self._fraction),
            (rf"(\d{{1,4}}){mark}", self._ordinal),
            (self._quantities.pattern, self._quantities.read),
            (r"(?:(?<=\d)[-–:x]|(?<=\d )[–x] )(?=[1-9]|0(?!\d))", self._between_numbers),
            (r"(?:−|(?<=[^\W\d] |[:=] |.\()[-–])(?=\d)", lambda _: self._say.get("minus", "")),
            (rf"(?=\W){self._quantities.currency}", self._currency),
            (_NOT_MARKUP + signs, lambda match: self._symbols[match[0]]),
        ]
        self._rules = [(re.compile(pattern), read) for pattern, read in rules]

    def read_at(self, text: str, start: int, limit: int) -> tuple[str, int] | None:
        """The words for what stands at `start`, and its end. A spelled letter is a capital."""
        for pattern, read in self._rules:
            if (match := pattern.match(text, start, limit)) and (said := read(match)):
                end = match.end() - (match[0].endswith(".") and self._ends_sentence(match))
                return replaced(" ".join(said.split()), self._table.corrections), end
        return None

    def _ends_sentence(self, match: _Match) -> bool:
        """Whether the dot of an abbreviation or an ordinal is a full stop too."""
        following = _NEXT_WORD.match(match.string, match.end())
        if not following:
            return not match.string[match.end() : match.end() + 9].strip('"”») ')
        word = following[1].replace("’", "'")
        if match.lastgroup not in ("closing", None) or not word[0].isupper():
            return False
        return match.lastgroup == "closing" or word.lower() in self._function_words

    def _address(self, match: _Match) -> str:
        def part(found: _Match) -> str:
            if found[0].isdigit():
                return f" {self.numbers.digits(found[0])} "
            return f" {self._symbols.get(found[0], '')} "

        return re.sub(r"\d+|[\W_]", part, re.sub("^https?://", "", match[0]).lower())

    def _short(self, match: _Match) -> str:
        context = Surroundings.of(match)
        if re.fullmatch(r"[A-Z]\.", match[0]) and (
            _AFTER_NAME.search(context.before)
            or self.numbers.fits(_MIDDLE_INITIAL, match[0], context)
        ):
            return ""
        forms = self._short_forms[match.lastgroup or ""]
        return next(forms[each] for each in forms if re.fullmatch(_loosely(each), match[0]))

    def _ending(self, match: _Match) -> str:
        return match[1] + self._endings[match[2]]

    def _roman(self, match: _Match) -> str:
        numeral, context = match[1], Surroundings.of(match)
        value = roman_value(numeral) or 0
        number, mark = self.numbers.number(value), match[0].removeprefix(numeral)
        # Other letters are more often words or initials: "Le", "CD", "MI".
        is_likely = bool(re.fullmatch("[IVX]{2,}|(?=.*[IVX]).{4,}|[LXVI]{3}", numeral))
        stands_alone = not context.before.strip() and len(context.after) <= 1
        if stands_alone and (value <= 50 or is_likely):
            return f"{number}"
        if len(numeral) == 1 and self.numbers.fits(_MIDDLE_INITIAL, numeral, context):
            return ""
        if said := self.numbers.by_context(self._table.romans, f"{value}{mark}", context, number):
            return said
        if not is_likely or (numeral == "VI" and (context.before + context.after).isupper()):
            return ""
        said = self.numbers.by_context(self._table.ordinals, f"{value}{mark}", context, number)
        return said or f"{number}"

    def _date(self, match: _Match) -> str:
        day, year = int(match["d"]), match.groupdict().get("y") or ""
        try:
            written = format_date(date(2000, int(match["m"]), day), "long", self._locale)
        except ValueError:
            return ""
        if len(year) == 2 and match[2] == "." and len(match["m"]) < 2:
            return ""  # More likely a version.
        if not year:
            written = re.sub(r"( \w\w)? 2000", "", written)

        def number(found: _Match) -> str:
            if found[0] == "2000":
                return self.numbers.cardinal(year, Surroundings())
            context = Surroundings(Surroundings.of(match).before, written[found.end() :])
            ordinals = self._table.ordinals if found[0].endswith(".") else {}
            said = self.numbers.by_context(ordinals, found[0], context, self.numbers.number(day))
            return said or self.numbers.cardinal(found[0], context)

        return re.sub(r"\d+\.?", number, written)

    def _time(self, match: _Match) -> str:
        hour, sign, minute, second, clock = match.groups()
        context, numbers = Surroundings.of(match), self.numbers
        is_decimal = sign == "." and not clock and not numbers.fits("{before_time} <", "", context)
        if int(hour) > 24 or is_decimal:
            return ""
        hours = self._quantities.name("h", Decimal(hour))
        written = f"{int(hour)}:{minute}{' h' * bool(clock or 'h' in sign)}"
        values = numbers.number(hour), numbers.number(minute), hours
        said = numbers.by_context(self._table.times, written, context, *values)
        if said and second and int(second):
            seconds = self._quantities.name("s", Decimal(second))
            said += f" {numbers.cardinal(second, context.followed_by(seconds))} {seconds}"
        return said

    def _phone(self, match: _Match) -> str:
        groups = re.findall(r"\d+", match[0])
        is_introduced = self.numbers.fits(r"{before_phone}\W+(\w+ )?<", "", Surroundings.of(match))
        if sum(map(len, groups)) < 8 or not (match[0][0] in "0+(" or is_introduced):
            return ""
        read = self.numbers.decimals
        said = (read(group) if len(group) == 2 else self.numbers.digits(group) for group in groups)
        return f"{self._symbols.get(match[0][0], '')} {', '.join(said)}"

    def _dotted(self, match: _Match) -> str:
        parts = (self.numbers.cardinal(part, Surroundings()) for part in match[0].split("."))
        return f" {self._say.get('dot', '')} ".join(parts)

    def _fraction(self, match: _Match) -> str:
        parts = [self.numbers.number(part) for part in match.groups()]
        written, context = "/".join(match.groups()), Surroundings.of(match)
        return self.numbers.by_context(self._table.fractions, written, context, *parts)

    def _ordinal(self, match: _Match) -> str:
        number = self.numbers.number(match[1])
        written, context = match[0].lstrip("0"), Surroundings.of(match)
        return self.numbers.by_context(self._table.ordinals, written, context, number)

    def _between_numbers(self, match: _Match) -> str:
        """A range or a score has two numbers. More make a code."""
        context = Surroundings.of(match)
        context = Surroundings(context.before.rstrip(), context.after)
        is_code = re.search(r"\d[-–]\d+\Z|\d{5}\Z", context.before) or re.match(
            r"\d+[-–]\d|\d{5}", context.after
        )
        sign = match[0].strip().replace("–", "-")
        return "" if is_code else self.numbers.by_context(self._table.between, sign, context)

    def _currency(self, match: _Match) -> str:
        return self._quantities.name(match[0], Decimal(2))


def _variants(short_forms: dict[str, str]) -> dict[str, str]:
    """Each, and also as it starts a sentence or stands in a heading."""
    return {
        variant: said
        for written, said in short_forms.items()
        for variant in (written[0].upper() + written[1:], written.upper(), written)
        if variant == written
        or (len(written) > 2 and (variant != written.upper() or "." in variant))
    }


def _loosely(short_form: str) -> str:
    """A pattern in which a space may follow each inner dot, or not."""
    return re.sub(r"\\\.(?:\\ )?(?=.)", r"\\. ?", re.escape(short_form))
