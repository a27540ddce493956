"""Finds the words that are said in passing: those in brackets, and speech tags."""

import re
from collections.abc import Sequence
from itertools import takewhile

from declaim.core.script import Mark, Role
from declaim.languages import document_words
from declaim.languages.items import Item
from declaim.languages.registry import load_language
from declaim.text.offsets import Steps

# Not "(3)", "(a)" or "friend(s)".
_BRACKETED = re.compile(r"(?<!\S)[(\[](?=[^()\[\]]{0,20}[^\W\d_]{2})[^()\[\]]{1,400}[)\]]")
_ENDS_SPEECH = (Mark.QUESTION, Mark.WH_QUESTION, Mark.EXCLAMATION)
_LONGEST_TAG, _LATEST_VERB = 8, 4


def paragraph_roles(text: str, is_heading: bool) -> Steps[Role]:
    """The role at each offset of a cleaned paragraph, before speech tags are looked for."""
    roles = Steps(Role.HEADING if is_heading else Role.PLAIN)
    for aside in () if is_heading else _BRACKETED.finditer(text):
        roles.change(aside.start(), Role.ASIDE)
        roles.change(aside.end(), Role.PLAIN)
    return roles


def mark_roles(sentence: Sequence[Item], roles: Steps[Role]) -> None:
    """Give each of a sentence's words its role."""
    for item in sentence:
        item.role = roles.at(item.start)
    for following, item in enumerate(sentence[:-1], 1):
        if item.mark in _ENDS_SPEECH or (item.mark and item.closes_quote):
            for word in _speech_tag(sentence[following : following + _LONGEST_TAG]):
                word.role = Role.SPEECH_TAG


def _speech_tag(following: Sequence[Item]) -> list[Item]:
    """The words such as "she asked softly" with which these begin, if any."""
    words = list(takewhile(lambda item: not item.opens_quote, following))
    words = words[: next((end for end, item in enumerate(words, 1) if item.mark), None)]
    verbs = document_words.words("speech_verbs")
    for index, item in enumerate(words[:_LATEST_VERB]):
        if item.word in verbs or " ".join(each.word for each in words[index : index + 2]) in verbs:
            openers = load_language(item.language).clause_openers
            rest = takewhile(lambda each: each.word not in openers, words[index + 2 :])  # noqa: B023
            return [*words[: index + 2], *rest]
    return []
