"""Skips, repeats and run-ons: the differences in a transcript that mishearing does not explain.

A recogniser often spells a word wrongly, splits it or joins it to the next, but it then writes
about as many letters as were spoken. So these rules compare amounts of letters.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from declaim.evaluation.errors import Mismatch, differences
from declaim.evaluation.normaliser import normalise

_AUDIBLE_LETTERS = 3
"""Recognisers drop and add "a" and "of" even in human speech."""
_MANY_LETTERS = 8
_LETTERS_IN_A_NAME = 4
"""A spelled letter may come back as "are" or "tea"."""
_LONGEST_REPEAT = 30


@dataclass(frozen=True, slots=True)
class HeardFault:
    kind: Literal["skip", "repeat", "run-on"]
    written: str
    heard: str

    def __str__(self) -> str:
        return f'{self.kind}: "{self.written}" heard as "{self.heard}"'


def find_faults(reference: str, transcript: str) -> list[HeardFault]:
    """Words that went unheard, words heard again, and speech after the last word."""
    written, heard = normalise(reference), normalise(transcript)
    faults = []
    for gap in _join_within_runs(differences(written, heard), written):
        lost, found = written[gap.written], heard[gap.heard]
        texts = " ".join(lost), " ".join(found)
        if not heard or _is_skip(lost, found):
            faults.append(HeardFault("skip", *texts))
        elif _is_repeat(written, heard, gap):
            faults.append(HeardFault("repeat", *texts))
        elif gap.heard.stop == len(heard) and _is_run_on(lost, found):
            faults.append(HeardFault("run-on", *texts))
    return faults


def _join_within_runs(gaps: list[Mismatch], written: list[str]) -> list[Mismatch]:
    """Join the gaps in a run such as "zero zero zero", where the alignment is arbitrary."""
    joined = gaps[:1]
    for gap in gaps[1:]:
        last = joined[-1]
        between = set(written[last.written.stop : gap.written.start])
        if len(between) == 1 and between <= {*written[last.written], *written[gap.written]}:
            joined[-1] = Mismatch(
                slice(last.written.start, gap.written.stop), slice(last.heard.start, gap.heard.stop)
            )
        else:
            joined.append(gap)
    return joined


def _is_skip(lost: list[str], found: list[str]) -> bool:
    if not found:
        return _letters(lost) >= _AUDIBLE_LETTERS
    missing = _letters(lost) - _letters(found)
    if len(set(lost)) == 1 < len(lost):
        # In a run of one word, a word heard for each is no skip, however it is spelled.
        return len(found) < len(lost) and missing >= max(
            _AUDIBLE_LETTERS, _letters(lost[len(found) :])
        )
    return missing >= max(_MANY_LETTERS, _letters(found))


def _is_repeat(written: list[str], heard: list[str], gap: Mismatch) -> bool:
    """Whether the gap has words to spare, and they are words of the text that stand twice."""
    lost, found = written[gap.written], heard[gap.heard]
    if _letters(found) - _letters(lost) < _AUDIBLE_LETTERS:
        return False
    vocabulary = set(written)
    for size in range(1, min(len(found) - len(lost), _LONGEST_REPEAT) + 1):
        for start in range(gap.heard.start, gap.heard.stop - size + 1):
            run = heard[start : start + size]
            beside = heard[max(0, start - size) : start], heard[start + size : start + 2 * size]
            if run in beside and vocabulary.issuperset(run):
                return True
    return False


def _is_run_on(lost: list[str], found: list[str]) -> bool:
    expected = sum(len(word) if len(word) > 1 else _LETTERS_IN_A_NAME for word in lost)
    return not lost or _letters(found) - expected >= max(_MANY_LETTERS, expected // 2)


def _letters(words: Sequence[str]) -> int:
    return sum(map(len, words))
