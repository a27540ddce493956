"""Word's equations (Office Math Markup) as MathML."""

from declaim.documents.formats.docx.styles import child, is_on, value
from declaim.documents.formats.formulas.speech import tokenize
from declaim.documents.formats.formulas.vocabulary import FUNCTIONS, LARGE_OPERATORS
from declaim.documents.formats.tree import Element, node

_STRUCTURES = {
    "f": ("mfrac", "num", "den"),
    "sSup": ("msup", "e", "sup"),
    "sSub": ("msub", "e", "sub"),
    "sSubSup": ("msubsup", "e", "sub", "sup"),
    "limLow": ("munder", "e", "lim"),
    "limUpp": ("mover", "e", "lim"),
    "sPre": ("mrow", "sup", "sub", "e"),
}
"""The MathML element for each, and the parts that it takes."""
_ROWS = frozenset("oMath e num den sup sub lim deg func fName box borderBox ins moveTo".split())
_NOT_MATH = ("del", "moveFrom", "phant", "bookmarkStart", "bookmarkEnd", "proofErr")


def to_mathml(equation: Element) -> Element:
    """A structure that is not known keeps its name, so that the formula is refused."""
    return node("math", _convert(equation))


def _convert(element: Element) -> Element:
    tag = element.tag

    def part(name: str) -> Element:
        return _convert(child(element, name) or Element("e"))

    def sign(name: str, default: str) -> Element:
        given = value(element, f"{tag}Pr", name)
        return node("mo", default if given is None else given)

    if tag == "r":
        return _run(element)
    if tag in _STRUCTURES:
        converted = node(_STRUCTURES[tag][0], *map(part, _STRUCTURES[tag][1:]))
        if value(element, "fPr", "type") == "noBar":
            converted.attributes["linethickness"] = "0"
        return converted
    if tag == "rad":
        degree = part("deg")
        return node("mroot", part("e"), degree) if degree.text() else node("msqrt", part("e"))
    if tag == "nary":
        return node("mrow", node("msubsup", sign("chr", "∫"), part("sub"), part("sup")), part("e"))
    if tag in ("acc", "bar"):
        return node("mover", part("e"), sign("chr", "^" if tag == "acc" else "¯"))
    inside = [x for x in element.elements() if not x.tag.endswith("Pr") and x.tag not in _NOT_MATH]
    parts = list(map(_convert, inside))
    if tag == "d":
        parted = [x for each in parts for x in (sign("sepChr", "|"), each)][1:]
        return node("mrow", sign("begChr", "("), *parted, sign("endChr", ")"))
    if tag in ("eqArr", "m"):
        return node("mtable", *(x if tag == "m" else node("mtr", x) for x in parts))
    return node("mrow" if tag in _ROWS else {"mr": "mtr"}.get(tag, tag), *parts)


def _run(run: Element) -> Element:
    """Word keeps "2x+1" in one run. Only its style tells a word from a row of variables."""
    text = "".join(part.text() for part in run.elements("t"))
    if text.strip() in FUNCTIONS or text.strip() in LARGE_OPERATORS:
        return node("mi", text)
    is_upright = any(is_on(x, "nor") or value(x, "sty") == "p" for x in run.elements("rPr"))
    tokens = tokenize(text, words=is_upright)
    for token in tokens if is_upright else ():
        token.attributes["mathvariant"] = "normal"
    return node("mrow", *tokens)
