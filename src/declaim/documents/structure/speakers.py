"""Which labels are speakers, and the turns that they open.

A label that is taken for a speaker is not spoken, so it must be cast, a role or a person's name.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import accumulate, dropwhile

from declaim.core.script import Span
from declaim.documents.manuscript import Block, Manuscript, one_line
from declaim.documents.structure import names
from declaim.documents.structure.labels import Label, find_labels
from declaim.documents.structure.names import Likeness
from declaim.documents.structure.shapes import is_title, label_of
from declaim.languages.document_words import any_of, words

_ADDRESS = re.compile(rf"\?\W{{0,3}}$|\b{any_of('greetings')}\b", re.I)
"""A greeting, or a question that another turn must answer."""
_SHOW_PHRASE = re.compile(rf"\b{any_of('show_phrases')}\b", re.I)
_CHOICE = re.compile(rf"(?<!\S)\(?{any_of('choice_labels')}[:)]\s", re.I)
_OPENING_BLOCKS = 12
_MIN_SHARE = 0.25
"""Of the blocks of a document that does not open as a script, so many must start a turn."""


def assign_speakers(manuscript: Manuscript, cast: Collection[str], is_script: bool | None) -> bool:
    """Cut blocks into turns, without their labels. Return whether anyone speaks.

    If `is_script` is true every label is a speaker, and if it is false only those that are cast.
    """
    spellings = {one_line(name).casefold(): name for name in cast}
    labels = list(find_labels(manuscript))
    found = _find_speakers(manuscript, labels, spellings) if labels and is_script is None else []
    chosen = set(labels if is_script else found)
    labels = [x for x in labels if x in chosen or _is_cast(x, spellings)]
    if not labels:
        return False
    speakers = names.unify([(label.name, label.alias) for label in labels], spellings)
    manuscript.blocks = list(_turns(manuscript, labels, speakers))
    manuscript.omit(cut for label in labels for cut in _cuts(label))
    return True


def _is_cast(label: Label, cast: Collection[str]) -> bool:
    return label.key in cast or (label.alias or "").casefold() in cast


def _find_speakers(
    manuscript: Manuscript, labels: list[Label], cast: Collection[str]
) -> list[Label]:
    """The labels that are speakers, if the document reads as a script."""
    spoken = [label for label in labels if label.is_speech]
    likeness = names.possible_people({label.name for label in spoken}, manuscript.text)
    aliased = (name for label in labels if label.alias for name in (label.name, label.alias))
    likeness |= dict.fromkeys([*map(str.casefold, aliased), *cast], Likeness.ROLE)
    likeness |= dict.fromkeys(_interview_labels(labels, manuscript.text), Likeness.ROLE)
    is_play = _is_play(manuscript)
    likeness |= dict.fromkeys(_nicknames(spoken, likeness, is_play), Likeness.POSSIBLE)
    # Before the first speech, "Host: Jane Doe" is a credit.
    people = list(dropwhile(lambda x: not x.is_speech, (x for x in labels if x.key in likeness)))
    if not is_play and not any(x.key in cast for x in people) and _is_list(people, manuscript):
        return []

    turns = Counter(label.key for label in people)
    speeches = Counter(label.key for label in people if label.is_speech)
    recurring = {key for key, count in turns.items() if 2 * speeches[key] >= count > 1}
    talkers = {label.key for label in people if label.talks}
    roles = {key for key in speeches if likeness[key] is Likeness.ROLE}
    named = {key for key in speeches if likeness[key] is Likeness.NAME}

    # Only these show that there is a script. Once there is one, less is asked of the others.
    # Names among which nobody talks may head the tasks of a rota.
    is_dialogue = talkers or 2 * sum(x.is_statement for x in people) >= len(people)
    leads = roles | (named & recurring if is_dialogue else set())
    is_addressed = any(_ADDRESS.search(label.speech) for label in people)
    is_exchange = len(roles | named) > 1 and len(people) >= len(manuscript.blocks) - 1
    if is_exchange and (is_addressed or 2 * len(talkers) >= len(turns)):
        leads |= named  # A short exchange, and nothing else.
    if is_play and talkers:
        leads |= speeches.keys()
    if len(recurring) > 1 and is_addressed:
        leads |= recurring & talkers
    lead_blocks = [label.block for label in people if label.key in leads]
    fields = sum(label.key not in leads for label in spoken)
    is_followed = labels[-1].key not in likeness and not any(x.name.isupper() for x in people)
    is_one_field = len(lead_blocks) == 1 and (fields > 1 or is_followed) and not is_addressed
    if is_one_field or (not talkers and len(lead_blocks) <= 2 * fields):
        return []  # "Speaker:" among "Screen:" and "Battery:" is the field of a review.
    opens = len(lead_blocks) > (0 if roles else 1) and lead_blocks[0] < _OPENING_BLOCKS
    if not opens and len(lead_blocks) < _MIN_SHARE * len(manuscript.blocks):
        return []
    speakers = leads | named | talkers | recurring
    return [label for label in people if label.key in speakers]


def _is_list(people: list[Label], manuscript: Manuscript) -> bool:
    """Whether names only head entries, as in a rota, a book of quotations or a greeting card."""
    if len(people) < 2 and all(label.is_bare for label in people):
        return True
    roles = [x for x in people if x.alias or len(x.name) == 1 or names.is_role(x.name)]
    is_scripted = any(x.name.isupper() for x in roles) or len(roles) > len({x.key for x in roles})
    called = names.called_in("\n".join(x.speech for x in people if not x.is_entry))
    if is_scripted or any(
        x.is_timed or x.key in called or _SHOW_PHRASE.search(x.speech) for x in people
    ):
        return False
    turns = {label.block for label in people}
    are_titles = (x.level or is_title(manuscript.text_of(x)) for x in manuscript.blocks)
    sections = list(accumulate(bool(x) and n not in turns for n, x in enumerate(are_titles)))
    # In a round, such as a card's greetings, nobody has a second turn under one heading.
    has_reply = len({(sections[x.block], x.key) for x in people}) < len(people)
    is_round = len(people) > 2 and not (has_reply or roles or people[0].name.isupper())
    is_terse = not roles and 3 * sum(x.talks or x.is_statement for x in people) < len(people)
    return is_round or is_terse or 2 * sum(x.is_entry for x in people) >= len(people)


def _interview_labels(labels: list[Label], text: str) -> frozenset[str]:
    """ "Q" and "A" are two roles if they take turns, and no "B" shows a choice of answers."""
    pair = words("interview_labels")
    turns = Counter(label.key for label in labels)
    is_interview = all(turns[key] > 1 for key in pair) and not _CHOICE.search(text)
    return pair if is_interview else frozenset()


def _nicknames(labels: list[Label], people: Collection[str], is_play: bool) -> set[str]:
    """Ordinary words that mostly talk: in a play, or more than once among people or in a show."""
    others = [x for x in labels if x.key not in people and names.may_be_nickname(x.name)]
    turns = Counter(label.key for label in others)
    talks = Counter(label.key for label in others if label.talks)
    talkers = {key for key, count in talks.items() if 2 * count >= turns[key]}
    if not talkers or is_play:
        return talkers
    company = (x for x in labels if (x.key in people and x.talks) or _SHOW_PHRASE.search(x.speech))
    cases = {label.name.isupper() for label in company}
    return talkers & {x.key for x in others if turns[x.key] > 1 and x.name.isupper() in cases}


def _is_play(manuscript: Manuscript) -> bool:
    opening = map(manuscript.text_of, manuscript.blocks[:_OPENING_BLOCKS])
    return any(label_of(text) in words("play_headings") for text in opening)


def _turns(manuscript: Manuscript, labels: list[Label], speakers: list[str]) -> Iterator[Block]:
    """A speaker goes on until the next label. Headings are the narrator's."""
    waiting = list(zip(labels, speakers, strict=True))[::-1]
    speaker = None
    for index, block in enumerate(manuscript.blocks):
        start = block.start
        while waiting and waiting[-1][0].block == index:
            label, following = waiting.pop()
            yield from manuscript.part(replace(block, speaker=speaker), start, label.span[0])
            start, speaker = label.span[0], following
            block.opens_turn = True
        block.speaker = None if block.level else speaker
        yield from manuscript.part(block, start, block.end)


def _cuts(label: Label) -> Iterator[tuple[Span, str]]:
    start, end = label.span
    middle = end if label.alias else label.aside_start
    yield (start, middle), "speaker's name"
    if middle < end:
        yield (middle, end), "stage direction"
