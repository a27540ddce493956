"""Mathematics and science in plain text: Greek letters, signs, and raised or lowered characters."""

import re
import unicodedata

from declaim.languages.en.numbers import as_ordinal, cardinal, fraction, number
from declaim.languages.en.rules.rule import CAPITALS, DIGITS, END, Found, Said, rule, table
from declaim.languages.items import Unspoken
from declaim.languages.patterns import one_of

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED_DIGITS = "₀₁₂₃₄₅₆₇₈₉"
_RAISED = RAISED_DIGITS + "⁺⁻ⁿⁱˣ"
_LOWERED = _LOWERED_DIGITS + "₊₋ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣ"
_GREEK = "".join(chr(code) for code in (*range(0x391, 0x3A2), *range(0x3A3, 0x3AA)))
_GREEK += _GREEK.lower() + "σς"
CHARACTER_FORMS = (
    {character: character for character in _RAISED + _LOWERED}
    | {
        variant: unicodedata.normalize("NFKC", variant)
        for variant in ("\u2126", *"ϕϵϑϖϱϰ", *map(chr, range(0x1D6A8, 0x1D7CA)))
    }
    | {"∆": "Δ", "⩽": "≤", "⩾": "≥", "≦": "≤", "≧": "≥", "⨯": "×", "⅟": "1⁄"}
)
"""What cleaning must leave for these rules, and the variants of letters and signs."""

_SIGNS = table(
    """×|⋅|∗=times; ÷=divided by; ±|+/-=plus or minus; ∓=minus or plus; ∞=infinity;
    √=the square root of; ∛=the cube root of; ∜=the fourth root of; ∑=the sum of; ∏=the product of;
    ∫|∮=the integral of; ∂=partial; ∇=del; ∈=in; ∉=not in; ∪=union; ∩=intersection;
    ∅=the empty set; ∀=for all; ∃=there exists; ¬=not; ∧=and; ∨=or; ⊕=plus; ∘=composed with;
    ∴=therefore; ∵=because; ⇔|⟺=if and only if; ⟹=implies; ↦=maps to; ∠=angle; ⌀=diameter;
    ħ|ℏ=H bar; ℵ=aleph; ‰=per mille; ‱=per ten thousand; ≠=is not equal to;
    ≡=is equivalent to; ≅=is congruent to; ∝=is proportional to; ⊂|⊆=is a subset of;
    ⊃|⊇=is a superset of; ⊥=is perpendicular to; ∥=is parallel to"""
) | {"=": "equals", "==": "equals", "≔": "is defined as", "!=": "is not equal to"}
_COMPARISONS = table(
    """≤=less than or equal to; ≥=greater than or equal to;
    ≈|≃=approximately; ∼=about;
    ≪=much less than; ≫=much greater than; ≲=at most about; ≳=at least about"""
) | {"<": "less than", ">": "greater than"}
_COMPARISONS |= {"<=": _COMPARISONS["≤"], ">=": _COMPARISONS["≥"]}
_VARIABLE = rf"(?:(?<![A-Za-z'’])[A-Za-z]|[{_GREEK}{_LOWERED}])"
_POWERED_WORDS = (
    r"\b(?:mc|sin|cos|tan|[cmkμn]m|ft|mi|yd|sec|feet|(?<=\d )in"
    r"|(?:[a-z]*met(?:er|re)|mile|yard|inche?|second)s?)"
)
_MENU = (
    r"\b(?:(?i:(?:go|going|navigate) to|choose|click|tap) |(?=Settings (?:>|$)))"
    r"(?:[A-Z][a-z][\w-]* (?:[&>] )?)+"
)
_NOTE_MARK = Unspoken("footnote mark")


@rule(one_of(_SIGNS), starts="".join(sign[0] for sign in _SIGNS))
def sign(found: Found) -> Said:
    return _SIGNS[found.text]


@rule(one_of(_COMPARISONS), starts="".join(_COMPARISONS))
def comparison(found: Found) -> Said:
    is_statement = found.follows(rf"(?:[\d{_RAISED}]|{_VARIABLE}) ?")
    if found.text in "<>":  # These also enclose tags and addresses, and mark quoted lines.
        if found.text == ">" and found.follows(_MENU) and found.precedes(" [A-Z][a-z]"):
            return "then"
        is_between = found.follows(r"[\w)%] ") and found.precedes(r" [\w$(-]")
        is_between |= is_statement and found.precedes(rf"[A-Za-z{_GREEK}](?![\w>@/])")
        is_bound = found.precedes(r" ?[$£€]?[-−]?\.?\d") and not found.follows("^")
        opens_with_bound = found.follows("^") and found.precedes(r"[$£€]?\d")
        if not (is_between or is_bound or opens_with_bound) or found.follows(r"(?<!\w)<\w[^>]*"):
            return None
    return "is " * is_statement + _COMPARISONS[found.text]


@rule("[·∙*]", starts="·∙*")
def product(found: Found) -> Said:
    operand = rf"(?:[\d){_RAISED}]|{_VARIABLE})"
    is_tight = found.follows(operand) and found.precedes(rf"[\d(]|[A-Za-z{_GREEK}](?![\w*])")
    is_spaced = found.follows(operand + " ") and found.precedes(rf" (?:[\d.]+|[a-z]\b|[{_GREEK}])")
    is_list = found.precedes(r" \d+ [A-Za-z]") and not found.mentions("=")
    return "times" if is_tight or (is_spaced and not is_list) else None


@rule(r"['’]{1,2}(?=\()", starts="'’")
def prime(found: Found) -> Said:
    return "double " * (len(found.text) - 1) + "prime" if found.follows(_VARIABLE) else None


@rule(rf"[{_GREEK}]{{1,3}}(?![Ͱ-Ͽἀ-῾])", starts=_GREEK)
def greek_letters(found: Found) -> Said:
    """Symbols, as in "β-blocker" or "αβ T cells". Words of Greek are left to be reported."""
    is_among_greek = found.follows(r"[Ͱ-Ͽἀ-῾]{2} |[Ͱ-Ͽἀ-῾]") or found.precedes(r" [Ͱ-Ͽἀ-῾]{3}")
    is_word = len(found.text) == 3 and found.text != "αβγ" and re.search("[αεηιουω]", found.text)
    if is_among_greek or is_word:
        return None
    names = (unicodedata.name(letter).rpartition(" ")[2].lower() for letter in found.text)
    return " ".join(names).replace("lamda", "lambda")


@rule(rf"([{RAISED_DIGITS}]{{1,3}})[/⁄]([{_LOWERED_DIGITS}]{{1,3}})", starts=RAISED_DIGITS)
def raised_fraction(found: Found) -> Said:
    said = fraction(int(_plain(found[1])), int(_plain(found[2])))
    return "and " * found.follows(r"\d ?") + said


@rule(rf"(\d(?:\.\d+)?)[eE]([-+−]?\d{{1,3}}){END}", starts=DIGITS)
def scientific(found: Found) -> Said:
    return f"{number(found[1])} times ten {_power(found[2])}"


@rule(
    rf"\^(?P<typed>[-−]?(?:\d{{1,9}}(?:\.\d+)?|[a-z]\b)|(?=\())|[{_RAISED}]{{1,12}}",
    starts=_RAISED + "^",
)
def raised(found: Found) -> Said:
    """A power, an isotope's mass, or else the mark of a note."""
    if found.text[0] == "^":
        return _power(found["typed"]) if found.follows(r"[\w)]") else None
    written = _plain(found.text)
    if written[-1] in "+−":
        return _terms(written)
    is_isotope = found.precedes(r"[A-Z][a-z]?\b(?<!A|I)(?<!In|It|He|We|On|An|As|At|If|No|To|Of|By)")
    if found.follows(r"(?:^|[ (])") and is_isotope:
        return _terms(written)
    is_base = found.follows(rf"(?<!\d)\d{{1,3}}|000|{_VARIABLE}|{_POWERED_WORDS}")
    is_base |= found.follows(r"\([^()]*[-+−/*][^()]*\)") and not found.follows(r"[a-z]{3}\)")
    return _power(written) if not written.isdigit() or (is_base and written != "1") else _NOTE_MARK


@rule(rf"[{_LOWERED}]{{1,12}}(?:\.[{_LOWERED_DIGITS}]{{1,3}})?", starts=_LOWERED)
def lowered(found: Found) -> Said:
    is_base = found.follows(r"\d|\blog") and found.text[0] in _LOWERED_DIGITS
    return "base " * is_base + _terms(_plain(found.text))


@rule(
    rf"(?:[A-Z][a-z]?){{1,6}}(?=[{_LOWERED_DIGITS}]|[{RAISED_DIGITS}]?[⁺⁻](?![{RAISED_DIGITS}]))"
    rf"|(?<=[{_LOWERED_DIGITS}])(?:[A-Z][a-z]?){{1,6}}{END}"
    r"|(?:(?:Li|Na|Mg|Ca|Fe|Cu|Zn|Al|Ag|Ba|Si|Ti|Mn)\d?(?:Cl\d?|OH|O\d)"
    rf"|(?:Li|Na|Mg|Ca|Fe|Cu|Zn|Ag|Ba|[HK])\d?H?[CNPS]O[34]){END}",
    starts=CAPITALS,
)
def chemical_symbols(found: Found) -> Said:
    """With no lowered digits, only salts, oxides and acids, since "CoCo" and "NaN" are none."""
    return _terms(found.text)


def _power(written: str) -> str:
    if written in ("2", "3"):
        return "squared" if written == "2" else "cubed"
    if written.isdigit() and int(written):
        return f"to the {as_ordinal(cardinal(int(written)))}"
    return f"to the {_terms(written) or 'power'}"


def _terms(written: str) -> str:
    """Numbers, single letters and signs, one after another."""
    signs = {"+": "plus", "-": "minus", "−": "minus"}
    return " ".join(
        number(term) if term[0].isdigit() else signs.get(term, term.upper())
        for term in re.findall(r"\d+(?:\.\d+)?|.", written)
    )


def _plain(characters: str) -> str:
    return unicodedata.normalize("NFKC", characters)
