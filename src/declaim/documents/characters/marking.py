"""Gives a script's quotations their speakers. Its text and its chapters stay as they are."""

from collections import Counter
from dataclasses import replace

from declaim.core.script import (
    DEFAULT_LANGUAGE,
    DIALOGUE,
    Character,
    Paragraph,
    Passage,
    Script,
    Span,
    primary_language,
)
from declaim.documents.characters.attribution import attribute
from declaim.documents.characters.mentions import MentionFinder
from declaim.documents.characters.people import People, Person
from declaim.documents.characters.quotations import Quotations, find_quotations
from declaim.documents.characters.story import read_story
from declaim.languages.document_words import words
from declaim.languages.registry import load_language


def mark_speech(script: Script, *, find_characters: bool) -> Script:
    """Each quotation becomes a passage of its character, or else of DIALOGUE."""
    language = load_language(DEFAULT_LANGUAGE)
    narration = ([x.span for x in each.paragraphs if _is_narration(x)] for each in script.chapters)
    chapters = [find_quotations(script.text, spans, language) for spans in narration]
    speakers: dict[Span, str] = {}
    characters: tuple[Character, ...] = ()
    primary = primary_language(script.language or DEFAULT_LANGUAGE)
    if find_characters and primary in words("story_languages"):
        speakers, characters = _find_speakers(script.text, chapters)
    quotations = {span: quoted for chapter in chapters for span, quoted in chapter.items()}

    def marked(paragraph: Paragraph) -> list[Paragraph]:
        spans = (each.span for each in quotations.get(paragraph.span, ()))
        speech = (Passage(span, speakers.get(span, DIALOGUE)) for span in spans)
        return [replace(paragraph, passages=(*paragraph.passages, *speech))]

    return replace(script.with_paragraphs(marked), characters=characters)


def _is_narration(paragraph: Paragraph) -> bool:
    """What a script's speaker quotes stays in that speaker's voice."""
    has_speaker = paragraph.speaker or any(passage.speaker for passage in paragraph.passages)
    return not (has_speaker or paragraph.heading or paragraph.clip)


def _find_speakers(
    text: str, chapters: list[Quotations]
) -> tuple[dict[Span, str], tuple[Character, ...]]:
    """The speaker of each quotation that has one, and the characters, by how much they speak."""
    finder = MentionFinder(text, load_language(DEFAULT_LANGUAGE))
    stories = [read_story(text, chapter, finder) for chapter in chapters]
    people = People(text, [part for story in stories for part in story])
    speakers = {
        speech.span: person
        for story in stories
        for speech, person in attribute(story, people)
        if person
    }
    characters = {
        person: _character(person, people.usual_name(person))
        for person, _ in Counter(speakers.values()).most_common()
    }
    names = {span: characters[person].name for span, person in speakers.items()}
    return names, tuple(characters.values())


def _character(person: Person, name: str) -> Character:
    aliases = tuple(alias for alias, _ in person.names.most_common() if alias != name)
    return Character(name, person.gender, aliases, person.is_narrator)
