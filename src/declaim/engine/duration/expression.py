"""What a narrator does with stress, exclamations, asides, headings and questions.

Every amount is relative to what the model predicted, so it holds for any speaker.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from declaim.core.phonemes import PRIMARY_STRESS, is_vowel
from declaim.core.script import Mark, Role, Word
from declaim.core.speech import Floats, Ints
from declaim.text.tokens import Tokens
from declaim.voices.sizes import MEL_UNIT, PITCH_UNIT

SEMITONE = np.log(2) / 12 / PITCH_UNIT
"""In standardised pitch."""
_DECIBEL = np.log(10) / 20 / MEL_UNIT


class _Edit(NamedTuple):
    stretch: float = 1.0
    """A factor of duration."""
    semitones: float = 0.0
    decibels: float = 0.0
    pitch_range: float = 1.0
    """A factor of the pitch's distance from its mean."""

    def times(self, strength: float) -> "_Edit":
        return _Edit(self.stretch**strength, self.semitones * strength, self.decibels * strength)


_STRESSED_WORD = _Edit(1.15, 2.5)
_STRESSED_VOWEL = _Edit(1.1, 2.0)
"""On top of its word's."""
_AFTER_STRESS = _Edit(semitones=-1.0)
_EXCLAMATION = _Edit(semitones=1.0, decibels=1.0, pitch_range=1.2)
_BY_ROLE = {
    Role.HEADING: _Edit(1.12),
    Role.ASIDE: _Edit(0.9, -1.5, -1.5, 0.7),
    Role.SPEECH_TAG: _Edit(0.95, -1.0, -2.0, 0.5),
}
_LONE_VOWEL = _Edit(0.8)
"""The model drawls a word that is a whole sentence, until "no" is heard as "now"."""
_QUESTION_ENDING = _Edit(semitones=1.0, decibels=2.5)
_QUESTION_TOP = 8.0
"""In semitones above the median of the question."""
_RISE_SECONDS = (0.32, 0.5)
"""The shortest and the longest rise."""
_ENDS = (Mark.STOP, Mark.EXCLAMATION, Mark.QUESTION, Mark.WH_QUESTION, Mark.COLON)


def express(
    tokens: Tokens, words: Sequence[Word], frames: Floats, tone: Floats
) -> tuple[Floats, Floats]:
    """Edited copies of the predicted frames, (tokens,), and tone, (tokens, 2)."""
    frames, tone, owners = frames.copy(), tone.copy(), np.array(tokens.word_indices)

    def apply(edit: _Edit, chosen: Ints) -> None:
        pitch = tone[chosen, 0]
        widening = (edit.pitch_range - 1) * (pitch - pitch.mean()) if len(chosen) else 0
        tone[chosen, 0] += edit.semitones * SEMITONE + widening
        tone[chosen, 1] += edit.decibels * _DECIBEL
        frames[chosen] *= edit.stretch

    def phones(indices: Sequence[int]) -> Ints:
        return np.flatnonzero(np.isin(owners, indices))

    if len(words) == 1 and words[0].mark is not Mark.COMMA:
        apply(_LONE_VOWEL, np.flatnonzero([_is_vowel(symbol) for symbol in tokens.symbols]))
    for role, run in groupby(range(len(words)), lambda index: words[index].role):
        if role is not Role.PLAIN:
            chosen = phones(list(run))
            if role is not Role.HEADING:
                # The model starts high after a pause, as if a new sentence began.
                tone[chosen, 0] -= max(tone[chosen, 0].mean(), 0)
            apply(_BY_ROLE[role], chosen)
    for clause in _clauses(words):
        if words[clause[-1]].mark is Mark.EXCLAMATION:
            apply(_EXCLAMATION, phones(clause))
        if words[clause[-1]].mark is Mark.QUESTION:
            # A decoder that plans a fall lets the voice die away, and leaves nothing to raise.
            last = phones(clause[-1:])
            ending = last[last >= _accents(tokens, last)[-1]]
            tone[ending, 0] = np.maximum(tone[ending, 0], np.median(tone[phones(clause), 0]))
            apply(_QUESTION_ENDING, ending)
        for index in clause:
            if strength := words[index].emphasis:
                strength = strength if strength <= 1 else (strength + 1) / 2
                apply(_STRESSED_WORD.times(strength), phones([index]))
                if strength > 0:
                    apply(_STRESSED_VOWEL.times(strength), _accents(tokens, phones([index]))[-1:])
        if stressed := [index for index in clause if words[index].emphasis > 0]:
            apply(_AFTER_STRESS, phones(range(stressed[-1] + 1, clause.stop)))
    return frames, tone


def question_rises(
    tokens: Tokens, words: Sequence[Word], durations: Ints, pitch: Floats, frame_seconds: float
) -> Floats:
    """The standardised pitch, (frames,), with a rise at the end of each yes-or-no question.

    It is drawn on the decoder's frames, since a token's one tone cannot make its vowel glide.
    """
    pitch, owners = pitch.copy(), np.array(tokens.word_indices)
    edges = np.concatenate([[0], np.cumsum(durations)])
    for clause in _clauses(words):
        if words[clause[-1]].mark is not Mark.QUESTION:
            continue
        phones = np.flatnonzero(np.isin(owners, clause))
        nucleus = _accents(tokens, np.flatnonzero(owners == clause[-1]))[-1]
        last_vowel = max((at for at in phones if _is_vowel(tokens.symbols[at])), default=nucleus)
        first, top = edges[phones[0]], edges[last_vowel] + (durations[last_vowel] + 1) // 2
        length = np.clip(top - edges[nucleus], *np.divide(_RISE_SECONDS, frame_seconds))
        start = max(top - round(length), first)
        end = edges[np.append(np.flatnonzero(owners > clause[-1]), len(owners))[0]]
        median = np.median(pitch[first : start + 1])
        # Most of the rise comes early, since the voice may stop before the vowel does.
        progress = np.sin(np.minimum(np.arange(1, end - start + 1) / (top - start), 1) * np.pi / 2)
        ramp = pitch[start] + (median + _QUESTION_TOP * SEMITONE - pitch[start]) * progress
        pitch[start:end] = np.maximum(pitch[start:end], ramp)
    return pitch


def _clauses(words: Sequence[Word]) -> Iterator[range]:
    """The words' indices, parted at the ends of sentences, of quotations and of asides."""
    start = 0
    for end, word in enumerate(words, 1):
        after = words[end] if end < len(words) else None
        is_parted = not after or after.role is not word.role or (word.mark and after.opens_quote)
        if is_parted or word.mark in _ENDS:
            yield range(start, end)
            start = end


def _accents(tokens: Tokens, phones: Ints) -> Ints:
    """Of a word's phones, the vowels with main stress; failing those, any vowels, or else all."""
    vowels = [at for at in phones if _is_vowel(tokens.symbols[at])]
    stressed = [at for at in vowels if {"1", PRIMARY_STRESS} & set(tokens.symbols[at])]
    return np.array(stressed or vowels or phones)


def _is_vowel(symbol: str) -> bool:
    """In ARPAbet, where a vowel ends with the digit of its stress, or in IPA."""
    return symbol[-1].isdigit() or is_vowel(symbol)
