"""The part of a Script that is to be read."""

import re
from bisect import bisect
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import tee

from declaim.core.script import Phrase, Remark, Script
from declaim.errors import NothingToSayError, UsageError

_RANGE = re.compile(r"([0-9]{1,9})(?: *([-–]) *([0-9]{1,9})?)?")


def parse_chapters(text: str) -> list[tuple[int, int | None]]:
    """Read "1,3-5,9-" as pairs of first and last chapter, where None is the document's last."""
    ranges = []
    for item in text.split(","):
        match = _RANGE.fullmatch(item.strip())
        if match is None or not 1 <= int(match[1]) <= int(match[3] or match[1]):
            raise UsageError(
                f"cannot read {text!r} as chapters; count from 1, as in 2 or 1,3-5 or 9-"
            )
        is_open = match[2] and not match[3]
        ranges.append((int(match[1]), None if is_open else int(match[3] or match[1])))
    return ranges


def select_chapters(script: Script, wanted: str | int | None) -> Script:
    """Empty the other chapters, so that those that are left keep their numbers."""
    if wanted is None:
        return script
    count = len(script.chapters)
    numbers: set[int] = set()
    for first, last in parse_chapters(str(wanted)):
        if (last or first) > count:
            raise UsageError(
                f"there is no chapter {last or first}, as the document has {count}; "
                "list them with `declaim read --contents`"
            )
        numbers.update(range(first, (last or count) + 1))
    return keep_chapters(script, numbers)


def keep_chapters(script: Script, numbers: Container[int]) -> Script:
    """`select_chapters` by numbers from 1. Remarks with no span concern the whole, and stay."""
    chapters = tuple(
        chapter if number in numbers else replace(chapter, paragraphs=())
        for number, chapter in enumerate(script.chapters, 1)
    )
    filled = [number for number, each in enumerate(script.chapters, 1) if each.paragraphs]
    starts = [script.chapters[number - 1].paragraphs[0].span[0] for number in filled[1:]]

    def within(remarks: Iterable[Remark]) -> tuple[Remark, ...]:
        return tuple(
            x for x in remarks if not x.span or filled[bisect(starts, x.span[1])] in numbers
        )

    return replace(
        script, chapters=chapters, omitted=within(script.omitted), problems=within(script.problems)
    )


def chapter_title(script: Script, index: int) -> str:
    only_title = script.title if len(script.chapters) == 1 else None
    return script.chapters[index].title or only_title or f"Chapter {index + 1}"


def require_words(phrases: Iterable[Phrase], name: str) -> Iterator[Phrase]:
    """Return the phrases, or raise NothingToSayError at once if none of them has a word."""
    phrases, ahead = tee(phrases)
    if not any(phrase.words for phrase in ahead):
        problem = next((problem for phrase in phrases for problem in phrase.problems), None)
        cause = f" ({problem.reason})" if problem else ""
        raise NothingToSayError(f"{name} has nothing to say{cause}; give it some words")
    return phrases
