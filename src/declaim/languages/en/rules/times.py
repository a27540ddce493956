"""Times of day and durations: "7:45 a.m.", "9pm", "18:30", "2:58:41"."""

from declaim.languages.en.numbers import cardinal, digits, two_digits
from declaim.languages.en.rules.rule import DIGITS, END, Found, Said, rule

_HALF_OF_DAY = rf"(?P<half>[AaPp])(?:\. ?[Mm]{END}\.?|[Mm]{END})"
_CONTINUES_A_TIME = (
    r" (?:[A-Z]{2,4}\b|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)|Eastern|Central|Mountain|Pacific"
    r"|[A-Z]\w+(?: [A-Z]\w+)? [Tt]ime)"
)


@rule(
    rf"(?P<hour>[01]?\d|2[0-3])(?:[:.](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
    rf" ?{_HALF_OF_DAY}",
    starts=DIGITS,
)
def twelve_hour_time(found: Found) -> Said:
    said = [cardinal(int(found["hour"]))]
    if int(found["minute"] or 0):
        said.append(two_digits(int(found["minute"])))
    if seconds := int(found["second"] or 0):
        said.append("and " + _count(seconds, "second"))
    stop = found.stop(before_names=not found.precedes(_CONTINUES_A_TIME))
    return f"{' '.join(said)} {found['half'].upper()} M{stop}"


@rule(r"([01]?\d|2[0-4]):([0-5]\d)(?!\d|:\d|\.\d)", starts=DIGITS)
def clock_time(found: Found) -> Said:
    hour, minute = int(found[1]), int(found[2])
    if found.mentions("ratio\\b|odds|scale|dilut|mix") and not found.follows(r"\b(?:at|by|until) "):
        return None
    if hour > 12 or hour == 0 or (found[1].startswith("0") and found.precedes(" (?:hours|hrs)")):
        said = "oh " * (0 < hour < 10) + cardinal(hour)
        return f"{said} {two_digits(minute) if minute else 'hundred'}"
    if minute:
        return f"{cardinal(hour)} {two_digits(minute)}"
    is_named_later = found.precedes(r" o['’]clock| noon| midnight| ?(?:[-–]|to) ?\d")
    return cardinal(hour) + " o'clock" * (not is_named_later)


@rule(r"(?:(\d{1,3}):)?(\d{1,2}):([0-5]\d)(?:\.(\d{1,3}))?(?!\d|:\d)", starts=DIGITS)
def duration(found: Found) -> Said:
    hours, minutes, seconds = (int(found[group] or 0) for group in (1, 2, 3))
    if not found[1] and not found[4] and not found.follows(r"\b(?:in|of|was|lasts|runs) "):
        return None
    if found[1] and hours < 24 and found.follows(r"\b(?:at|by|until|since|from|[Aa]t) |\d[ T]"):
        clock = f"{cardinal(hours)} {two_digits(minutes) if minutes else 'hundred'}"
        return clock + (f" and {_seconds(seconds, found[4])}" if seconds or found[4] else "")
    counts = ((hours, "hour"), (minutes, "minute"))
    parts = [_count(count, unit) for count, unit in counts if count]
    if seconds or found[4] or not parts:
        parts.append("and " * bool(parts) + _seconds(seconds, found[4]))
    return " ".join(parts)


@rule(r"([01]\d|2[0-3])([0-5]\d)(?![-.,:/ ]?\d)", starts=DIGITS)
def military_time(found: Found) -> Said:
    is_cued = found.before.lower() in ("at", "by", "until", "till")
    hour, minute = int(found[1]), int(found[2])
    if found.precedes(r" ?(?:hours|hrs|Zulu|UTC|GMT)\b"):
        is_time = is_cued or hour < 10
    else:
        is_time = is_cued and 0 < hour < 10 and minute % 15 == 0 and not found.precedes(r"-?\w")
    if not is_time:
        return None
    return f"{two_digits(hour)} {two_digits(minute) if minute else 'hundred'}"


@rule(rf"(\d{{1,3}})h ?([0-5]?\d)m(?:in)?(?: ?([0-5]?\d)s)?{END}", starts=DIGITS)
def duration_with_units(found: Found) -> Said:
    counts = zip((found[1], found[2], found[3]), ("hour", "minute", "second"), strict=True)
    return " ".join(_count(int(count), unit) for count, unit in counts if count)


def _count(count: int, unit: str) -> str:
    return f"{cardinal(count)} {unit}" + "s" * (count != 1)


def _seconds(whole: int, decimals: str) -> str:
    if decimals:
        return f"{cardinal(whole)} point {digits(decimals)} seconds"
    return _count(whole, "second")
