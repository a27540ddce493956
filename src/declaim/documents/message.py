"""A text that another program sends to be spoken: SSML, a chat reply's Markdown, or prose.

A message is no document, so nothing in it is taken for a speaker's label, a citation or a cover.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from declaim.core.script import Chapter, Hint, Reading, Script
from declaim.core.speech import possible_speed
from declaim.documents.formats.markdown.reader import read_markdown
from declaim.documents.loading import SSML_OPENING, parse_plain_text
from declaim.documents.manuscript import Block, Manuscript, Writer
from declaim.documents.structure.chapters import group_chapters
from declaim.documents.structure.cues import pauses_in
from declaim.languages.notation import parse_ipa
from declaim.text.reader import plain_script

_MARKDOWN = re.compile(
    r"^ {0,3}(?:```|#{1,6} +[^\sa-z]|\|? ?:?-{3,}+:? ?\|)"  # Code, a heading, or a table's rule.
    r"|(?<![\w*])\*\*[^\s*][^*\n]{0,200}\*\*(?!\w)"
    r"|\[[^\[\]\n]{0,200}\]\((?:https?:|mailto:|www\.|#|[\w./-]{1,200}\.[a-z]{2,4}\))",
    re.M,
)
_PRONUNCIATION = re.compile(r"\[([^\[\]\n]{1,100})\]\(/([^/\n]{1,200})/\)")
_KOKORO_VOWELS = str.maketrans({"A": "eɪ", "I": "aɪ", "O": "oʊ", "Q": "əʊ", "W": "aʊ", "Y": "ɔɪ"})
_VOICE_TAG = re.compile(r"\[(?:voice: *(\w[^\[\]]{0,300})|rate: *(\d*\.?\d+) *)\]", re.I)


def is_markdown(text: str) -> bool:
    """Whether it has markup that prose never has by chance."""
    return bool(_MARKDOWN.search(text))


def parse_message(text: str, *, is_ssml: bool = False, voice_tags: bool = False) -> Script:
    """Spans index `text` itself, unless it is SSML or Markdown.

    With `voice_tags`, `[voice:NAME]` and `[rate:1.2]` set the speaker and speed of what follows.
    """
    if is_ssml or SSML_OPENING.match(text):
        return parse_plain_text(text, read_as="ssml")
    if is_markdown(text):
        manuscript = read_markdown(text, Writer())
    else:
        blocks = [Block(*each.span, "input") for each in plain_script(text).chapters[0].paragraphs]
        manuscript = Manuscript(text, blocks, line_starts=[0])
    for block in manuscript.blocks:
        block.add_hints([*pauses_in(manuscript, block, False), *_pronunciations(manuscript, block)])
    if voice_tags:
        manuscript.blocks = list(_cut_at_voice_tags(manuscript))
    paragraphs = (each for part in group_chapters(manuscript, "") for each in part.paragraphs)
    omitted, problems = tuple(manuscript.omitted), tuple(manuscript.problems)
    chapter = Chapter("", tuple(paragraphs))
    return Script(manuscript.text, (chapter,), omitted=omitted, problems=problems)


def _pronunciations(manuscript: Manuscript, block: Block) -> Iterator[Hint]:
    """Kokoro's `[Worcester](/wˈʊstər/)`. A word whose sounds are not known is read as usual."""
    for match in _PRONUNCIATION.finditer(manuscript.text, block.start, block.end):
        yield Hint((match.start(), match.start(1)), Reading.SILENT)
        with suppress(ValueError):
            phonemes = parse_ipa(match[2].translate(_KOKORO_VOWELS))
            yield Hint(match.span(1), Reading.PHONES, " ".join(phonemes))
        yield Hint((match.end(1), match.end()), Reading.SILENT)


def _cut_at_voice_tags(manuscript: Manuscript) -> Iterator[Block]:
    speaker, speed = None, 1.0
    for block in manuscript.blocks:
        start = block.start
        for tag in (*_VOICE_TAG.finditer(manuscript.text, start, block.end), None):
            for part in manuscript.part(block, start, tag.start() if tag else block.end):
                yield replace(part, speaker=speaker, speed=speed)
            if tag:
                speaker, speed = tag[1] or speaker, possible_speed(float(tag[2] or 1))
                start = tag.end()
