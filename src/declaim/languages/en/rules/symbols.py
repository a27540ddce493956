"""Signs that are said, and decoration that is not."""

from declaim.languages.en.numbers import cardinal
from declaim.languages.en.rules.rule import Found, Said, rule, table
from declaim.languages.en.vocabulary import FUNCTION_WORDS
from declaim.languages.items import EMOJI, Unspoken
from declaim.languages.patterns import one_of

_SIGNS = table(
    """&|&&=and; +=plus; %=percent; @=at; §=section; §§=sections; ¶=paragraph; №=number;
    ©=copyright; °=degrees; °C=degrees celsius; °F=degrees fahrenheit; ♯=sharp; ♭=flat"""
)
_TICKS, _CROSSES = "✓✔✅☑", "✗✘❌❎☒"
_DECORATION = Unspoken("decoration")
_KEY = r"\b(?:[Pp]ress|[Dd]ial|[Hh]it)(?: the| \S or)? "


@rule("[→⇒➔]|->", starts="→⇒➔-")
def arrow(found: Found) -> Said:
    return "to" if found.follows(r"[\w)%] ?") and found.precedes(r" ?[\w$]") else None


@rule("={3,}|[+&%@]{3,}|[-=]{1,3}>|<[-=]{2,3}>?", starts="=+&%@-<")
def ornament_of_signs(found: Found) -> Said:
    return _DECORATION


@rule(one_of(_SIGNS), starts="".join(sign[0] for sign in _SIGNS))
def sign(found: Found) -> Said:
    if found.text == "+" and found.starts_line and found.precedes(" [A-Za-z]"):
        return None
    if found.text == "©" and (found.before.lower() == "copyright"):
        return Unspoken("a sign that repeats its word")
    return _SIGNS[found.text]


@rule(r"~(?= ?[$£€]?\.?\d)", starts="~")
def about(found: Found) -> Said:
    return "to" if found.follows(r"\d") else "about"


@rule("#", starts="#")
def number_or_sharp(found: Found) -> Said:
    if found.follows(r"\b[A-G]"):
        return "sharp"
    if found.precedes(r"\d") or (found.precedes(r" \d| of\b") and not found.follows("^#*")):
        return "number"
    if found.follows(_KEY) or (found.follows(r"\d") and found.precedes(" [a-z]")):
        return "pound"
    if found.precedes(" (?:sign|symbol|character|key)"):
        return "hash"
    is_after_noun = found.follows("[A-Za-z]{2} ?") and found.before.lower() not in FUNCTION_WORDS
    return "number" if is_after_noun and found.precedes(r"[ ?.,:](?!#)|$") else None


@rule(r"\*", starts="*")
def star_key(found: Found) -> Said:
    return "star" if found.follows(_KEY) and found.precedes(r"[\d.,]| |$") else None


@rule(r"[-−](?![\w-])", starts="-−")
def minus_of_a_grade(found: Found) -> Said:
    return "minus" if found.follows(r"\b(?:an?|type|grade) (?:[A-DO]|AB)") else None


@rule(r"(?<= )(?:-(?=[A-HJ-Za-z]\d?(?![\w'’]))|--(?=[a-z]{2}))", starts="-")
def command_option(found: Found) -> Said:
    is_bracketing = found.precedes(r"[^-]*[a-z]--?(?: |$)")
    return None if is_bracketing or found.follows(r"\d |= ") else "dash " * len(found.text)


@rule("/", starts="/")
def slash(found: Found) -> Said:
    is_tight = found.follows(r"[A-Za-z0-9]") and found.precedes(r"[A-Za-z0-9]")
    if found.follows(r"\d ") and found.precedes(r" \d"):
        return "divided by"
    is_one_name = found.follows(r"(?<![a-z])[A-Z]+") and found.precedes(r"\d*[A-Z]+\b")
    is_one_name |= found.follows(r"\bf") and found.precedes(r"\d")  # An aperture.
    return "slash" if is_tight and not is_one_name else None


@rule("[↑↓▲▼]", starts="↑↓▲▼")
def rise_or_fall(found: Found) -> Said:
    return ("up" if found.text in "↑▲" else "down") if found.precedes(r" ?[$£€]?\d") else None


@rule(f"[{_TICKS}{_CROSSES}]", starts=_TICKS + _CROSSES)
def tick_or_cross(found: Found) -> Said:
    """An answer, where it follows a label or sets one item against another; else a picture."""
    is_tick = found.text in _TICKS
    near = found.match.string[max(found.start - 200, 0) : found.end + 200]
    has_opposite = any(mark in near for mark in (_CROSSES if is_tick else _TICKS))
    if found.follows(r"\w(?::| [-–—]) ?") or has_opposite or (found.starts_line and not is_tick):
        return "yes," if is_tick else "no,"
    return None


@rule("([★⭐]{1,5})(☆{0,4})(?![★⭐☆])", starts="★⭐")
def rating(found: Found) -> Said:
    is_rating = found.follows(r"\w: ") or (len(found.text) == 5 and not found.follows("[★⭐☆]"))
    is_rating &= bool(found[2] or found.left.strip() or found.right.strip())  # Else a scene break.
    return f"{cardinal(len(found[1]))} star{'s' * (len(found[1]) > 1)}" if is_rating else None


@rule(r"_{3,}+(?!\w)", starts="_")
def blank(found: Found) -> Said:
    return "blank" if found.before or found.after.islower() else None


@rule(r"(?<!\S)(?:[:;]-?[()DP]|:-?/|<3|\^_\^)(?![^\s.,!?])", starts=":;<^")
def emoticon(found: Found) -> Said:
    return EMOJI


@rule(
    r"[†‡]+|\[\^\w{1,20}\]"
    r"|(?<=[A-Za-z]{2}|.[.,;:!?\"”’)\]]|[.!?] )\[[1-9]\d{0,2}\]",
    starts="[†‡",
)
def footnote_mark(found: Found) -> Said:
    is_index = found.precedes(r" ?[=+*<>]|\.[a-z]|\[[a-z]") or found.follows(r"[a-z][_.][a-z]+")
    return None if is_index else Unspoken("footnote mark")


@rule(
    r"(?<!\S)[*_#~^=](?:[*_#~^=]| (?=[*_#~^=]))*+(?![^\s.,!?])|(?<!\S)-{3,}(?!\S)", starts="*_#~^-"
)
def ornament(found: Found) -> Said:
    is_dash = found.text[0] == "-" and bool(found.left.strip())
    is_bullet = found.text == "*" and found.starts_line and bool(found.right.strip())
    return None if is_dash or is_bullet else _DECORATION
