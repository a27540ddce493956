"""Presentation MathML in words, as a person reads it aloud.

A comma shows where a fraction, a root or an exponent ends. Notation that is not known here is
never guessed at: the whole formula is refused.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice, pairwise

from declaim.documents.formats.formulas import vocabulary
from declaim.documents.formats.runs import SPELLED, Run, wording
from declaim.documents.formats.tree import Element, node
from declaim.documents.manuscript import one_line

TOO_HARD = "a formula that is too hard to say"

_MAX_DEPTH = 30
_MAX_STACKED_FRACTIONS = 2
_ROWS = frozenset("math mrow mstyle mpadded semantics mtd mtr".split())
_TOKENS = frozenset("mi mo mn mtext ms mspace".split())
_SILENT = frozenset("annotation annotation-xml mphantom maligngroup malignmark none".split())
_SCRIPTS = {
    **dict.fromkeys(("msub", "munder"), (1, None)),
    **dict.fromkeys(("msup", "mover"), (None, 1)),
    **dict.fromkeys(("msubsup", "munderover"), (1, 2)),
}
"""Which child is the lower script, and which the upper."""
_TOKEN = re.compile(r"\d*\.?\d+|\S")
_WORD_OR_TOKEN = re.compile(rf"[A-Za-z]+|{_TOKEN.pattern}")
_INVISIBLE = str.maketrans("", "", "\u2061\u2062\u2063\u2064\u200b&")
_NUMBER = re.compile(r"[\d,]*\.?\d+")
_THOUSANDS = re.compile(r"\d{3}(?:\.\d+)?")
_GREEK = re.compile(r"GREEK (?:SMALL|CAPITAL) LETTER (?:FINAL )?(\w+)")
_OPENING, _CLOSING = frozenset("([{⟨"), frozenset(")]}⟩")
_PUNCTUATION = frozenset(",;:.?)")
_OPERATOR_NAMES = frozenset(vocabulary.OPERATORS.values())


class TooHardError(Exception):
    """The formula cannot be said without the risk of changing it."""


class _Letter(str):
    """A variable. It is said by its name, so that "5 m" is not five meters."""


def speak_formula(math: Element) -> list[Run]:
    """Raises TooHardError."""
    runs: list[Run] = []
    for before, word in pairwise(["", *_tidy(_row([math], 0))]):
        if before not in ("", "(", "$") and word not in _PUNCTUATION:
            # Two numbers in a row would be heard as one.
            runs.append(Run(", " if before[-1].isdigit() and word[0].isdigit() else " "))
        runs.append(Run(word, reading=SPELLED if isinstance(word, _Letter) else wording(word)))
    return runs


def speak_exponent(text: str) -> str:
    """The words that follow a base: "squared" for "2". Raises TooHardError."""
    return " ".join(_power(_row(tokenize(text), 0))).replace(" ,", ",")


def tokenize(text: str, *, words: bool = False) -> list[Element]:
    """Text such as "2x+1" as MathML's tokens. Letters in a row are variables, or else `words`."""
    return [
        Element("mn" if token[-1].isdecimal() else "mi", children=[token])
        for token in (_WORD_OR_TOKEN if words else _TOKEN).findall(text)
    ]


def _tidy(words: list[str]) -> list[str]:
    """Drop needless pauses: commas before other punctuation, and the brackets of "f of (x)"."""
    tidy: list[str] = []
    for word, after in pairwise([*words, "."]):
        if word == ")" and tidy[-3:-1] == ["of", "("]:
            del tidy[-2]
        elif word and not (word == "," and after in _PUNCTUATION):
            tidy.append(word)
    return tidy


def _words(element: Element, depth: int) -> list[str]:
    if depth > _MAX_DEPTH:
        raise TooHardError
    tag, parts = element.tag, element.elements()
    if tag in _TOKENS:
        return _token(element)
    if element.own_text().strip():
        raise TooHardError
    if tag == "menclose" and "box" in element.get("notation"):
        return _row(parts, depth + 1)
    if tag == "msqrt":
        return ["the square root of", *_row(parts, depth + 1), ","]
    if tag == "mtable":
        return _lines(parts, depth + 1)
    if tag in _SCRIPTS and len(parts) == 2 + all(_SCRIPTS[tag]):
        return _scripted(element, depth + 1)
    if tag in ("mfrac", "mroot") and len(parts) == 2:
        first, second = (_row([part], depth + 1) for part in parts)
        return _fraction(element, first, second) if tag == "mfrac" else _root(first, second)
    raise TooHardError


def _text(element: Element) -> str:
    """A token's characters, or nothing if the element is more than one token."""
    parts = list(islice(_flatten([element]), 2))
    is_token = len(parts) == 1 and parts[0].tag in _TOKENS
    return one_line(parts[0].text().translate(_INVISIBLE)) if is_token else ""


def _token(element: Element) -> list[str]:
    text = _text(element)
    if element.get("linebreak") == "newline":
        return [";"]
    for names in (vocabulary.OPERATORS, vocabulary.SYMBOLS, vocabulary.FUNCTIONS):
        if text in names:
            return [names[text]]
    if text in vocabulary.LARGE_OPERATORS:
        return [vocabulary.LARGE_OPERATORS[text], "of"]
    if text in _OPENING or text in _CLOSING:
        return ["(" if text in _OPENING else ")"]
    if element.tag in ("mtext", "ms") or text in ("", "$", "£", "€") or text in _PUNCTUATION:
        return [text] if text else []
    # Bold, italic and double-struck letters have code points of their own.
    plain = unicodedata.normalize("NFKC", text) if text.isalpha() or text.isdecimal() else text
    if len(plain) == 1 and (greek := _GREEK.match(unicodedata.name(plain, ""))):
        return [greek[1].lower().replace("lamda", "lambda")]
    if plain.isalpha():
        is_unit = element.get("mathvariant") == "normal"
        return [_Letter(plain) if len(plain) == 1 and not is_unit else plain]
    if _NUMBER.fullmatch(plain) or re.fullmatch("[A-Za-z ]+", plain):
        return [plain]
    if len(tokens := tokenize(text, words=True)) > 1:
        return _row(tokens, 0)
    raise TooHardError


def _flatten(elements: list[Element]) -> Iterator[Element]:
    """Elements without the rows around them, which a reader does not see."""
    waiting = elements[::-1]
    while waiting:
        element = waiting.pop()
        if element.tag in _ROWS:
            for letter in element.elements("mi") if element.get("mathvariant") else ():
                letter.attributes.setdefault("mathvariant", element.get("mathvariant"))
            for child in reversed(element.children):
                waiting += tokenize(child)[::-1] if isinstance(child, str) else [child]
        elif element.tag == "mfenced":
            signs = {"open": "(", "close": ")", "separators": ","} | element.attributes
            mark = signs["separators"].strip()[:1]
            inner = [x for part in element.elements() for x in (node("mo", mark), part)][1:]
            waiting += [node("mo", signs["close"]), *inner[::-1], node("mo", signs["open"])]
        elif element.tag not in _SILENT:
            yield element


def _base(element: Element) -> str:
    """The token that an element begins with, which scripts may follow."""
    parts = element.elements()
    return _text(parts[0] if element.tag in _SCRIPTS and parts else element)


def _row(elements: list[Element], depth: int) -> list[str]:
    items = list(_visible(list(_flatten(elements))))
    signs = [_base(item) for item in items]
    has_fence = {sign for sign, (end, _) in vocabulary.FENCES.items() if _pairs(signs, sign, end)}
    words: list[str] = []
    awaited: list[str] = []
    brackets = 0
    for index, (item, sign) in enumerate(zip(items, signs, strict=True)):
        before = items[index - 1] if index else Element("")
        if item.tag == "mtable" and _text(before) in ("(", "[", "|", "‖"):
            raise TooHardError  # A matrix.
        if awaited[-1:] == [sign]:
            awaited.pop()
            closed = Element(item.tag, {}, [node("mo", ","), *item.elements()[1:]])
            words += _words(closed, depth) if item.tag in _SCRIPTS else [","]
        elif sign in has_fence and item.tag not in _SCRIPTS:
            awaited.append(vocabulary.FENCES[sign][0])
            words.append(vocabulary.FENCES[sign][1])
        else:
            brackets += (sign in _OPENING) - (sign in _CLOSING)
            recent = items[max(index - 2, 0) : index]
            _continue_row(words, _words(item, depth), recent, item, brackets > 0)
    return words


def _visible(items: list[Element]) -> Iterator[Element]:
    """Leave out the invisible operators, except where they keep two numbers apart."""
    for item, following in pairwise([*items, Element("")]):
        if item.tag not in ("mo", "mi") or _text(item):
            yield item
        elif (sign := {"\u2062": "×", "\u2063": ","}.get(item.text().strip())) and (
            following.tag == "mfrac" or _NUMBER.fullmatch(_base(following))
        ):
            yield node("mo", sign)


def _pairs(signs: list[str], opening: str, closing: str) -> bool:
    return signs.count(opening) % 2 == 0 if opening == closing else closing in signs


def _continue_row(
    words: list[str], added: list[str], recent: list[Element], item: Element, in_brackets: bool
) -> None:
    """Add an item's words, with what it means for it to stand just after the `recent` items."""
    second_last, last = ["", "", *map(_text, recent)][-2:]
    is_number = bool(_NUMBER.fullmatch(_base(item)))
    follows_number = bool(_NUMBER.fullmatch(last))
    is_separated = is_number and _NUMBER.fullmatch(second_last)
    if added and ((follows_number and is_number) or _spells_word(recent, item)):
        added[0] = words.pop() + added[0]
    elif follows_number and item.tag == "mfrac" and "⁄" in added[0]:
        added[0] = f"{words.pop()} {added[0]}"
    elif is_number and last == ".":
        added[0] = "".join(words[-2 if is_separated else -1 :]) + added[0]
        del words[-2 if is_separated else -1 :]
    elif is_separated and last == ":":
        words[-1] = "to"
    elif is_separated and _THOUSANDS.fullmatch(_base(item)) and recent[-1].tag == "mspace":
        added[0] = f"{words.pop()},{added[0]}"
    elif is_separated and _THOUSANDS.fullmatch(_base(item)) and last == "," and not in_brackets:
        words[-2:], added[0] = [], f"{words[-2]},{added[0]}"
    elif (added[:1] == ["("] or item.tag in ("msqrt", "mroot")) and (
        follows_number or (recent and _base(recent[-1]) in _CLOSING)
    ):
        words.append("times")
    elif added[:1] == ["("] and recent and _base(recent[-1]) in {*"fghFPO", *vocabulary.FUNCTIONS}:
        words += ["of"] * (not words[-1].endswith("of"))
    words += added


def _spells_word(recent: list[Element], item: Element) -> bool:
    """Whether two upright letters stand together, as in a unit."""
    pair = [*recent[-1:], item]
    return len(pair) == 2 and all(
        x.tag == "mi" and x.get("mathvariant") == "normal" and re.fullmatch("[A-Za-z]", _text(x))
        for x in pair
    )


def _is_term(words: list[str]) -> bool:
    """Whether words are one term, with no sum or relation that could seem to go on."""
    return not _OPERATOR_NAMES.intersection(words[1:]) and "," not in words


def _fraction(element: Element, above: list[str], below: list[str]) -> list[str]:
    if re.fullmatch(r"0+\.?0*[a-z]*", element.get("linethickness")):
        return [*above, "choose", *below, ","]
    if not above or not below or _height(element) > _MAX_STACKED_FRACTIONS:
        raise TooHardError
    if len(above) == len(below) == 1 and re.fullmatch(r"\d\d?/\d\d?", f"{above[0]}/{below[0]}"):
        return [f"{above[0]}⁄{below[0]}"]
    if _is_term(above) and _is_term(below):
        return [*above, "over", *below, ","]
    return ["the fraction", *above, ",", "over", *below, ","]


def _height(element: Element) -> int:
    return (element.tag == "mfrac") + max(map(_height, element.elements()), default=0)


def _root(radicand: list[str], degree: list[str]) -> list[str]:
    if len(degree) != 1:
        raise TooHardError
    name = {"2": "square", "3": "cube", "n": "nth"}.get(degree[0])
    if not name and not degree[0].isdecimal():
        return ["the", *degree, "root of", *radicand, ","]
    return [f"the {name or ordinal(degree[0])} root of", *radicand, ","]


def ordinal(digits: str) -> str:
    ending = {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1]) if digits[-2:-1] != "1" else None
    return digits + (ending or "th")


def _scripted(element: Element, depth: int) -> list[str]:
    parts = element.elements()
    lower, upper = (parts[at] if at else Element("mrow") for at in _SCRIPTS[element.tag])
    name, below = _text(parts[0]), _row([lower], depth)
    if name in vocabulary.LARGE_OPERATORS:
        return _large_operator(name, below, _row([upper], depth))
    base = _row(parts[:1], depth)
    accent = vocabulary.ACCENTS.get(_text(upper))
    if element.tag == "mover" and accent and not _base(element).isdigit():
        return [*base, accent]
    if element.tag in ("mover", "munder", "munderover"):
        raise TooHardError
    if len(list(_flatten(parts[:1]))) > 1 and base[-1:] != [")"] and not _is_term(base):
        base = ["(", *base, ")"]
    if below:
        base += ["base" if name == "log" else "sub", *below]
        base += ["of"] if name == "log" and not _text(upper) else [","] * (not _is_term(below))
    if sign := vocabulary.RAISED_SIGNS.get(_text(upper)):
        return [*base, sign]
    above = _row([upper], depth)
    if name in vocabulary.FUNCTIONS and above == ["minus", "1"]:
        return ["inverse", *base]
    # With no base it is a mass number, as in carbon 14.
    return [*base, *_power(above)] if base else above


def _power(exponent: list[str]) -> list[str]:
    if not exponent or exponent[-1] in ("plus", "minus"):  # The charge of an ion.
        return exponent
    if exponent in (["2"], ["3"]):
        return ["squared" if exponent == ["2"] else "cubed"]
    if len(exponent) == 1 and exponent[0].isdecimal() and 0 < len(exponent[0].lstrip("0")) < 3:
        return ["to the", ordinal(exponent[0])]
    if len(exponent) == 1 + (exponent[0] == "minus"):
        return ["to the", *exponent]
    return ["to the power of", *exponent, ","]


def _large_operator(name: str, below: list[str], above: list[str]) -> list[str]:
    opening = "as" if name == "lim" else "from" if above else "over"
    limits = [opening, *below] * bool(below) + ["to", *above] * bool(above)
    return [vocabulary.LARGE_OPERATORS[name], *limits, "of"]


def _lines(rows: list[Element], depth: int) -> list[str]:
    """Equations or cases, one under another."""
    words: list[str] = []
    for row in rows:
        cells = [_row([cell], depth) for cell in row.elements()]
        for cell in filter(None, cells):
            is_joined = not words or _OPERATOR_NAMES.intersection([cell[0], words[-1]])
            words += cell if is_joined or words[-1] == ";" else [",", *cell]
        words.append(";")
    return words[:-1]
