"""Evidence from a word's neighbours that it is a verb, and of the tense that it is in.

Scores are added up like log odds: about 1 is a hint, and 5 or more settles the matter.
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from declaim.core.script import Mark
from declaim.languages.en.pronunciation.dictionary import look_up
from declaim.languages.en.pronunciation.word_classes import Tag, kind_of
from declaim.languages.items import Item

_REACH = 12


class VerbForm(IntEnum):
    """The form that the word has if it is a verb."""

    BASE = 0
    THIRD_PERSON = 1
    PAST = 2


# What a neighbour says when it stands before the word, for each form in turn, and then after it.
_SCORES = {
    Tag.EDGE: (1, -3, -1, -0.5),
    Tag.ARTICLE: (-8, -8, -8, 4),
    Tag.QUANTITY: (-4, -4, -4, 2.5),
    Tag.POINTER: (-4, -1, -3, 3),
    Tag.SUBJECT: (7, 0, 7, -1),
    Tag.THIRD_PERSON: (4, 7, 7, 0.5),
    Tag.YOU: (4, -2, 4, 2),
    Tag.IT: (1, 5, 4, 3),
    Tag.HER: (-5, -5, -5, 4),
    Tag.OBJECT: (-1, -3, 1, 5),
    Tag.RELATIVE: (1, 2, 1, 0),
    Tag.MODAL: (7, -1, -5, -4),
    Tag.DO: (2, 1, -3, -3),
    Tag.HAVE: (-3, -4, 6, -4),
    Tag.BE: (-8, -4, 5, -4),
    Tag.TO: (3, -5, -6, 0),
    Tag.OF: (-7, -7, -7, -4),
    Tag.PREPOSITION: (-6, -6, -6, 0),
    Tag.PARTICLE: (-2, -2, 0, 1),
    Tag.AND: (0, 0, 0, 0),
    Tag.CONJUNCTION: (-3, -3, -1, 0),
    Tag.QUESTION: (-2, -1, 0, 1),
    Tag.ADVERB: (0, 0, 0, 1),
    Tag.ADJECTIVE: (-3.5, -2.5, -2.5, 1),
    Tag.VERB: (-4, -4, -3, -3),
    Tag.PAST: (-3.5, -3, -3, -2.5),
    Tag.GERUND: (-3, -2, -2, 0),
    Tag.PLURAL: (2.5, -1.5, 2, 0),
    Tag.NOUN: (-2, 0.5, 0.5, 0),
}
_AUXILIARIES = (Tag.MODAL, Tag.DO)
_FINITE = (Tag.BE, Tag.HAVE, Tag.PAST, Tag.VERB, *_AUXILIARIES)
_OPENERS = (Tag.RELATIVE, Tag.CONJUNCTION, Tag.QUESTION, Tag.AND)
_NOUNS = (Tag.NOUN, Tag.PLURAL, Tag.ADJECTIVE)
_PRONOUNS = (Tag.SUBJECT, Tag.THIRD_PERSON, Tag.YOU, Tag.IT, Tag.OBJECT, Tag.HER)
_IN_NOUN_PHRASE = (
    *(Tag.ARTICLE, Tag.QUANTITY, Tag.POINTER, Tag.ADJECTIVE, Tag.NOUN, Tag.PLURAL),
    *(Tag.OF, Tag.ADVERB, *_PRONOUNS),
)
_TAKE_BARE_VERB = frozenset(
    "let lets letting help helps helped helping watch watched heard hear".split()
)
_TAKE_BARE_VERB_AFTER_PRONOUN = frozenset("make makes made making see saw seen".split())
_TIMES = frozenset(
    "day week month year morning afternoon evening night time summer winter spring autumn".split()
)
_PAST_SIGNS = frozenset("was were had did yesterday ago last once earlier recently could".split())
_PRESENT_SIGNS = frozenset(
    """is are am do does don't doesn't will can every usually often always sometimes seldom rarely
    daily nowadays tomorrow if whenever""".split()
)


class Context(NamedTuple):
    """The words around one word. Each list has the nearest first."""

    before: Sequence[str]
    """As far as the nearest punctuation."""
    after: Sequence[str]
    earlier: Sequence[str]
    """Past punctuation too."""
    later: Sequence[str]
    is_name: bool
    """Whether it has a capital that the start of the sentence does not explain."""

    @classmethod
    def around(cls, words: Sequence[Item], index: int) -> "Context":
        earlier = words[max(0, index - _REACH) : index][::-1]
        onward = words[index : index + _REACH + 1]
        earlier_words = [item.word for item in earlier]
        later_words = [item.word for item in onward[1:]]
        before = earlier_words[: _unbroken(earlier)]
        is_name = bool(before) and words[index].written.istitle()
        return cls(before, later_words[: _unbroken(onward)], earlier_words, later_words, is_name)


def _unbroken(words: Sequence[Item]) -> int:
    marks = (at for at, item in enumerate(words) if item.mark not in (Mark.NONE, Mark.BREATH))
    return next(marks, len(words))


def verb_score(context: Context, form: VerbForm) -> float:
    """Above zero if the word looks like a verb; below if like a noun or an adjective."""
    return (
        _score_before(context.before, form)
        + _score_after(context.after)
        + _score_clause(context, form)
    )


def modifier_score(context: Context) -> float:
    """Above zero if the word stands before a noun, and not after a number."""
    following, previous = (kind_of("".join(side[:1])) for side in (context.after, context.before))
    return 3 * (following in _NOUNS and previous is not Tag.QUANTITY)


def _score_clause(context: Context, form: VerbForm) -> float:
    """After a noun, the word is likelier to be the verb if the clause has no other."""
    before, after = _clause(context.before), _clause(context.after)
    has_later_verb = any(kind in _FINITE for kind in after)
    if not context.before:
        return -4 * (has_later_verb and after[0] in _NOUNS)
    if not before or before[0] not in _NOUNS:
        return 0
    if any(kind in _FINITE for kind in before):
        return -1.5 * (not _awaits_verb([*context.before, ""]))
    if has_later_verb:
        return -1
    if before[0] is Tag.PLURAL:
        return -5 if _follows_verb_in_s(context.before, before) else 1.5 * (form is VerbForm.BASE)
    if before[1:2] == [Tag.PLURAL] and _has_past(context.before[0]):
        return -2
    if form is not VerbForm.BASE:
        return 1.5
    return (2.5 if after else 1) * _is_plural_subject(context.before)


def _is_plural_subject(before: Sequence[str]) -> bool:
    """Whether words that end in a singular noun are plural: "mills in town", "Tom and Ann"."""
    kinds = set(map(kind_of, before))
    if kinds & set(_FINITE):
        return False
    return Tag.AND in kinds or (Tag.PLURAL in kinds and bool({Tag.OF, Tag.PREPOSITION} & kinds))


def _clause(words: Sequence[str]) -> list[Tag]:
    return list(takewhile(lambda kind: kind not in _OPENERS, map(kind_of, words)))


def _follows_verb_in_s(words: Sequence[str], kinds: list[Tag]) -> bool:
    """Whether what looks like a plural is a verb: "she serves", "the city collects"."""
    if kinds[1:2] in ([Tag.THIRD_PERSON], [Tag.IT]):
        return True
    return kinds[1:3] == [Tag.NOUN, Tag.ARTICLE] and _has_past(words[0].removesuffix("s"))


def _has_past(word: str) -> bool:
    return look_up(word.removesuffix("e") + "ed") is not None


def _score_before(before: Sequence[str], form: VerbForm) -> float:
    adverbs, words = _without_adverbs(before)
    kind = kind_of(words[0])
    if form is VerbForm.BASE and _awaits_verb(words):
        return 6 if kind in _PRONOUNS and kind is not Tag.HER else 2.5
    is_modified = adverbs > 0 and kind in (Tag.DO, Tag.EDGE, *_NOUNS)
    return _SCORES[kind][form] + 3 * is_modified


def _without_adverbs(before: Sequence[str]) -> tuple[int, list[str]]:
    words = [*before, ""]
    count = next(at for at, word in enumerate(words) if kind_of(word) is not Tag.ADVERB)
    return count, words[count:]


def _awaits_verb(before: Sequence[str]) -> bool:
    """Whether a subject stands between the word and an auxiliary: "did the jury", "let it"."""
    if kind_of(before[0]) not in (Tag.NOUN, Tag.PLURAL, *_PRONOUNS):
        return False
    for at, word in enumerate(before[1:], start=1):
        kind = kind_of(word)
        if word in _TAKE_BARE_VERB:
            return True
        if word in _TAKE_BARE_VERB_AFTER_PRONOUN:
            return at == 1 and kind_of(before[0]) in _PRONOUNS
        if kind in _AUXILIARIES:
            opener = kind_of(before[at + 1])
            is_question = opener in (Tag.EDGE, Tag.QUESTION, Tag.AND, Tag.QUANTITY)
            return is_question and word not in ("please", "let's", "kindly", "don't")
        if kind not in _IN_NOUN_PHRASE:
            break
    return False


def _score_after(after: Sequence[str]) -> float:
    following, second, *_ = (*after, "", "")
    if second in _TIMES and following in ("this", "that", "every", "each", "last", "next", "all"):
        return 0
    if following in ("very", "too", "quite", "please"):
        return 0
    if kind_of(following) is Tag.PAST and kind_of(second) in _NOUNS:
        return -1
    return 1 if following == "that" else _SCORES[kind_of(following)][-1]


def past_score(context: Context) -> float:
    """For a verb whose past is spelled like its base: above zero if it looks past."""
    _, before = _without_adverbs(context.before)
    kind = kind_of(before[0])
    if kind in (Tag.HAVE, Tag.BE) or before[0].endswith("'d"):
        return -5 if {"rather", "better", "sooner"} & set(context.before[:2]) else 6
    if kind in (Tag.TO, Tag.ARTICLE, Tag.ADJECTIVE, *_AUXILIARIES) or _awaits_verb(before):
        return 4 if "well" in context.before[:1] else -6
    governor = next((word for word in before[1:] if kind_of(word) not in _IN_NOUN_PHRASE), "")
    if kind_of(governor) in (Tag.HAVE, Tag.BE) and governor == before[-2] and kind in _PRONOUNS:
        return 6
    if kind in (Tag.THIRD_PERSON, Tag.IT, Tag.NOUN) or context.after[:1] == ["by"]:
        return 4
    if kind is Tag.EDGE:
        return 1 if context.earlier and _tense(context.earlier) > 0 else -3
    if kind is Tag.AND:
        return _tense(context.earlier, {Tag.TO, *_AUXILIARIES}) or -1
    lean = 1 if before[0] in ("i", "we") else -0.5
    return lean + _tense(context.earlier) + _tense(context.later)


def _tense(words: Sequence[str], base_signs: set[Tag] | None = None) -> float:
    """What the nearest word that shows a tense says."""
    for word, previous in zip(words, [*words[1:], ""], strict=False):
        kind = kind_of(word)
        if base_signs and kind in base_signs and kind_of(previous) is not Tag.PAST:
            return -2
        if word in _PAST_SIGNS or kind is Tag.PAST:
            return 2
        if word in _PRESENT_SIGNS or kind is Tag.VERB:
            return -2
    return 0


def habit_score(context: Context) -> float:
    """Above zero for "used to" as in "I used to" or "used to it"; below for "is used to cut"."""
    if context.after[:1] != ["to"]:
        return -5
    _, before = _without_adverbs(context.before)
    following = kind_of(context.after[1] if len(context.after) > 1 else "")
    if kind_of(before[0]) is Tag.BE:
        is_object = following in (Tag.GERUND, Tag.ARTICLE, Tag.POINTER, Tag.PLURAL, *_PRONOUNS)
        return 5 if is_object or following in (Tag.EDGE, Tag.RELATIVE, Tag.QUANTITY) else -5
    if kind_of(before[0]) in _NOUNS and any(kind in _FINITE for kind in _clause(context.after[2:])):
        return -5
    return 5 if kind_of(before[0]) not in (Tag.EDGE, Tag.AND, Tag.HAVE) else -5
