import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.documents import parse_plain_text
from declaim.documents.formats.formulas.latex import speak_latex
from declaim.documents.formats.formulas.speech import TooHardError, speak_formula
from declaim.documents.formats.runs import Runs
from declaim.documents.formats.tree import Element
from declaim.languages.generic import has_extra
from declaim.text import read_script


@pytest.mark.parametrize(
    ("latex", "words"),
    [
        (r"2\frac{3}{4} + \frac{1}{n}x", "2 3⁄4 plus 1 over n, x"),
        (r"\frac{a+b}{2}", "the fraction a plus b, over 2"),
        (r"x^{n+1}+1", "x to the power of n plus 1, plus 1"),
        (r"6.02\times10^{23}", "6.02 times 10 to the 23rd"),
        (r"1{,}000 + 2\,500 + .5", "1,000 plus 2,500 plus .5"),
        (r"\{1,100\}", "(1, 100)"),
        (r"x_{1}2", "x sub 1, 2"),
        (r"2(a-b)^2", "2 times (a minus b) squared"),
        (r"\sqrt[5]{\Omega}", "the 5th root of omega"),
        (r"\lim_{x\to0} f'(x)", "the limit as x goes to 0 of f prime of x"),
        (r"\int_0^\infty e^{-x}", "the integral from 0 to infinity of e to the minus x"),
        (r"\log_2 8 = |{-3}|", "log base 2 of 8 equals the absolute value of minus 3"),
        (r"P(A|B) \not= \bar y", "P of (A given B) not equals y bar"),
        (r"\sin^{-1} 90^\circ", "inverse sine 90 degrees"),
        (r"\begin{align}a&=1\\b&=2\end{align}", "a equals 1; b equals 2"),
    ],
)
def test_latex(latex, words):
    assert str(Runs(speak_latex(latex))) == words


@pytest.mark.parametrize(
    "latex",
    [
        r"0.\overline{3}",
        r"\begin{pmatrix}1&2\end{pmatrix}",
        r"\frac{1}{1+\frac{1}{1+\frac{1}{x}}}",
        r"\unknown{1}",
        r"a \bowtie b",
        r"\frac{1",
        r"\def\a{\a\a}\a",
        pytest.param(r"\sqrt{" * 200 + "x" + "}" * 200, id="deep"),
    ],
)
def test_what_is_too_hard_is_a_problem(load, latex):
    loaded = load(f"Take\n$${latex}$$ now.", "a.md")
    assert loaded.texts == ["Take now."]
    assert [(x.text, x.place) for x in loaded.script.problems] == [(latex, "line 1")]


def test_a_variable_is_no_unit(hear):
    words, _ = hear(r"Either $5kg$ or $5\,\mathrm{kg}$.", "a.md")
    assert words == "either five k g or five kilograms"


@pytest.mark.parametrize("text", ["From $5 to $10.", "Either $5/$6 or US$ 7.", "$5 and 6$"])
def test_prices_are_no_formulas(load, text):
    assert load(text, "a.md").texts == [text]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("$19<sup>99</sup>", "$19.99"),
        ("1.5<sup>3</sup>", "1.5³"),
        ("(a+b)<sup>2</sup>.", "(a+b) squared."),
        ("5 miles<sup>2</sup>", "5 miles squared"),
        ("area = side<sup>2</sup>", "area = side squared"),
        ("10<sup>10<sup>100</sup></sup>", "10 to the power of 10¹⁰⁰,"),
        ("Use <sup>14</sup>C", "Use 14 C"),
        ("M<sup>lle</sup> Roy", "Mlle Roy"),
        ("In 1984<sup>3</sup> a dose<sup>b</sup>", "In 1984 a dose"),
        ("1<sup>1</sup>/<sub>2</sub>", "1 1⁄2"),
        ("Add <sup>1</sup>/2 cup", "Add 1/2 cup"),
        ("10<sup>3</sup>/mL", "10³/mL"),
        ("10 <sup>6</sup> cells", "10 to the 6th cells"),
        ("<math><mn>2</mn><mo>&it;</mo><mn>3</mn><mo>&it;</mo><mi>x</mi></math>", "2 times 3 x"),
        ("<math><mn>2</mn><msqrt><mn>3</mn></msqrt></math>", "2 times the square root of 3"),
        ("v<sub>1</sub><sup>2</sup> of H<sub>2</sub>O", "v sub 1 squared of H₂O"),
        ("CO~2~ in 5 m^2^, ~5 or ~6", "CO₂ in 5 m², ~5 or ~6"),
        ("<math><mn>1</mn><msup><mn>0</mn><mn>3</mn></msup></math>", "10 cubed"),
    ],
)
def test_raised_and_lowered_text(load, html, text):
    assert load(html, "a.md").texts == [text]


TOKENS = st.builds(
    lambda tag, text: Element(tag, children=[text]),
    st.sampled_from(["mi", "mo", "mn", "mtext", "mspace"]),
    st.sampled_from([*"xf+=()|.,:∑^", "", "lim", "log", "4", "56", "789"]),
)
TAGS = "mrow mfrac msqrt mroot msub msup msubsup mover mfenced mtable mtr mtd".split()
TREES = st.recursive(
    TOKENS,
    lambda inner: st.builds(
        lambda tag, children: Element(tag, children=children),
        st.sampled_from(TAGS),
        st.lists(inner, max_size=4),
    ),
    max_leaves=12,
)


@given(st.lists(TREES, max_size=6))
def test_any_formula_keeps_its_digits_or_is_refused(children):
    math = Element("math", children=children)
    try:
        words = str(Runs(speak_formula(math)))
    except TooHardError:
        return
    assert sorted(re.findall(r"\d", words)) == sorted(re.findall(r"\d", math.text()))


@pytest.mark.skipif(not has_extra(), reason="needs the languages extra")
def test_a_formula_is_read_in_the_documents_language():
    text = r"Nous savons que le résultat est $x^4 = \sqrt{2}$, ou bien y<sup>2</sup> avec le Times."
    phrases = read_script(parse_plain_text(text, read_as="markdown"))
    assert " ".join(word.word for phrase in phrases for word in phrase.words).endswith(
        "x puissance quatre égale la racine carrée de deux ou bien y au carré avec le times"
    )
