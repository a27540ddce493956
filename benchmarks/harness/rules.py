"""Rules that a reading of any text must keep, as far as they can be checked without hearing it."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from declaim.render.speech import Speech

_SILENCE = 0.01  # -40 dB
_DECAY_SECONDS = 0.1
_PAUSE_SECONDS = 0.25
_LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")
_JOINED_WORD = re.compile(r"[\w\u00ad]*[\u00ad\ufb00-\ufb06][\w\u00ad]*")
_WRAP = re.compile(r"-?\r?\n")


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def broken_rules(text: str, reading: str, speech: Speech, *, is_wrapped: bool) -> Iterator[str]:
    """`reading` is what the system set out to say; `is_wrapped`, that line breaks mean nothing."""
    if not has_words(text):
        if _is_audible(speech, 0):
            yield "sound where there is nothing to say"
        return
    # Generous even for a slow voice that spells every letter.
    if speech.seconds > 2 + 0.2 * len(reading) + 0.5 * len(reading.split()):
        yield f"{speech.seconds:.0f} seconds is out of proportion to the words"
    # Peers do not say where their words lie.
    if not speech.words:
        return
    if _is_audible(speech, speech.words[-1].end + _DECAY_SECONDS):
        yield "sound after the last word"
    if any(word.end <= word.start for word in speech.words):
        yield "a word has no length"
    if any(later.start < earlier.start for earlier, later in pairwise(speech.words)):
        yield "words are out of order"
    if lost := _unaccounted(text, speech):
        yield f"neither spoken nor reported: {' '.join(lost)}"
    if split := _split_words(text, speech):
        yield f"split by a soft hyphen or ligature: {' '.join(split)}"
    if is_wrapped and _pauses_at_a_wrap(text, speech):
        yield "a pause at a line break within a sentence"


def _is_audible(speech: Speech, start: float) -> bool:
    rest = speech.samples[round(start * speech.sample_rate) :]
    return bool(np.abs(rest).max(initial=0) > _SILENCE)


def _unaccounted(text: str, speech: Speech) -> list[str]:
    """Runs of letters and digits that no word and no remark wholly covers."""
    covered = np.zeros(len(text), np.bool_)
    remarks = (*speech.problems, *speech.omitted)
    for span in (*(word.span for word in speech.words), *(remark.span for remark in remarks)):
        if span:
            covered[slice(*span)] = True
    runs = _LETTERS_AND_DIGITS.finditer(text)
    return [run[0] for run in runs if not covered[slice(*run.span())].all()]


def _split_words(text: str, speech: Speech) -> list[str]:
    wanted = (
        unicodedata.normalize("NFKC", word).replace("\u00ad", "").lower()
        for word in _JOINED_WORD.findall(text)
    )
    spoken = {word.word for word in speech.words}
    return [word for word in wanted if word not in spoken]


def _pauses_at_a_wrap(text: str, speech: Speech) -> bool:
    return any(
        _WRAP.fullmatch(text[earlier.span[1] : later.span[0]].lstrip("."))
        and later.start - earlier.end > _PAUSE_SECONDS
        for earlier, later in pairwise(speech.words)
    )
