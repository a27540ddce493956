"""The "and" of British numbers: "one hundred and five"."""

from collections.abc import Callable, Iterable, Iterator
from itertools import dropwhile, groupby

from declaim.core.script import Mark
from declaim.languages.en.numbers import cardinal, ordinal
from declaim.languages.items import Item

_BELOW_A_HUNDRED = frozenset(
    say(value).split()[-1] for value in range(1, 100) for say in (cardinal, ordinal)
)
_SCALES = frozenset(cardinal(10**power).split()[-1] for power in (2, *range(3, 19, 3)))


def with_and(items: Iterable[Item], is_ordinal: Callable[[Item], bool]) -> Iterator[Item]:
    """Add "and" to the numbers that rules have written out, never to the writer's own words.

    `is_ordinal` tells the "second" of "102nd" from that of "a 100 s delay".
    """
    for _, same_span in groupby(items, lambda item: (item.start, item.end)):
        words = list(same_span)
        for at, item in enumerate(words, 1):
            yield item
            if item.word in _SCALES and item.mark is Mark.NONE:
                rest = [
                    each.word for each in words[at:] if each.word != "second" or is_ordinal(each)
                ]
                if _takes_and(item.word, rest):
                    yield Item("and", item.start, item.end)


def _takes_and(scale: str, rest: list[str]) -> bool:
    """Above the hundreds, it stands only before a number's last part: "a million and fifty"."""
    if not rest or rest[0] not in _BELOW_A_HUNDRED:
        return False
    after = next(dropwhile(_BELOW_A_HUNDRED.__contains__, rest), "")
    return scale == "hundred" or after.removesuffix("th") not in _SCALES
