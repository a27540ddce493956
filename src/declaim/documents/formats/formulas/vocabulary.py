"""What the signs and abbreviations of mathematics are called."""


def _table(entries: str) -> dict[str, str]:
    """Each entry is some signs, a space, and their name."""
    pairs = (entry.strip().split(" ", 1) for entry in entries.split(";"))
    return {sign: name for signs, name in pairs for sign in signs}


OPERATORS = _table(
    """+ plus; -−– minus; ± plus or minus; ∓ minus or plus; ×·⋅∗* times; ÷ divided by; /∕⁄ over;
    = equals; ≠ is not equal to; ≈≃ is approximately; ≡ is equivalent to; ≅ is congruent to;
    ≔≜ is defined as; ∼~ tilde; ∝ is proportional to; < is less than; > is greater than;
    ≤⩽≦ is less than or equal to; ≥⩾≧ is greater than or equal to; ≪ is much less than;
    ≫ is much greater than; →⟶ goes to; ↦ maps to; ← gets; ⇒⟹ implies; ⇔⟺ if and only if;
    ⇌ is in equilibrium with; ∈ in; ∉ not in; ⊂⊆ is a subset of; ⊃⊇ is a superset of; ∪ union;
    ∩ intersection; ∖⧵ without; ∧ and; ∨ or; ¬⧸ not; ∀ for all; ∃ there exists; ∴ therefore;
    ∘ composed with; ⊥⟂ is perpendicular to; ∥ is parallel to; ⊕ circled plus; ⊗ circled times;
    ∣| given"""
)
SYMBOLS = _table(
    """∞ infinity; ∂ partial; ∇ del; ∅⌀ the empty set; ℏħ h bar; ∠ angle; △ triangle; ∆ delta;
    ! factorial; % percent; ° degrees; ′' prime; ″ double prime; ‴ triple prime;
    …⋯ and so on; √ the square root of"""
)
LARGE_OPERATORS = _table(
    """∑ the sum; ∏ the product; ∫ the integral; ∬ the double integral; ∭ the triple integral;
    ∮ the contour integral; ⋃ the union; ⋂ the intersection"""
) | {"lim": "the limit", "max": "the maximum", "min": "the minimum"}
RAISED_SIGNS = _table(
    """∘° degrees; ′' prime; ″ double prime; ‴ triple prime; ∗*⋆ star; † dagger; ⊥⟂ perp;
    ⊤ transpose"""
)
ACCENTS = _table(
    """^ˆ\u0302 hat; ¯‾―_\u0304\u0305 bar; ~˜\u0303 tilde; ˙.\u0307 dot; ¨\u0308 double dot;
    →\u20d7 vector"""
)
FUNCTIONS = {
    "sin": "sine",
    "cos": "cosine",
    "tan": "tangent",
    "cot": "cotangent",
    "sec": "secant",
    "csc": "cosecant",
    "arcsin": "arc sine",
    "arccos": "arc cosine",
    "arctan": "arc tangent",
    "sinh": "hyperbolic sine",
    "cosh": "hyperbolic cosine",
    "tanh": "hyperbolic tangent",
    "log": "log",
    "ln": "natural log",
    "exp": "the exponential of",
    "det": "the determinant of",
}
FENCES = {
    "|": ("|", "the absolute value of"),
    "‖": ("‖", "the norm of"),
    "⌊": ("⌋", "the floor of"),
    "⌈": ("⌉", "the ceiling of"),
}
"""For each opening sign, the one that closes it and what the pair means."""
