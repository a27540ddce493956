"""Where a line of an English subtitle may end."""

_CLAUSE_OPENERS = frozenset(
    "and but or nor so yet because although though while whereas when where which who whom whose "
    "that if unless until since as than".split()
)
_PREPOSITIONS = frozenset(
    "about across after against among at before between by during for from in into of on over "
    "through to toward towards under upon with within without".split()
)
_DETERMINERS = frozenset("a an the my your his its our their every each no very".split())
_TITLES = frozenset("mr. mrs. ms. dr. st. prof. gen. sen. rev. no.".split())


def line_break_cost(last: str, following: str) -> float | None:
    if last in _DETERMINERS or last in _TITLES:
        return 8
    if last in _CLAUSE_OPENERS or last in _PREPOSITIONS:
        return 6
    if following in _CLAUSE_OPENERS:
        return 2.5
    return 3.5 if following in _PREPOSITIONS and following != "of" else None
