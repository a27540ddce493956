"""A story as the clues to who speaks: speech tags, forms of address, and who acts nearby."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice

from declaim.core.script import Span
from declaim.documents.characters.mentions import Form, Mention, MentionFinder
from declaim.documents.characters.quotations import MARKS, Quotations
from declaim.languages.document_words import any_of, words
from declaim.languages.genders import gender_of_word

_VERB = any_of("speech_verbs")
_LEAD = rf"(?:{any_of('verb_leads')}|\w+{any_of('adverb_endings')})"
_VERB_AFTER = re.compile(rf"(?:,[^,.;]{{1,80}},)?(?:\s+{_LEAD}){{0,3}}\s+{_VERB}\b")
_SPEAKS = re.compile(
    rf"(?:,?\s+{any_of('relative_pronouns')}\b)?{_VERB_AFTER.pattern}(?!\s+{any_of('silences')}\b)"
)
_BEFORE_SUBJECTS = words("before_main_subjects") | words("before_lesser_subjects")
_VERB_BEFORE = re.compile(rf"\b{_VERB}\s+(?:{any_of('articles')}\s+)?$")
_NEW_CLAUSE = re.compile(
    rf"[,;]\s+{any_of('before_main_subjects')}\s+(?:{any_of('articles')}\s+)?$"
)
_SENTENCE_END = re.compile(rf"(\b(?:(?i:{any_of('name_abbreviations')})|[A-HJ-Z])\.)|[.!?](?=\s|$)")
_MOST_MENTIONS = 30
"""Of one sentence; more are only found in a list."""
_BEFORE_ADDRESS = re.compile(
    rf"(?:^|[,.!?;:\"“‘'—-])[\s_]*(?:(?i:{any_of('before_addresses')})\s+){{0,3}}$"
)
_AFTER_ADDRESS = re.compile(r"_?(?:[,.!?;:—…\"”]|--|['’](?!\w)|$)")
_ADDRESS_NOUN = re.compile(rf"\b(?i:{any_of('female_people', 'male_people')})\b")
_INTRODUCTION = re.compile(rf"\b(?i:{any_of('self_introductions')})\s+$")


class Link(Enum):
    """What lies between a quotation and the one before it."""

    SAME_SPEECH = auto()
    """Only a speech tag, or the break in a speech of several paragraphs."""
    SAME_PARAGRAPH = auto()
    NEXT_PARAGRAPH = auto()
    SHORT_NARRATION = auto()
    LONG_NARRATION = auto()


@dataclass(slots=True)
class Narration:
    """One of the narrator's sentences, or the part of one that lies outside quotations."""

    span: Span
    paragraph: int
    mentions: list[Mention]
    subjects: list[Mention]


@dataclass(slots=True)
class Quote:
    """A quotation, with what the text around it and in it says of its speaker."""

    span: Span
    paragraph: int
    link: Link
    tag: Mention | None = None
    """Who is said to speak."""
    actor: Mention | None = None
    """Who acts in the sentence beside it."""
    listeners: list[Mention] = field(default_factory=list)
    others: list[Mention] = field(default_factory=list)
    """Those whom it speaks of."""


Story = list[Narration | Quote]


def read_story(text: str, chapter: Quotations, finder: MentionFinder) -> Story:
    """The narrator's sentences and the speeches, in order."""
    story: Story = []
    previous: Quote | None = None
    for index, ((start, end), quoted) in enumerate(chapter.items()):
        for quotation in quoted:
            story += _sentences(text, (start, quotation.span[0]), index, finder)
            link = Link.SAME_SPEECH if quotation.continues else _link(story, previous, index)
            previous = Quote(quotation.span, index, link)
            _find_listeners(text, previous, finder)
            story.append(previous)
            start = quotation.span[1]
        story += _sentences(text, (start, end), index, finder)
    tag = None
    for before, part, after in zip([None, *story], story, [*story[1:], None], strict=False):
        if isinstance(part, Quote):
            if isinstance(before, Narration):
                _look_before(text, part, before, tag)
            if isinstance(after, Narration) and after.paragraph == part.paragraph:
                _look_after(text, part, after)
            tag = part.tag
    return story


def _sentences(text: str, span: Span, paragraph: int, finder: MentionFinder) -> Iterator[Narration]:
    start, end = span
    ends = [match.end() for match in _SENTENCE_END.finditer(text, start, end) if not match[1]]
    for stop in [*ends, end]:
        if any(map(str.isalpha, text[start:stop])):
            mentions = list(islice(finder.within(start, stop), _MOST_MENTIONS))
            subjects = [each for each in mentions if _is_subject(text, start, each)]
            yield Narration((start, stop), paragraph, mentions, subjects)
        start = stop


def _before(text: str, start: int, mention: Mention) -> str:
    """The few words before a mention, back to `start` at most."""
    return text[max(start, mention.span[0] - 40) : mention.span[0]]


def _word_before(text: str, start: int, mention: Mention) -> str:
    """Empty after punctuation. An article is passed over."""
    earlier = ["", *_before(text, start, mention).lower().split()]
    if earlier[-1] in words("articles"):
        earlier.pop()
    return earlier[-1] if earlier[-1].isalpha() else ""


def _is_subject(text: str, start: int, mention: Mention) -> bool:
    if mention.form in (Form.PRONOUN, Form.FIRST_PERSON):
        return True
    word = _word_before(text, start, mention)
    if not word or word in _BEFORE_SUBJECTS or word.endswith(tuple(words("adverb_endings"))):
        return True
    return word not in words("prepositions") and bool(_VERB_AFTER.match(text, mention.span[1]))


def _link(story: Story, previous: Quote | None, paragraph: int) -> Link:
    if previous is None:
        return Link.LONG_NARRATION
    if previous.paragraph == paragraph:
        return Link.SAME_PARAGRAPH
    if previous.paragraph == paragraph - 1:
        return Link.NEXT_PARAGRAPH
    is_near = any(part is previous for part in story[-6:])
    return Link.SHORT_NARRATION if is_near else Link.LONG_NARRATION


def _find_listeners(text: str, speech: Quote, finder: MentionFinder) -> None:
    start, end = speech.span
    names = [each for each in finder.within(start, end) if each.form is Form.NAME]
    nouns = [
        Mention(match.span(), Form.ADDRESS, match[0], gender_of_word(match[0]))
        for match in _ADDRESS_NOUN.finditer(text, start, end)
    ]
    for mention in (*names, *nouns):
        before = _before(text, start, mention)
        if _BEFORE_ADDRESS.search(before) and _AFTER_ADDRESS.match(text, mention.span[1], end):
            speech.listeners.append(mention)
        elif mention.form is Form.NAME and not _INTRODUCTION.search(before):
            speech.others.append(mention)


def _look_before(text: str, speech: Quote, sentence: Narration, last_tag: Mention | None) -> None:
    """The sentence before may lead into a speech, be the tag of the last one, or show who acts."""
    speaker = _speaker_before(text, sentence)
    lead = text[slice(*sentence.span)].rstrip(MARKS)
    is_beside = sentence.paragraph == speech.paragraph
    leads_in = lead.endswith((",", ":", "-", "—")) or (is_beside and lead[-1].isalpha())
    speaks = speaker and _SPEAKS.match(text, speaker.span[1])
    is_another = speaker and speaker != last_tag and (speaks or _opens_clause(text, speaker))
    if last_tag in sentence.mentions and not (leads_in and is_another):
        if is_beside or leads_in:
            speech.link = Link.SAME_SPEECH
    elif leads_in and speech.link is not Link.SAME_SPEECH:
        speech.tag = speaker
        speech.listeners += _spoken_to(text, sentence, speaker)
    elif is_beside or speaks:
        speech.actor = speaker


def _look_after(text: str, speech: Quote, sentence: Narration) -> None:
    if tag := _speaker_after(text, speech, sentence):
        speech.tag = tag
        speech.listeners += _spoken_to(text, sentence, tag)
        sentence.subjects = list(dict.fromkeys([tag, *sentence.subjects]))
    elif sentence.subjects and not speech.actor and speech.link is not Link.SAME_SPEECH:
        speech.actor = sentence.subjects[0]


def _speaker_after(text: str, speech: Quote, sentence: Narration) -> Mention | None:
    """As in "said Tom" and "Tom said"; after a comma, any verb will do."""
    start = sentence.span[0]
    said = text[slice(*speech.span)].rstrip(MARKS)
    first = text[slice(*sentence.span)].lstrip(MARKS + "—–-,;").split()[0]
    if first in _BEFORE_SUBJECTS:
        return None
    for mention in sentence.mentions[:1]:
        distance = len(text[start : mention.span[0]].split())
        follows_verb = _VERB_BEFORE.search(_before(text, start, mention))
        if _word_before(text, start, mention) in words("prepositions") and not follows_verb:
            return None
        if distance <= 4 and (said.endswith(",") or first[0].islower()):
            return mention
        if distance <= 1 and _VERB_AFTER.match(text, mention.span[1]) and not said.endswith("."):
            return mention
    return None


def _speaker_before(text: str, sentence: Narration) -> Mention | None:
    """The subject of a sentence that leads into a quotation: of its verb of speech, if plain."""
    start = sentence.span[0]
    subjects = [each for each in sentence.subjects if not each.is_possessive]
    speaking = [
        each
        for each in sentence.mentions
        if _SPEAKS.match(text, each.span[1]) and (each in subjects or text[each.span[1]] == ",")
    ]
    main = [
        each
        for each in subjects
        if _word_before(text, start, each) not in words("before_lesser_subjects")
    ]
    # In "said the King; and the Rabbit blew, and called out", the later clause leads in.
    speaking += [
        x for x in main if speaking and x.span > speaking[-1].span and _opens_clause(text, x)
    ]
    return next(iter(speaking[-1:] or main[-1:] or subjects or sentence.subjects), None)


def _opens_clause(text: str, mention: Mention) -> bool:
    return mention.form is Form.NAME and bool(_NEW_CLAUSE.search(_before(text, 0, mention)))


def _spoken_to(text: str, sentence: Narration, speaker: Mention | None) -> list[Mention]:
    return [
        mention
        for mention in sentence.mentions
        if speaker
        and mention.span > speaker.span
        and not mention.is_possessive
        and _word_before(text, sentence.span[0], mention) in words("before_listeners")
    ][:1]
