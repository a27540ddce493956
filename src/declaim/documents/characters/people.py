"""Which names belong to one person, and that person's gender."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from declaim.documents.characters.mentions import Form, Mention
from declaim.documents.characters.story import Link, Narration, Quote, Story
from declaim.languages.document_words import any_of, is_common_word, words
from declaim.languages.genders import TITLES, gender_of_name, gender_of_word

NARRATOR = "narrator"
"""The name of a first-person narrator whom nobody calls by name."""
_PRONOUN = any_of("female_references", "male_references", "neuter_references")
_REFERENCE = re.compile(rf"\b(?:{any_of('object_phrases')}\b|(?P<word>{_PRONOUN})\b(?![,.;:!?]))")
_MOST_NAMESAKES = 20
_VOTES_OF_A_NAME = 5
_FEWEST_SIGNS = 3
"""That two names are one person's; and as many more for each sign that they are not."""


@dataclass(eq=False)
class Person:
    names: Counter[str] = field(default_factory=Counter)
    """How often each is written."""
    gender: str | None = None
    is_narrator: bool = False
    is_named: bool = True

    @property
    def is_married(self) -> bool:
        return any(_parse(name).title in words("married_titles") for name in self.names)


class _Name(NamedTuple):
    """A name taken apart, in lower case."""

    title: str
    parts: tuple[str, ...]


class People:
    """The people of a story, found from its mentions alone."""

    def __init__(self, text: str, story: Story) -> None:
        sentences = [part for part in story if isinstance(part, Narration)]
        speeches = [part for part in story if isinstance(part, Quote)]
        tags = [part.tag for part in speeches if part.tag]
        self._narrated = _count(each for part in sentences for each in part.mentions)
        self._tagged = _count(tags)
        self._addressed = _count(each for part in speeches for each in part.listeners)
        spoken_of = _count(each for part in speeches for each in part.others)
        self._counts = self._narrated + self._addressed + spoken_of
        self._alike, self._apart = _compare_names(story)
        self._votes = Counter(_pronoun_votes(text, sentences))
        self._surnames = set(filter(None, map(_mans_surname, self._counts)))
        self._by_name: dict[str, Person] = {}
        self._join_names()
        self._join_nicknames()
        self.narrator = self._find_narrator(tags)
        self._drop_things(_count(each for part in sentences for each in part.subjects))
        self._add_unnamed(tags)
        self._join_by_turns()
        for person in set(self._by_name.values()):
            person.gender = self._gender(person.names)

    def named_by(self, mention: Mention) -> Person | None:
        if mention.form is Form.FIRST_PERSON:
            return self.narrator
        return self._by_name.get(mention.name)

    def usual_name(self, person: Person) -> str:
        """The name that the narrator uses most."""
        return max(person.names, key=lambda name: (self._narrated[name], person.names[name]))

    def _join_names(self) -> None:
        """Give each name, the fullest first, to the best-known person whom it fits."""

        def vagueness(written: str) -> tuple[int, bool, int]:
            title, parts = _parse(written)
            return -min(len(parts), 2), not title, -self._counts[written]

        bearers: dict[str, list[Person]] = defaultdict(list)
        for written in sorted(self._counts, key=vagueness):
            title, parts = _parse(written)
            fitting = (each for each in bearers[(title, *parts)[-1]] if self._fits(written, each))
            person = max(fitting, key=lambda each: self._claim(written, each), default=Person())
            self._add(written, person)
            for word in (title, *parts):
                if person not in bearers[word] and len(bearers[word]) < _MOST_NAMESAKES:
                    bearers[word].append(person)

    def _fits(self, written: str, person: Person) -> bool:
        title, parts = _parse(written)
        others = list(map(_parse, person.names))
        titles = {other.title for other in others if other.title}
        apart = sum(self._apart[frozenset((written, each))] for each in person.names)
        is_lord = not titles.isdisjoint(words("noble_titles")) and title in words("plain_titles")
        if is_lord or apart > 2 + self._counts[written] / 50:
            return False
        if not parts:  # "The Colonel" is Colonel Forster, but "Sir" is anyone.
            return title in titles and self._narrated[written] > self._addressed[written]
        if len(parts) > 1 and not any(_are_one(parts, other.parts) for other in others):
            return False
        is_given = any(other.parts[0] == parts[0] for other in others if len(other.parts) > 1)
        is_by_rank = bool(titles) and titles <= words("other_titles")
        is_wife = bool(title and titles) and titles | {title} <= words("married_titles")
        is_bare = len(parts) == 1 and not title
        if title in titles or is_wife or (is_bare and (is_given or is_by_rank)):
            return _agree(self._gender([written]), self._gender(person.names))
        if not is_given and (titles | {title}) & words("married_titles"):
            return False
        # A rank or a bare surname is a man's, unless the story shows otherwise.
        gender = self._gender([written]) if title or is_given else self._gender([written], 5)
        theirs = self._gender(person.names) or ("male" if titles else None)
        return _agree(gender or (None if is_given else "male"), theirs)

    def _claim(self, written: str, person: Person) -> tuple[bool, int]:
        """How well known a person is, counting the given name that will become theirs."""
        title, parts = _parse(written)
        names = list(map(_parse, person.names))
        given = {name.parts[0] for name in names if len(name.parts) > 1}
        fame = person.names.total() + sum(self._counts[each.title()] for each in given)
        has_title = bool(title) and any(name.title == title for name in names)
        # "Lane" is Captain Lane rather than Lane Smith.
        has_rank = any(
            name.parts == parts and name.title in words("other_titles") for name in names
        )
        fame *= (10 if has_title else 1) * (3 if given & set(parts) else 1)
        return has_rank and not title, fame

    def _join_nicknames(self) -> None:
        """A name that only speakers use may be another form of one that the narrator uses."""
        usual = [name for name, _ in self._narrated.most_common(40) if self._tagged[name]]
        for name in self._addressed:
            named = self._by_name[name]
            if sum(self._narrated[each] for each in named.names) * 4 > named.names.total():
                continue
            for person in map(self._by_name.__getitem__, usual):
                given = {part for each in person.names for part in _parse(each).parts[:1]}
                is_form = any(_are_forms(name.lower(), each) for each in given)
                if is_form and _agree(gender_of_name(name), self._gender(person.names)):
                    for each in list(named.names):
                        self._add(each, person)
                    break

    def _find_narrator(self, tags: list[Mention]) -> Person | None:
        """A narrator who says "I" is the one whom others address, and the narration never names."""
        if sum(tag.form is Form.FIRST_PERSON for tag in tags) * 40 <= len(tags):
            return None

        def calls(person: Person) -> int:
            return sum(self._addressed[name] - 3 * self._narrated[name] for name in person.names)

        named = (
            name for name in self._addressed if _parse(name).parts and not is_common_word(name)
        )
        narrator = max(map(self._by_name.__getitem__, named), key=calls, default=Person())
        if calls(narrator) <= len(tags) / 200:
            narrator = Person(Counter([NARRATOR]))
        narrator.is_narrator = True
        return narrator

    def _drop_things(self, subjects: Counter[str]) -> None:
        """Places and things have names too, but they do not speak, and are not spoken to."""
        for person in set(self._by_name.values()):
            names = [name for name in person.names if _parse(name).parts]
            speaks = any(self._tagged[name] for name in person.names)
            acts = any(subjects[name] for name in names)
            is_human = any(
                _parse(name).title
                or gender_of_name(name)
                or 10 * self._addressed[name] > self._counts[name]
                for name in names
            )
            if not (person.is_narrator or speaks or (acts and is_human)):
                for name in person.names:
                    del self._by_name[name]

    def _add_unnamed(self, tags: list[Mention]) -> None:
        """ "The waiter" is a person of his own, but "the doctor" may be Doctor Kemp."""
        titled = {
            _parse(name).title: self._by_name.get(name)
            for name, _ in reversed(self._tagged.most_common())
        }
        for tag in tags:
            if tag.form in (Form.ROLE, Form.DESCRIPTION) and tag.name not in self._by_name:
                known = titled.get(tag.name) if tag.form is Form.ROLE else None
                self._by_name[tag.name] = known or Person(Counter([tag.name]), is_named=False)

    def _join_by_turns(self) -> None:
        """Two who answer to one name and take each other's turns, but never meet, are one person.

        So are "Anna" and "Mrs. Vale", or "Basil" and "the painter".
        """
        alike, apart = Counter[frozenset[Person]](), Counter[frozenset[Person]]()
        for by_person, by_name in ((alike, self._alike), (apart, self._apart)):
            for names, signs in by_name.items():
                if len(pair := frozenset(filter(None, map(self._by_name.get, names)))) == 2:
                    by_person[pair] += signs
        for pair, signs in alike.most_common():
            lesser, main = sorted(pair, key=lambda each: (each.names.total(), min(each.names)))
            if signs < _FEWEST_SIGNS * (1 + apart[pair]) or any(x.is_narrator for x in pair):
                continue
            is_free = self._by_name[min(lesser.names)] is lesser
            if is_free and _agree(self._gender(main.names), self._gender(lesser.names)):
                for name in list(lesser.names):
                    self._add(name, self._by_name[min(main.names)])

    def _gender(self, names: Iterable[str], doubt: int = 2) -> str | None:
        """The gender that has over `doubt` times the votes of the rest.

        Pronouns vote, and so does each use of a title. A given name has a few votes in all, so
        that a woman called Brett is found out.
        """
        votes: Counter[str | None] = Counter()
        for name in names:
            title = _parse(name).title
            for form in {name, name if title else name.split()[0]}:
                votes.update({each: self._votes[form, each] for each in ("female", "male", None)})
            if by_word := gender_of_word(title or name):
                votes[by_word] += _VOTES_OF_A_NAME * (1 + self._counts[name])
            elif name.lower() in self._surnames:  # Stories call men by their bare surnames.
                votes["male"] += min(self._narrated[name], _VOTES_OF_A_NAME) // 2
            elif by_name := gender_of_name(name):
                votes[by_name] += _VOTES_OF_A_NAME
        for gender in ("female", "male"):
            if votes[gender] > doubt * (votes.total() - votes[gender]):
                return gender
        return None

    def _add(self, name: str, person: Person) -> None:
        person.names[name] = self._counts[name]
        self._by_name[name] = person


@lru_cache(maxsize=4096)
def _parse(written: str) -> _Name:
    parts = written.lower().replace(".", "").split()
    count = next((at for at, part in enumerate(parts) if part not in TITLES), len(parts))
    own = (part for part in parts[count:] if len(part) > 1)
    return _Name(parts[count - 1] if count else "", tuple(own))


def _compare_names(story: Story) -> tuple[Counter[frozenset[str]], Counter[frozenset[str]]]:
    """For each pair of names, the signs that they are one person's, and that they are two's."""
    alike, apart = Counter[frozenset[str]](), Counter[frozenset[str]]()

    def pairs(*mentions: Mention | None) -> Iterator[frozenset[str]]:
        names = (each.name for each in mentions if each and each.form in (Form.NAME, Form.ROLE))
        return map(frozenset, combinations(dict.fromkeys(names), 2))

    speaker = earlier = listener = None
    for part in story:
        if isinstance(part, Narration):
            apart.update(pairs(*part.mentions[:8]))
            continue
        if part.link is Link.NEXT_PARAGRAPH:
            apart.update(pairs(speaker, part.tag))
            alike.update((*pairs(earlier, part.tag), *pairs(listener, part.tag)))
            speaker, earlier, listener = part.tag, speaker, None
        elif part.link is not Link.SAME_SPEECH:
            speaker, earlier, listener = part.tag, None, None
        listener = next(iter(part.listeners), listener)
        for mention in (*part.listeners, *part.others):
            apart.update(pairs(speaker, mention))
    return alike, apart


def _mans_surname(written: str) -> str | None:
    """Of "Mr. Darcy" and "Inspector Okoro", but not of "Lady Catherine" or "Cousin Jane"."""
    title, parts = _parse(written)
    is_mans = title and parts and (gender_of_word(title) or gender_of_name(parts[-1])) != "female"
    return parts[-1] if is_mans else None


def _count(mentions: Iterable[Mention]) -> Counter[str]:
    return Counter(mention.name for mention in mentions if mention.form is Form.NAME)


def _agree(gender: str | None, other: str | None) -> bool:
    return gender == other or not gender or not other


def _are_one(parts: tuple[str, ...], others: tuple[str, ...]) -> bool:
    """Whether two full names are one: "Jim Vane", "James Vane" and "James Henry Vane" are."""
    if len(others) < 2:
        return False
    is_familiar = parts[1:] == others[1:] and _are_forms(parts[0], others[0])
    return is_familiar or set(parts) <= set(others) or set(others) <= set(parts)


def _are_forms(name: str, given: str) -> bool:
    """As "lizzy", "eliza" and "betty" are of "elizabeth"."""
    stem = re.sub(r"(.)\1?(?:y|ie)$", r"\1", name)
    is_listed = {f"{name} {given}", f"{given} {name}"} & words("nicknames")
    return bool(is_listed) or (len(stem) > 2 and stem in given and name != given)


def _pronoun_votes(text: str, sentences: list[Narration]) -> Iterator[tuple[str, str | None]]:
    """A sentence's first subject, with the gender of a pronoun that seems to refer to it."""
    for sentence, following in zip(sentences, [*sentences[1:], None], strict=False):
        named = [each for each in sentence.mentions if each.form is not Form.PRONOUN]
        if not named or sentence.subjects[:1] != named[:1]:
            continue
        end = named[1].span[0] if named[1:] else sentence.span[1]
        references = _REFERENCE.finditer(text, named[0].span[1], end)
        if word := next((match["word"] for match in references if match["word"]), None):
            yield named[0].name, gender_of_word(word)
        elif following and following.paragraph == sentence.paragraph and len(named) == 1:
            for pronoun in following.mentions[:1]:
                if pronoun.form is Form.PRONOUN:
                    yield named[0].name, pronoun.gender
