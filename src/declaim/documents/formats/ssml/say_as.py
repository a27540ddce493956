"""The kinds of SSML's `say-as` that are read by writing them in a form that has one meaning."""

import re

_MONTHS = (
    "January February March April May June July August September October November December".split()
)


def write_out(kind: str, text: str, form: str) -> str | None:
    """None if the usual rules apply, as they do to text that does not fit its kind."""
    writer = {"date": _date, "time": _time, "fraction": _fraction}.get(kind)
    return writer(text.strip(), form.lower()) if writer else None


def _date(text: str, order: str) -> str | None:
    """The fields are in an order such as "dmy" or "yyyymmdd". Question marks leave one out."""
    if re.fullmatch(r"[\d?]{8}", text) or (text.isdecimal() and len(text) == len(order)):
        widths = re.findall("d+|m+|y+", order if len(order) == len(text) else _in_full(order))
        match = re.fullmatch("".join(f"(.{{{len(width)}}})" for width in widths), text)
        text, order = " ".join(match.groups() if match else ()), "".join(widths)
    names = list(dict.fromkeys(re.findall("[dmy]", order)))
    numbers = re.findall(r"\d{1,4}|\?+", text)
    if len(names) != len(numbers) or re.search(r"[^\W\d]", text):
        return None
    fields = {name: x for name, x in zip(names, numbers, strict=True) if x.isdecimal()}
    if not 1 <= int(fields.get("m", 0)) <= len(_MONTHS):
        return None
    day = f" {int(fields['d'])}" if "d" in fields else ""
    year = f"{',' * bool(day)} {fields['y']}" if "y" in fields else ""
    return _MONTHS[int(fields["m"]) - 1] + day + year


def _in_full(order: str) -> str:
    return re.sub("y+", "yyyy", re.sub("m+", "mm", re.sub("d+", "dd", order or "ymd")))


def _time(text: str, form: str) -> str | None:
    """A time of day, or minutes and seconds written as 1'21"."""
    if lap := re.fullmatch(r"(\d{1,3})['′] ?(\d\d?)[\"″]?", text):
        return f"{_count(lap[1], 'minute')} and {_count(lap[2], 'second')}"
    clock = re.fullmatch(r"(\d\d?)[:. ]?(\d\d)(?:[:. ]?(\d\d))? ?(?:([ap])\.?m?\.?)?", text, re.I)
    if not clock:
        return None
    if form == "ms":
        return f"{_count(clock[1], 'minute')} and {_count(clock[2], 'second')}"
    half = f" {clock[4].upper()}M" if clock[4] else ""
    seconds = f" and {_count(clock[3], 'second')}" if int(clock[3] or 0) else ""
    return f"{int(clock[1])}:{clock[2]}{half}{seconds}"


def _count(digits: str, unit: str) -> str:
    return f"{int(digits)} {unit}{'s' * (int(digits) != 1)}"


def _fraction(text: str, _: str) -> str | None:
    """A whole number may come first: "1+1/2"."""
    match = re.fullmatch(r"([-−]?)(?:(\d+) ?[-+ ] ?)?(\d+) ?[/⁄] ?(\d+)", text)
    if not match:
        return None
    whole = f"{match[2]} " if match[2] else ""
    return f"{match[1]}{whole}{match[3]}⁄{match[4]}"
