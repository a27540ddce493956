"""Whether a label names a person, and which labels name the same one."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from functools import cache

from declaim.documents.structure.shapes import parse_heading
from declaim.languages.document_words import any_of, is_common_word, is_given_name, words

_ORDER = rf"(?:[ _]?#?\d+| [a-z]| {any_of('cardinals')})?"
_ROLE = re.compile(rf"(?:[\w-]+ )?{any_of('roles')}{_ORDER}", re.I)
_CHARACTER = re.compile(rf"(?:[\w-]+ )?{any_of('characters')}{_ORDER}", re.I)
_INTRODUCED = re.compile(
    rf"\b(?i:{any_of('introductions', 'greetings', 'titles')})[.,]? (?=([A-Z][\w-]+))"
)
_ADDRESSED = re.compile(r", ([A-Z]\w+)[.?!]")


class Likeness(Enum):
    """How surely a label is a person."""

    ROLE = auto()
    """One turn of "Host" shows a script."""
    NAME = auto()
    POSSIBLE = auto()
    """A rare word or a character, such as "Okoro" or "Patient": a person only if it talks."""


def is_role(label: str) -> bool:
    return bool(_ROLE.fullmatch(label))


def possible_people(labels: Collection[str], text: str) -> dict[str, Likeness]:
    """Those of a text's labels that may be people, by their lower-case forms."""
    if not labels:
        return {}
    keys = {label.casefold() for label in labels}
    keys -= words("note_labels")
    found = dict.fromkeys(
        keys & set(map(str.casefold, _ADDRESSED.findall(text))), Likeness.POSSIBLE
    )
    found |= {label.casefold(): likeness for label in labels if (likeness := _likeness(label))}
    if len(keys & words("months")) > 1:
        found = {key: likeness for key, likeness in found.items() if key not in words("months")}
    if {key for key in found if found[key] is not Likeness.POSSIBLE} <= words("named_places"):
        found = dict.fromkeys(found, Likeness.POSSIBLE)  # They may be the stops of a journey.
    known = set(map(str.casefold, _INTRODUCED.findall(text)))
    for key, likeness in found.items():
        if likeness is Likeness.NAME or is_given_name(key.split()[0]):
            known |= _short_forms(key)
    return found | {key: Likeness.NAME for key in keys & known if not is_role(key)}


def called_in(speech: str) -> set[str]:
    """The names, in lower case, by which someone is greeted, introduced or addressed."""
    return set(map(str.casefold, _INTRODUCED.findall(speech) + _ADDRESSED.findall(speech)))


def is_note_label(label: str) -> bool:
    """Whether it says what kind of text follows, as "False" and "Listener question" do."""
    parts = re.findall(r"[\w']+", label.casefold().replace("’", "'"))
    return not words("note_labels").isdisjoint(parts[:1] + parts[-1:])


def may_be_nickname(label: str) -> bool:
    """Whether an ordinary word could name someone, as "Hamlet" and "Old Crow" do."""
    is_worded = len(label) > 1 and all(
        part.isalpha() and part[0].isupper() for part in label.split()
    )
    return is_worded and not is_note_label(label) and not parse_heading(label)


def are_one_person(label: str, aside: str) -> bool:
    """Whether "label (aside)" is a role with a name, or a name with a role."""
    if is_role(label):
        return _likeness(aside) in (Likeness.NAME, Likeness.POSSIBLE)
    return is_role(aside) and label[0].isupper()


def unify(labels: Sequence[tuple[str, str | None]], cast: Mapping[str, str]) -> list[str]:
    """One name a person, for labels with their aliases: as cast, or else as first written.

    `cast` holds the user's spellings by their lower-case forms.
    """
    people = [alias if alias and is_role(name) else name for name, alias in labels]
    holders: dict[str, set[str]] = defaultdict(set)
    for (name, alias), person in zip(labels, people, strict=True):
        if alias:
            holders[(name if is_role(name) else alias).casefold()].add(person.casefold())
    keys = {person.casefold() for person in people} | cast.keys()
    for key in keys:
        for short in _short_forms(key):
            holders[short].add(key)

    def owner(key: str) -> str:
        """ "Host" or "Lane" stands for a person if only one has that role or name."""
        others = holders.get(key, set())
        others = others - {short for other in others for short in _short_forms(other)}
        other = others.pop() if len(others) == 1 else key
        return key if other == key or {key, other} <= cast.keys() else owner(other)

    owners = {key: owner(key) for key in keys}
    names = {owners[key]: spelling for key, spelling in cast.items()}
    return [names.setdefault(owners[person.casefold()], person) for person in people]


def _short_forms(name: str) -> set[str]:
    """ "dr. maya lane" may be called "maya", "lane", "maya lane" or "dr. lane"."""
    parts = name.split()
    if len(parts) == 1 or is_role(name) or _CHARACTER.fullmatch(name):
        return set()
    title = [parts.pop(0)] if _is_title(parts[0]) else []
    forms = {parts[0], parts[-1], " ".join(parts)}
    return (forms | {" ".join([*title, form]) for form in forms}) - {name}


def _likeness(label: str) -> Likeness | None:
    if is_role(label):
        return Likeness.ROLE
    parts = label.split()
    if not parts or parts[0][0].islower() or parts[-1][0].islower() or parse_heading(label):
        return None
    if _CHARACTER.fullmatch(label):
        return Likeness.POSSIBLE
    if len(label) < 2 or not all(part[0].isalpha() for part in parts):
        return None
    rare = [not _is_everyday(part) for part in parts]
    if (is_given_name(parts[0]) and all(rare)) or (len(parts) > 1 and _is_title(parts[0])):
        return Likeness.NAME
    is_possible = all(rare) or is_given_name(parts[0]) or is_given_name(parts[-1])
    return Likeness.POSSIBLE if is_possible or label.casefold() in _voice_names() else None


@cache
def _voice_names() -> frozenset[str]:
    """A speaker may be named after a bundled voice, even one whose name is a word."""
    from declaim.voices import list_voices

    return frozenset(card.name for card in list_voices())


def _is_everyday(word: str) -> bool:
    """By the first part of such words as "Don't" and "Follow-up"."""
    word = word.replace(".", "").casefold()
    is_contraction = word.endswith(("n't", "n’t", "'s", "’s"))
    return is_contraction or is_common_word(word.split("-")[0]) or word in words("note_labels")


def _is_title(word: str) -> bool:
    return word.casefold().rstrip(".") in words("titles")
