"""Corrects transcripts by a text that is known to be what was read, more or less."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

_WORD = re.compile(r"\S+(?:\s+[^\w\s]+(?!\S))*")
"""With any lone punctuation after it, such as a dash."""
_NOT_LETTERS = re.compile(r"[\W_]")
_FEWEST_MATCHED, _SHORTEST_RUN = 0.4, 3
"""A transcript follows the text if that share of it matches, in runs of so many words."""
_MOST_MISHEARD = 4
"""Words in a row. A longer difference is where the speaker left the text."""
_MOST_UNHEARD = 1


def corrected(transcripts: Iterable[str], text: str) -> Iterator[str]:
    """Each transcript in the text's words and punctuation, as far as it follows the text.

    They may come in any order, and repeat or skip parts of it.
    """
    written = _words(text)
    matcher = SequenceMatcher(None, b=_keys(written), autojunk=False)
    for transcript in transcripts:
        heard = _words(transcript)
        matcher.set_seq1(_keys(heard))
        runs = (run.size for run in matcher.get_matching_blocks())
        if sum(size for size in runs if size >= _SHORTEST_RUN) < _FEWEST_MATCHED * len(heard):
            yield transcript
            continue
        words = []
        for kind, start, stop, first, last in matcher.get_opcodes():
            # At either end, the difference takes in all the rest of the text.
            if kind != "equal" and start == 0:
                first = max(first, last - (stop - start))
            elif kind != "equal" and stop == len(heard):
                last = min(last, first + (stop - start))
            ours, theirs = stop - start, last - first
            is_misheard = theirs and ours <= _MOST_MISHEARD and theirs <= 2 * ours + _MOST_UNHEARD
            words += written[first:last] if kind == "equal" or is_misheard else heard[start:stop]
        yield " ".join(words)


def _words(text: str) -> list[str]:
    return [" ".join(word.split()) for word in _WORD.findall(text)]


def _keys(words: list[str]) -> list[str]:
    return [_NOT_LETTERS.sub("", word).casefold() for word in words]
