"""Tells a question that ends low (who, what, why...) from one that ends high (yes or no)."""

from collections.abc import Sequence

from declaim.script import Mark

_WH_WORDS = frozenset("who whom whose what when where which why how whence whither".split())
_AUXILIARIES = frozenset(
    """am is are was were do does did have has had can could will would shall should may might
    must isn't aren't wasn't weren't don't doesn't didn't haven't hasn't hadn't can't cannot
    couldn't won't wouldn't shan't shouldn't mustn't ain't""".split()
)
_LEAD_INS = frozenset(
    """and but or so then now well oh pray yet just exactly of to in on at by for from with about
    since until under upon through""".split()
)
_SUBJECTS = frozenset("i you he she it we they the a an this that my your his her our".split())


def question_mark(clauses: Sequence[Sequence[str]]) -> Mark:
    """Judge a question, given as the words between its commas, by how its main clause starts."""
    for index, clause in enumerate(clauses):
        words = _without_lead_ins(clause)
        if not words:
            continue
        if words[0] in _AUXILIARIES:
            return Mark.QUESTION
        if words[0].partition("'")[0] in _WH_WORDS:
            # "When you left, was it raining?" opens with a clause that asks nothing.
            is_subordinate = len(words) > 1 and words[1] in _SUBJECTS
            is_relative = index > 0 and words[0] in ("which", "who", "whom", "whose")
            if index == len(clauses) - 1 or not (is_subordinate or is_relative):
                return Mark.WH_QUESTION
    return Mark.QUESTION


def _without_lead_ins(clause: Sequence[str]) -> Sequence[str]:
    start = 0
    while start < len(clause) and clause[start] in _LEAD_INS:
        start += 1
    return clause[start:]
