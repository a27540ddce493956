"""Who speaks each quotation.

A conversation is a hidden Markov model, whose state is who speaks and who listens. Turn-taking
gives the transitions, and each quotation's clues weigh the states. The forward-backward algorithm
then lets a speech tag bear on the quotations both before and after it, and says how sure that is.
Every weight is a rule of thumb; none is learned.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from declaim.documents.characters.mentions import Form, Mention
from declaim.documents.characters.people import People, Person
from declaim.documents.characters.story import Link, Narration, Quote, Story
from declaim.languages.document_words import words

Weights = NDArray[np.float64]

_SURE = 0.45
"""A speaker who is less likely than this is not named."""
_SURE_OF_GENDER = 0.75
_LONGEST_SCENE = 1500
"""In sentences and speeches. A longer chapter is cut, so that time grows only with its length."""
_MOST_PEOPLE = 40
_RECENT = 2
"""A subject so many sentences back is the likely meaning of a pronoun."""


class _Transitions(NamedTuple):
    """The odds of who speaks next."""

    same: float
    reply: float
    """The listener answers."""
    turn: float
    """The listener speaks to someone else."""
    join: float
    """Someone else speaks to the last speaker."""
    fresh: float
    """Anyone speaks to anyone."""


_TRANSITIONS = {
    Link.SAME_SPEECH: _Transitions(1, 1e-5, 0, 1e-5, 1e-5),
    Link.SAME_PARAGRAPH: _Transitions(1, 0.1, 0, 0.02, 0.02),
    Link.NEXT_PARAGRAPH: _Transitions(0.02, 1, 0.02, 0.04, 0.005),
    Link.SHORT_NARRATION: _Transitions(0.7, 1, 0.1, 0.2, 0.2),
    Link.LONG_NARRATION: _Transitions(0.2, 0.2, 0.05, 0.1, 1),
}


def attribute(story: Story, people: People) -> Iterator[tuple[Quote, Person | None]]:
    """Each speech of a chapter with its speaker, or with None where that is in doubt."""
    scenes = -(-len(story) // _LONGEST_SCENE)
    for index in range(scenes):
        scene = story[len(story) * index // scenes : len(story) * (index + 1) // scenes]
        yield from _Scene(scene, people).speakers()


class _Scene:
    def __init__(self, story: Story, people: People) -> None:
        self._story, self._people = story, people
        self._stranger = Person(is_named=False)
        """Stands for anyone whom no speech tag names."""
        self._antecedents: dict[Mention, tuple[Person, int]] = {}
        """For a pronoun, the last subject of its gender, and how far back that is."""
        seen: dict[Person, Weights] = defaultdict(lambda: np.zeros(len(story)))
        for person, position, weight in self._sightings():
            seen[person][position] += weight
        known = sorted(seen.keys(), key=lambda each: -seen[each].sum())[:_MOST_PEOPLE]
        # A second stranger lets two of them talk.
        self._cast = list(dict.fromkeys([self._stranger, Person(is_named=False), *known]))
        self._seen = np.array([seen[each] for each in self._cast])

    def speakers(self) -> Iterator[tuple[Quote, Person | None]]:
        speeches = {at: part for at, part in enumerate(self._story) if isinstance(part, Quote)}
        steps = [
            _Step(_transitions(speech), self._presence(at), self._evidence(at, speech))
            for at, speech in speeches.items()
        ]
        for speech, odds in zip(speeches.values(), _speaker_odds(steps), strict=True):
            person = self._cast[odds.argmax()]
            of_gender = odds @ [each.gender in (person.gender, None) for each in self._cast]
            is_sure = odds.max() >= _SURE and (not person.gender or of_gender >= _SURE_OF_GENDER)
            tagged = self._people.named_by(speech.tag) if speech.tag else None
            is_told = speech.tag and speech.tag.form in (Form.NAME, Form.FIRST_PERSON)
            yield speech, person if is_sure and person.names and not is_told else tagged

    def _sightings(self) -> Iterator[tuple[Person, int, float]]:
        """Each sign that a person is present, with its position and its strength."""
        last: dict[str | None, tuple[Person, int]] = {}
        for at, part in enumerate(self._story):
            if isinstance(part, Quote):
                for mention in filter(None, (part.tag, *part.listeners)):
                    person = self._people.named_by(mention)
                    if person and (person.is_named or mention is part.tag):
                        yield person, at, 0.2 if mention.form is Form.DESCRIPTION else 2
                continue
            if self._people.narrator:
                yield self._people.narrator, at, 0.5
            for mention in part.mentions:
                person, is_subject = self._people.named_by(mention), mention in part.subjects
                if mention.form is Form.DESCRIPTION:
                    if is_subject:
                        last.pop(mention.gender, None)
                    continue
                if mention.form is Form.ROLE:
                    person = person or self._stranger
                elif mention.form is Form.PRONOUN and mention.gender in last:
                    antecedent, position = last[mention.gender]
                    self._antecedents[mention] = antecedent, at - position
                    person = antecedent if at - position <= _RECENT else None
                if person:
                    yield person, at, 1 if is_subject else 0.2
                    gender = person.gender or mention.gender
                    is_stale = gender not in last or at - last[gender][1] > _RECENT
                    if not person.is_narrator and (is_subject or is_stale):
                        last[gender] = person, at

    def _presence(self, at: int) -> Weights:
        """How likely each is to take part. Sightings count most just before, and then after."""
        ago = at - np.arange(len(self._story))
        nearness = np.where(ago >= 0, (1 + abs(ago) / 10) ** -2, (1 + abs(ago) / 5) ** -2 / 2)
        presence: Weights = (self._seen * nearness).sum(axis=1)
        presence[:2] += 0.003 * (1 + presence.sum())
        return presence / float(presence.sum())

    def _evidence(self, at: int, speech: Quote) -> Weights:
        """Shape (speakers, listeners): how well each pair fits the clues of one speech."""
        speaker, listener = np.ones((2, len(self._cast)))
        before = self._story[at - 1] if at else None
        follows_narration = speech.link in (Link.SHORT_NARRATION, Link.LONG_NARRATION)
        if speech.tag:
            speaker *= self._fit(speech.tag) + 1e-7
        elif speech.actor:
            speaker *= 1 + 30 * self._fit(speech.actor)
        elif follows_narration and isinstance(before, Narration) and before.subjects:
            speaker *= 1 + 3 * self._fit(before.subjects[0])
        for mention in list({each.name: each for each in speech.listeners}.values())[:3]:
            if mention.form is not Form.NAME:
                listener *= self._fit(mention) + 0.2
            elif person := self._people.named_by(mention):
                listener *= self._is(person) + 0.03
        for person in {self._people.named_by(mention) for mention in speech.others}:
            absent = np.where(self._is(person), 0.05, 1)
            speaker, listener = speaker * absent, listener * absent
        return np.outer(speaker, listener) * (1 - np.eye(len(speaker)))

    def _fit(self, mention: Mention) -> Weights:
        """How well each person fits a mention, from 0 to 1."""
        person = self._people.named_by(mention)
        if mention.form in (Form.NAME, Form.FIRST_PERSON) or (person and person.is_named):
            return self._is(person if person in self._cast else self._stranger)
        fit = np.ones(len(self._cast))
        if mention.gender:
            fit *= [{mention.gender: 1, None: 0.3}.get(each.gender, 0.003) for each in self._cast]
        if mention.form is Form.ADDRESS:
            return fit
        fit *= 1 - self._is(self._people.narrator)
        if mention in self._antecedents:
            antecedent, distance = self._antecedents[mention]
            return np.maximum(fit / (10 if distance <= _RECENT else 2), self._is(antecedent))
        if mention.name in words("married_people"):
            fit *= [1 if each.is_married else 0.05 for each in self._cast]
        if person:
            fit *= [
                each.is_named * (0.01 if mention.form is Form.ROLE else 1) for each in self._cast
            ]
        return np.maximum(fit, self._is(person))

    def _is(self, person: Person | None) -> Weights:
        return np.array([each is person for each in self._cast], float)


def _transitions(speech: Quote) -> _Transitions:
    """Writers name a speaker or a listener above all where the turn does not go as expected."""
    moves = _TRANSITIONS[speech.link]
    if speech.tag and speech.tag.form is not Form.PRONOUN:
        moves = moves._replace(same=2 * moves.same, join=8 * moves.join, fresh=8 * moves.fresh)
    if any(each.form is Form.NAME for each in speech.listeners):
        moves = moves._replace(turn=8 * moves.turn, fresh=4 * moves.fresh)
    return moves


class _Step(NamedTuple):
    moves: _Transitions
    presence: Weights
    evidence: Weights


def _speaker_odds(steps: Sequence[_Step]) -> list[Weights]:
    """For each speech, how likely each person is to be its speaker, given the whole scene.

    A state has the shape (speakers, listeners), so that a reply transposes it.
    """
    forward: list[Weights] = []
    for moves, presence, evidence in steps:
        anyone = np.outer(presence, presence)
        state = forward[-1] if forward else anyone
        state = evidence * (
            moves.same * state
            + moves.reply * state.T
            + moves.turn * np.outer(state.sum(axis=0), presence)
            + moves.join * np.outer(presence, state.sum(axis=1))
            + moves.fresh * anyone
        )
        forward.append(state / state.sum())
    speakers: list[Weights] = []
    later = np.ones((1, 1))
    for state, (moves, presence, evidence) in zip(forward[::-1], steps[::-1], strict=True):
        odds = (state * later).sum(axis=1)
        speakers.append(odds / odds.sum())
        later = later * evidence
        later = (
            moves.same * later
            + moves.reply * later.T
            + moves.turn * (later @ presence)[None, :]
            + moves.join * (presence @ later)[:, None]
            + moves.fresh * (presence @ later @ presence)
        )
        later /= later.max()
    return speakers[::-1]
