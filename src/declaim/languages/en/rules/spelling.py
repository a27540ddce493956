"""Words that are not plain: capitals, single letters, initials, codes and very long words."""

import re

from declaim.languages.en.numbers import as_plural, digits, groups, label, two_digits
from declaim.languages.en.pronunciation.dictionary import is_initialism, look_up
from declaim.languages.en.pronunciation.expressive import DRAWN_OUT, shortened
from declaim.languages.en.rules.capitals import (
    ACRONYMS,
    has_vowel,
    is_interjection,
    is_spelled_in_lower_case,
    read_capitals,
    read_fragment,
    read_mixed,
    read_ticker,
    spelled,
)
from declaim.languages.en.rules.roman import is_numeral
from declaim.languages.en.rules.rule import CAPITALS, DIGITS, END, LETTERS, Found, Piece, Said, rule
from declaim.languages.en.vocabulary import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    SENTENCE_OPENERS,
    words,
)

_LONGEST_WORD = 30
_PARTS = r"\d+(?:\.\d+)?|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+"
_LETTER_LABELS = words(
    """plan vitamin grade type class exhibit appendix option section part point group series row
    column figure table model team side block wing gate letter hepatitis schedule annex item an"""
)
_WORDS_OR_INITIALISMS = words("US IT WHO AM SAT ACT LED OR AD DOT ERA")
_EXCLAIMED_NAMES = words("Yahoo Jeopardy Panic Wham Joomla")
_OFTEN_STAMMERED = words("sorry sir sure wait stop help hello hey hi okay really know mean cold")
_NAMED_BY_LETTERS = words("day test shaped shirt ball boy clamp curve series suite")
_SUFFIX = r"(?P<suffix>['’](?i:s|d|ll|re|ve|t|m))?"


def is_plain(word: str) -> bool:
    """Whether a word in lower case is said as it is written."""
    stem = word.partition("'")[0]
    return not (
        len(word) > _LONGEST_WORD or DRAWN_OUT.search(word) or is_spelled_in_lower_case(stem)
    )


@rule(rf"((?:[A-Za-z]\.)+[A-Za-z]){END}(?:\.?['’]?(s){END}|\.)?", starts=LETTERS)
def dotted_letters(found: Found) -> Said:
    said = spelled(found[1].replace(".", ""))
    return said + "'s" if found[2] else said + found.stop()


@rule(r"([A-Z])\.(?= ?[A-Z]|,| [a-z])", starts=CAPITALS)
def initial(found: Found) -> Said:
    is_among_initials = found.follows(r"\b[A-Z]\. ?") or found.precedes(r" ?[A-Z]\.")
    if not is_among_initials and (found.before.lower() in _LETTER_LABELS or is_numeral(found)):
        return None
    if found[1] == "I" and not (is_among_initials or found.follows_name):
        return None
    if found.starts_line and found.start and not is_among_initials:
        return found[1] + ","
    return found[1] + found.stop()


@rule(rf"([A-Z])\.(\d{{3}}){END}", starts=CAPITALS)
def standard(found: Found) -> Said:
    return f"{found[1]} dot {label(found[2])}"


@rule(r"([a-z])\.(?= \S)", starts=LETTERS, triggers=["a"])
def list_letter(found: Found) -> Said:
    return found[1].upper() + "," if found.starts_line else None


@rule(rf"([A-Za-z]){_SUFFIX}{END}(?!['’][A-Za-z])", starts=LETTERS, triggers=["a"])
def single_letter(found: Found) -> Said:
    letter, suffix = found[1], "'" + found["suffix"][1:].lower() if found["suffix"] else ""
    is_word = (
        (letter in "Ii" and suffix != "'s")
        or (letter in "Aa" and not suffix and _is_article(found))
        or (letter == "n" and found.follows("['’]"))
    )
    if is_word:
        return "and" if letter == "n" else letter.lower() + suffix
    return letter.upper() + suffix if suffix in ("", "'s") else letter.lower() + suffix


@rule(rf"([A-Z]{{2,}})(?:(?P<plural>s)|{_SUFFIX}){END}(?!['’][A-Za-z])", starts=CAPITALS)
def capitals(found: Found) -> Said:
    letters, suffix = found[1], found["suffix"][1:].lower()
    if len(letters) > _LONGEST_WORD or re.search(r"[^AEIOU]([AEIOU])\1\1|(.)\2{3}", letters):
        return None
    if suffix not in ("", "s"):
        return f"{letters.lower()}'{suffix}"
    is_shouted = _is_shouted(found)
    if found.follows(r"(?i:\b(?:nasdaq|nyse|lse|tsx|asx|otc): ?|\bticker(?: symbol)?:? )"):
        said = read_ticker(letters)
    elif letters in _WORDS_OR_INITIALISMS and _is_noun(found, is_shouted):
        said = spelled(letters)
    else:
        said = read_capitals(letters, is_shouted)
    if suffix or (found["plural"] and said[-1].isupper()):
        return said + "'s"
    return said + found["plural"]


@rule(rf"[A-Z]{{1,3}}(?:&[A-Z]{{1,3}})+(['’]?s)?{END}", starts=CAPITALS)
def letters_with_ampersand(found: Found) -> Said:
    parts = found.text.removesuffix(found[1]).split("&")
    return " and ".join(map(spelled, parts)) + "'s" * bool(found[1])


@rule(r"([A-Za-z]{3,20})!(?= [a-z])", starts=LETTERS)
def name_with_exclamation_mark(found: Found) -> Said:
    """ "Panic! at the Disco" or "the vec! macro", though not "by Jove! what a day"."""
    is_inside = found.before.islower() and not found.precedes(r" (?:wh|how|[aoh]h|and|but)")
    is_name = is_inside and found[1].istitle() and found.after not in PRONOUNS | AUXILIARIES
    is_macro = found.after in ("macro", "macros")
    return found[1].lower() if is_name or is_macro or found[1] in _EXCLAIMED_NAMES else None


@rule(r"([A-Za-z]{2,})\((e?s)\)", starts=LETTERS)
def optional_plural(found: Found) -> Said:
    return (found[1] + found[2]).lower() if is_plain(found[1].lower()) else None


@rule(
    r"(?i:([b-df-hj-np-tv-z]{1,3}|[aeiou])-(?:\1-){0,3}(?=\1)([a-z]{2,}(?:['’][a-z]+)?))",
    starts=LETTERS,
)
def stammer(found: Found) -> Said:
    """ "W-what" or "b-b-but", though not "T-test" or "S-shaped"."""
    whole, count = found[2].lower().replace("’", "'"), found.text.count("-")
    is_small_word = whole.partition("'")[0] in SENTENCE_OPENERS or whole in _OFTEN_STAMMERED
    is_in_speech = found.follows(r"""(?:^| )["“‘']""") and whole not in _NAMED_BY_LETTERS
    is_likely = count > 1 or len(found[1]) > 1 or is_small_word or is_in_speech
    if whole == found[1].lower() or not is_likely:
        return None
    return f"{found[1].lower()}- " * count + whole


@rule(rf"[A-Za-z]++(?:['’][A-Za-z]++)*{END}", starts=LETTERS)
def word(found: Found) -> Said:
    lower = found.text.lower().replace("’", "'")
    stem, apostrophe, suffix = lower.partition("'")
    is_mixed = re.search("[a-z][A-Z]|[A-Z]{2}[a-z]", found.text[: len(stem)])
    if suffix in ("", "s") and len(stem) > 1:
        if said := read_mixed(found.text[: len(stem)].removesuffix("s")):
            return said + "'s" * bool(suffix or found.text.endswith("s"))
        is_name = found.text.istitle() and has_vowel(stem) and not is_initialism(stem)
        if is_initialism(stem) if is_mixed else is_spelled_in_lower_case(stem) and not is_name:
            return _ending_in(spell_out(stem, found.start), apostrophe + suffix, found.end)
        if is_mixed and not _is_name(found.text, stem):
            pieces = read_code(found.text[: len(stem)], found.start)
            return _ending_in(pieces, apostrophe + suffix, found.end)
    lower = DRAWN_OUT.sub(r"\1\1\1", lower) if is_interjection(lower) else shortened(lower)
    return lower if len(lower) <= _LONGEST_WORD else _broken_up(lower, found)


@rule(
    rf"(?=[A-Za-z]*+\d|\d++[A-Za-z])[A-Za-z0-9]++(?:(?<=[A-Za-z]\d)\.\d++)?(['’]s{END})?",
    starts=LETTERS + DIGITS,
)
def code(found: Found) -> Said:
    text = found.text.removesuffix(found[1])
    # A number with a word or a multiplier run on to it is better read as the two things it is.
    if re.fullmatch(r"\d+(?:[x×]\d+[a-z]{1,2}|[a-z]{4,})", text):
        return None
    if re.fullmatch(r"[FC]Y0\d", text):
        return f"{spelled(text[:2])} {two_digits(int(text[2:]))}"
    if re.fullmatch(r"[A-Z]{2,}\d+s", text):  # "MP3s"
        *letters, (start, _, said) = read_code(text[:-1], found.start)
        return [*letters, (start, found.end, as_plural(said))]
    return _ending_in(read_code(text, found.start), "'s" * bool(found[1]), found.end)


def read_code(text: str, start: int) -> list[Piece]:
    """Letters and digits run together: "MP3", "getUserName", "8f14e45f"."""
    parts = list(re.finditer(_PARTS, text))
    is_random = sum(part[0].isdigit() for part in parts) > 2 or text.startswith("0x")
    if is_random or (len(parts) > 4 and len(text) < 2.2 * len(parts)):
        return spell_out(text, start)
    return [(start + part.start(), start + part.end(), _read_part(part[0])) for part in parts]


def spell_out(text: str, start: int) -> list[Piece]:
    """Letter by letter and digit by digit, each group with a span of its own."""
    names = [digits(each) or each.upper().replace(".", "point") for each in text]
    return [
        (start + first, start + last, " ".join(names[first:last]) + "/" * (last < len(text)))
        for first, last in groups(len(text))
    ]


def _ending_in(pieces: list[Piece], suffix: str, end: int) -> list[Piece]:
    start, _, said = pieces[-1]
    return [*pieces[:-1], (start, end, said + suffix)]


def _read_part(part: str) -> str:
    if part[0].isdigit():
        return " point ".join(map(label, part.split(".")))
    if part[:-1].isupper() and len(part) > 2 and part.endswith("s"):
        said = read_capitals(part[:-1])
        return said + ("'s" if said[-1].isupper() else "s")
    said = read_fragment(part)
    if " " in said or len(said) <= _LONGEST_WORD:
        return said
    return " ".join(said[first:last] for first, last in _cuts(said))


def _is_name(written: str, stem: str) -> bool:
    has_prefix = re.fullmatch(r"(?:Ma?c|De|Di|Du|La|Le|Van|Fitz)[A-Z]+[a-z]*(?:['’]s)?", written)
    return bool(has_prefix or stem in ACRONYMS or (len(stem) > 3 and look_up(stem)))


def _is_article(found: Found) -> bool:
    if not found.precedes(r""" ["“'‘($£€#_*~]*\w|-[a-z]+ing|…|\.\.\.|--|—| [-–—]"""):
        return False
    is_operand = found.after in ("and", "or", "is", "to", "through", "was") or found.precedes(
        r" [b-zB-HJ-Z]\b(?![-'’.&\d])"
    )
    if is_operand:
        return False
    if found.text == "a" or not found.before:
        return True
    if found.before.lower() in _LETTER_LABELS:
        return found.before.isupper() and found.after.isupper()
    return found.after[:1].isupper() or found.before.isupper()


def _is_shouted(found: Found) -> bool:
    """Whether a neighbour in capitals is an ordinary word."""
    before = re.findall(r"[A-Za-z]+", found.left)[-1:]
    after = re.findall(r"[A-Za-z]+", re.split(r"[.!?]", found.right)[0])[:1]
    return any(
        each.isupper() and len(each) > 1 and " " not in read_capitals(each)
        for each in (*before, *after)
    )


def _is_noun(found: Found, is_shouted: bool) -> bool:
    """Whether "US", "IT" or the like names something, rather than being a stressed word."""
    letters, before, after = found[1], found.before.lower(), found.after.lower()
    if letters in ("AD", "DOT", "ERA"):
        return not is_shouted
    if letters == "IT" and found["suffix"]:
        return False
    if letters in ("US", "IT") and not is_shouted:
        is_stressed = letters == "IT" and before in ("is", "was", "do", "did", "that's")
        return not (is_stressed and not after) and not found.precedes("!")
    if letters == "AM":
        return found.follows(r"\d |\b(?:the|on) |FM/") or after == "radio"
    if is_shouted:
        is_opening = letters == "US" and not before and bool(after)
        return before in ("the", "an") or is_opening
    if letters in ("WHO", "OR", "ACT", "SAT"):
        is_named = letters == "WHO" and (after in ("said", "says") or before in PREPOSITIONS)
        return before in DETERMINERS or is_named or after in ("score", "scores", "prep")
    return before not in AUXILIARIES


def _broken_up(word: str, found: Found) -> list[Piece]:
    cuts = _cuts(word)
    if len(word) < len(found.text):
        return [(found.start, found.end, " ".join(word[first:last] for first, last in cuts))]
    return [(found.start + first, found.start + last, word[first:last]) for first, last in cuts]


def _cuts(word: str) -> list[tuple[int, int]]:
    """Sayable stretches of a very long word: known words where there are any, else syllables."""
    cuts, start = [], 0
    while len(word) - start > _LONGEST_WORD // 2:
        lengths = range(min(_LONGEST_WORD, len(word) - start), 3, -1)
        length = next((n for n in lengths if look_up(word[start : start + n])), 0)
        if not length:
            syllables = re.match(r".{6,11}?[aeiouy][^aeiouy]??(?=[^aeiouy][aeiouy])", word[start:])
            length = syllables.end() if syllables else 10
        cuts.append((start, start + length))
        start += length
    return cuts + [(start, len(word))] * (start < len(word))
