"""A hidden Markov model that finds when each phone is spoken, from audio and transcripts alone.

Each phone has three Gaussian states, of which the middle may be skipped, and a silence may stand
between any two words. `recipes/aligner.py` teaches the bundled one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from declaim.core.arpabet import CONSONANTS, VOWELS
from declaim.core.script import Word
from declaim.core.speech import Floats, Ints

BUNDLED_ALIGNER = Path(__file__).with_name("aligner.safetensors")
STATES_PER_PHONE = 3
SILENCE = 0

# Unstressed, these vowels are different sounds.
_UNITS = (*VOWELS, *CONSONANTS, "AH0", "ER0", "IH0")
STATES = 1 + STATES_PER_PHONE * len(_UNITS)
_CEPSTRA = 13
_PRIOR_FRAMES = 60
_PAUSE_COST = 8.0
_QUIET = -1.8
"""The level of a frame, in nats beside speech, below which nothing is being said."""
_RECOGNISED = 0.63
"""A transcript's mean misfit as a share of its reverse's: 0.1 to 0.6 if right, 0.8 if wrong."""
_BATCH = 32


class Utterance(NamedTuple):
    cepstra: Floats
    """(frames, 39)"""
    states: Ints
    """The chain of states that its transcript allows."""


class StatePath(NamedTuple):
    links: Ints
    """(frames,): each frame's place in the chain."""
    misfits: Floats
    """(frames,): how much better another state explains each frame, in nats."""

    @property
    def misfit(self) -> float:
        """The mean over its worst second."""
        return float(np.convolve(self.misfits, np.ones(86) / 86).max())


def cepstra(mel: Floats) -> Floats:
    """(frames, bands) to (frames, 39): cepstra less their mean, and two orders of difference."""
    bands = mel.shape[1]
    basis = np.cos(np.pi / bands * np.outer(np.arange(bands) + 0.5, np.arange(_CEPSTRA))) / bands
    # The floor makes digital silence and room tone look alike.
    static = np.logaddexp(mel, -7.5) @ basis
    static -= static[static[:, 0] >= np.median(static[:, 0])].mean(axis=0)
    slope = np.gradient(static, axis=0)
    return np.concatenate([static, slope, np.gradient(slope, axis=0)], axis=1, dtype=np.float32)


def state_chain(words: Sequence[Word]) -> Ints:
    states = [SILENCE]
    for word in words:
        for phone in word.phones:
            unit = _UNITS.index(phone if phone in _UNITS else phone[:-1])
            states += range(1 + STATES_PER_PHONE * unit, 1 + STATES_PER_PHONE * (unit + 1))
        states.append(SILENCE)
    return np.array(states)


def fits(utterance: Utterance) -> bool:
    """Whether there are frames enough for the first and last state of every phone."""
    return len(utterance.cepstra) >= 2 * int(np.count_nonzero(utterance.states)) / STATES_PER_PHONE


@dataclass(frozen=True, slots=True)
class Aligner:
    means: Floats
    """(states, 39)"""
    covariances: Floats
    """(states, 39, 39)"""

    @classmethod
    def load(cls) -> "Aligner":
        return cls(**load_file(BUNDLED_ALIGNER))

    def adapted(self, utterances: Sequence[Utterance], rounds: int = 3) -> "Aligner":
        """This aligner, moved towards a speaker as far as their speech gives evidence.

        It would learn a few wrong transcripts by heart, so it learns only those that it recognises.
        """
        aligner, known = self, np.zeros(len(utterances), bool)
        for _ in range(rounds):
            known[~known] = aligner._recognises(list(compress(utterances, ~known)))
            if taught := list(compress(utterances, known)):
                frames = np.concatenate([each.cepstra for each in taught])
                aligner = self.fitted(frames, aligner.labels(taught))
        return aligner

    def _recognises(self, utterances: Sequence[Utterance]) -> list[bool]:
        """Whether each transcript fits far better than its reverse, whatever the voice or room."""
        backwards = [each._replace(states=each.states[::-1]) for each in utterances]
        pairs = zip(self.align(utterances), self.align(backwards), strict=True)
        return [own.misfits.sum() < _RECOGNISED * other.misfits.sum() for own, other in pairs]

    def align(self, utterances: Sequence[Utterance]) -> Iterator[StatePath]:
        """The likeliest path through each utterance, all of which must pass `fits`."""
        whiten = np.linalg.cholesky(np.linalg.inv(self.covariances.astype(np.float64)))
        offsets = np.log(np.einsum("sii->si", whiten)).sum(axis=1).astype(np.float32)
        centres = np.einsum("si,sij->sj", self.means, whiten).astype(np.float32)
        stacked = np.concatenate(list(whiten), axis=1).astype(np.float32)

        def likelihoods(frames: Floats) -> Floats:
            deviations = (frames @ stacked).reshape(len(frames), STATES, -1) - centres
            return np.asarray(offsets - 0.5 * np.einsum("tsi,tsi->ts", deviations, deviations))

        for start in range(0, len(utterances), _BATCH):
            batch = utterances[start : start + _BATCH]
            scores = [likelihoods(utterance.cepstra) for utterance in batch]
            paths = _viterbi(scores, [utterance.states for utterance in batch])
            for utterance, score, links in zip(batch, scores, paths, strict=True):
                regret = score.max(axis=1) - score[np.arange(len(links)), utterance.states[links]]
                # Room tone is unlike the bundled silence, and says nothing of the transcript.
                regret[utterance.cepstra[:, 0] < _QUIET] = 0
                yield StatePath(links, regret)

    def labels(self, utterances: Sequence[Utterance]) -> Ints:
        """(frames,): the state of each frame, through all the utterances."""
        pairs = zip(utterances, self.align(utterances), strict=True)
        return np.concatenate([utterance.states[path.links] for utterance, path in pairs])

    def fitted(self, frames: Floats, labels: Ints) -> "Aligner":
        """Fit each state to its frames, with this aligner as the prior."""
        means, covariances = self.means.copy(), self.covariances.copy()
        # Without a floor, silence fits so narrowly that phones take the breaths.
        floor = 0.03 * np.cov(frames.T)
        for state in range(STATES):
            own = frames[labels == state]
            weight = len(own) + _PRIOR_FRAMES
            means[state] = (own.sum(axis=0) + _PRIOR_FRAMES * means[state]) / weight
            centred = own - means[state]
            scatter = centred.T @ centred + len(own) * floor
            covariances[state] = (scatter + _PRIOR_FRAMES * covariances[state]) / weight
        return Aligner(means, covariances)


def _viterbi(scores: Sequence[Floats], chains: Sequence[Ints]) -> Iterator[Ints]:
    """Search a batch at once. A path stays, moves on, or skips a silence or a middle state."""
    frames, links = max(map(len, scores)), max(map(len, chains))
    emissions = np.zeros((frames, len(scores), links), np.float32)
    entry = np.zeros((len(scores), links), np.float32)
    skip = np.full_like(entry, -np.inf)
    for row, (score, chain) in enumerate(zip(scores, chains, strict=True)):
        emissions[: len(score), row, : len(chain)] = score[:, chain]
        entry[row, : len(chain) - 1] = -_PAUSE_COST * (chain[:-1] == SILENCE)
        optional = (chain == SILENCE) | (chain % STATES_PER_PHONE == 2)
        skip[row, 1 : len(chain)] = np.where(optional[:-1], 0, -np.inf)
    # Two columns of padding on the left stand for the links before the first.
    totals = np.full((frames, len(scores), links + 2), -np.inf, np.float32)
    totals[0, :, 2:4] = emissions[0, :, :2]
    for frame in range(1, frames):
        last = totals[frame - 1]
        best = np.maximum(np.maximum(last[:, 2:], last[:, 1:-1] + entry), last[:, :-2] + skip)
        totals[frame, :, 2:] = best + emissions[frame]
    for row, (score, chain) in enumerate(zip(scores, chains, strict=True)):
        total, entries, skips = totals[:, row], entry[row].tolist(), skip[row].tolist()
        link = len(chain) - 2 + int(total[len(score) - 1, len(chain) : len(chain) + 2].argmax())
        path = [link]
        for frame in range(len(score) - 2, -1, -1):
            skipped, moved, stayed = total[frame, link : link + 3].tolist()
            options = [stayed, moved + entries[link], skipped + skips[link]]
            link -= options.index(max(options))
            path.append(link)
        yield np.array(path[::-1])
