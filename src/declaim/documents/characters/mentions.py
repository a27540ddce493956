"""Where a story refers to a person: by name, by a pronoun or by a description."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from declaim.core.script import Span
from declaim.languages.document_words import alternatives, any_of, is_common_word, words
from declaim.languages.genders import TITLES, gender_of_word
from declaim.languages.language import Language

_PEOPLE = words("female_people") | words("male_people") | words("other_people")
_ROLES = words("female_roles") | words("male_roles")
_CAPITALISED = r"[A-ZÀ-Þ](?:['’][A-Z])?[^\W\d_]+(?:-[^\W\d_]+){0,2}"
_SHORT = rf"(?=[A-Z])(?i:{any_of('name_abbreviations')})\.\s+"
_NAME = (
    rf"(?:{_SHORT}|[A-Z]\.\s+){{0,3}}{_CAPITALISED}"
    rf"(?:\s+(?:{any_of('name_particles')}\s+|{_SHORT})?{_CAPITALISED}){{0,3}}"
)
_WORD = re.compile(r"[^\W\d_]+")
_WITHIN_SENTENCE = re.compile(r"(?<=[a-z,;]\s)[A-ZÀ-Þ][^\W\d_]+")
_ROLE_IN_TAG = re.compile(
    rf"[\"”'’]\s+(?:{any_of('speech_verbs')}\s+{any_of('articles')}((?:\s+[a-z-]+){{1,4}})"
    rf"|{any_of('articles')}((?:\s+[a-z-]+){{1,3}}?)\s+{any_of('speech_verbs')}\b)"
)
_NEWCOMER = re.compile(rf"(?i:{any_of('indefinite_articles')})\s")
_SINGLED_OUT = re.compile(rf"\s+{any_of('descriptions')}\b")
_NOT_NOUN_ENDINGS = (*words("adverb_endings"), "ing")
_POSSESSIVE = re.compile(r"['’]s\b")
_VERB_NEXT = re.compile(rf"\s+{any_of('speech_verbs')}\b")


class Form(Enum):
    NAME = auto()
    ROLE = auto()
    """ "The waiter", "a man", "the man with the beard": most likely a person who has no name."""
    DESCRIPTION = auto()
    """ "Her mother", "the old man": most likely a person who has one."""
    ADDRESS = auto()
    """ "Sir", "my dear girl": it shows the gender of a listener."""
    PRONOUN = auto()
    FIRST_PERSON = auto()


@dataclass(frozen=True, slots=True)
class Mention:
    span: Span
    form: Form
    name: str
    """As written, with single spaces; of a description, the noun alone."""
    gender: str | None = None
    is_possessive: bool = False


class MentionFinder:
    """Learns from the whole text which words are names, and which nouns are people."""

    def __init__(self, text: str, language: Language) -> None:
        self._text = text
        self._no_names = language.sentence_openers | words("nobodies")
        self._uses = Counter(word for word in _WORD.findall(text) if word.islower())
        self._uses.update(_WITHIN_SENTENCE.findall(text))
        tags = ((first or second).split() for first, second in _ROLE_IN_TAG.findall(text))
        nouns = alternatives({*_PEOPLE, *_ROLES, *filter(None, map(self._head_noun, tags))})
        modifier = rf"(?!{alternatives(language.proclitics)}\s)[a-z-]+\s+"
        self._pattern = re.compile(
            rf"(?<![^\W_])(?:(?P<pronoun>(?i:{any_of('female_pronouns', 'male_pronouns')}))"
            rf"|(?P<first_person>(?i:{any_of('first_person')}))"
            rf"|(?i:{any_of('articles', 'possessives')})\s+(?:{modifier}){{0,2}}(?P<noun>{nouns})"
            r"(?!\s+[A-Z]\w)"
            rf"|(?P<name>{_NAME}))(?![^\W_]|-\w)"
        )

    def within(self, start: int, end: int) -> Iterator[Mention]:
        while match := self._pattern.search(self._text, start, end):
            first = _WORD.match(match["name"] or "")
            if first and not self._is_name(first[0], match):
                start = match.start() + first.end()
                continue
            start = match.end()
            parts = match[match.lastgroup or 0].split()
            name = " ".join(each.title() if each.isupper() else each for each in parts)
            if len(parts) == 1 or parts[-1].lower() not in words("places"):
                gender = None if first else gender_of_word(name)
                is_possessive = bool(_POSSESSIVE.match(self._text, start))
                yield Mention(match.span(), self._form(match), name, gender, is_possessive)

    def _form(self, match: re.Match[str]) -> Form:
        if not match["noun"]:
            return Form[(match.lastgroup or "").upper()]
        start, end = match.span()
        is_new = _NEWCOMER.match(self._text, start) or _SINGLED_OUT.match(self._text, end)
        return Form.DESCRIPTION if match["noun"] in _PEOPLE and not is_new else Form.ROLE

    def _is_name(self, word: str, match: re.Match[str]) -> bool:
        """The capital of an everyday word may only be that of its sentence."""
        lower = word.lower()
        if lower in TITLES or len(word) == 1:
            return len(match[0]) > len("Mrs")
        if lower in self._no_names or self._text.startswith(("'t", "’t"), match.end()):
            return False
        is_within_sentence = _WITHIN_SENTENCE.match(self._text, match.start())
        if is_within_sentence or self._uses[word] > self._uses[lower]:
            return True
        if match[0] == word and _VERB_NEXT.match(self._text, match.end()):
            return bool(self._uses[word]) or not self._uses[lower]
        return not (is_common_word(word) or self._uses[lower])

    def _head_noun(self, phrase: Iterable[str]) -> str | None:
        """Of the words after an article: "mariner", in "old mariner slowly"."""
        noun = None
        for word in phrase:
            if word in self._no_names or (noun and word.endswith(_NOT_NOUN_ENDINGS)):
                break
            noun = word
            if noun in _PEOPLE or noun in _ROLES:
                break
        return noun
