"""Finding speech: between quotation marks, or after a dialogue dash."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from declaim.core.script import Span
from declaim.languages.document_words import any_of
from declaim.languages.language import Language

_BRACKETS = "_*( \u00a0\u202f\t\r\n"
MARKS = _BRACKETS + ")\"“”„«»‘’'"
"""What may stand around the words of a quotation."""
_CLOSERS = {'"': '"”', "“": '”"“', "„": '“”"', "«": "»", "»": "«", "‘": "’'", "'": "'’"}
_SINGLE = "‘'"
_MARK = re.compile("[\"“”„«»‘’']")
_LONGEST_UNMARKED = 12
"""So many paragraphs, such as a song's verses, may lie between an opening and a closing mark."""
_LONGEST_TERM = 7
"""In words."""
_DASH = r"(?:[—–―]|--)"
_DIALOGUE_DASH = re.compile(rf"\s*(?:{_DASH}\s*|-)(?=[¿¡.…_]*[^\W\d_])")
_VERB = any_of("speech_verbs")
_NAME = r"(?:\w+\.?\s+){0,2}\w+"
_TAG_START = rf"(?<=[,!?…])\s+(?:{any_of('tag_leads')}\s+)?(?!{any_of('tag_lookalikes')}\b)"
_TAG_END = r"(?:[A-Z][a-z]{1,2}\.|[^,.!?;:—»”\"])*+[,.!?;:]?"
_INVERTED_TAG = (
    rf"{_TAG_START}[a-zà-ÿ'’]{{1,20}}{any_of('tag_endings')}\b"
    rf"(?:(?=[,.])|(?![^.!?]{{0,200}}\?)){_TAG_END}"
)
"""Such as ", fit-il en riant". Where a question mark follows, the inversion is a question's."""
_VERB_FIRST_TAG = rf"{_TAG_START}{_VERB}[\s-]+(?=\w){_TAG_END}|{_INVERTED_TAG}"
_TAG_IN_QUOTES = re.compile(_INVERTED_TAG)
_TAG_IN_GUILLEMETS = re.compile(rf"{_VERB_FIRST_TAG}|{_DASH} ?{_VERB}\b[^—–―»]*+{_DASH}?")
_TAG_AFTER_DASH = re.compile(
    rf"(?<=[\s,.!?…]){_DASH}(?:(?!{_DASH}).)*+{_DASH}?"
    r"|(?<=\s)-(?=[a-zà-ÿ])(?:[^-]|\b-\b)*+-?"
    rf"|\({_VERB}\b[^()]*+\)|{_VERB_FIRST_TAG}"
    rf"|(?<=[,!?])\s+{_NAME}\s+{_VERB}(?=[,.]|\s+\w+[,.]){_TAG_END}",
    re.DOTALL,
)
"""A tag within speech that a dash opens: between dashes, hyphens or brackets, or after a comma."""
_ENDS_IN_VERB = re.compile(rf"\b{_VERB}(?:\s+\w+){{0,3}}$")
_STARTS_WITH_VERB = re.compile(rf"\s+{_VERB}\b")
_STARTS_WITH_TAG = re.compile(rf",?\s+(?:{_NAME}\s+)??{_VERB}\b")
_BROKEN_OFF = re.compile(rf",[\"”'’]\s+(?:{_VERB}\s+{_NAME}|{_NAME}\s+{_VERB})(?:\s+\w+)?,?\s+$")
"""A speech that a tag has interrupted, so that the next quotation is the rest of it."""
_PUNCTUATION = tuple(",.!?;:…—–-")


@dataclass(frozen=True, slots=True)
class Quotation:
    """Speech within one paragraph, with its marks."""

    span: Span
    continues: bool = False
    """Whether it carries on a speech that the paragraph before left open."""


Quotations = dict[Span, list[Quotation]]
"""The speech in each paragraph of a chapter."""


def find_quotations(text: str, paragraphs: Sequence[Span], language: Language) -> Quotations:
    """Quoted terms, and quotations within speech, are not listed."""
    found: Quotations = {}
    left_open = ""
    for index, (start, end) in enumerate(paragraphs):
        paragraph = text[start:end]
        first = len(paragraph) - len(paragraph.lstrip(" \t\r\n_*"))
        reopens = bool(left_open) and paragraph[first : first + 1] in (left_open, "»")
        ahead = paragraphs[index : index + _LONGEST_UNMARKED]
        continues = reopens or _closes_later(text, ahead, left_open)
        opener = left_open if continues else ""
        if not continues and (dash := _DIALOGUE_DASH.match(paragraph)):
            tags = _TAG_AFTER_DASH.finditer(paragraph, dash.end())
            spans, left_open = list(_around(tags, 0, len(paragraph))), ""
        else:
            spans, left_open = _between_marks(paragraph, opener, first + reopens, language)
        spans = [x for x in spans if (continues and x[0] == 0) or _is_speech(paragraph, *x)]
        left_open *= bool(spans) and spans[-1][1] == len(paragraph)
        found[start, end] = [
            Quotation((start + left, start + right), continues and left == 0)
            for span in spans
            for left, right in _without_tags(paragraph, *span, opener)
        ]
    return found


def _between_marks(
    paragraph: str, opener: str, position: int, language: Language
) -> tuple[list[Span], str]:
    """The outermost quotations, and the mark of one that is left open.

    `opener` is the mark of one that is open already at `position`.
    """
    spans: list[Span] = []
    start = 0
    apostrophe = None  # In "the boys' hats" it ends the quotation only if nothing else does.
    for match in _MARK.finditer(paragraph, position if opener else 0):
        at, mark = match.start(), match[0]
        opens = _opens(paragraph, at) and not language.has_apostrophe_before(paragraph, at)
        if opener and opens and apostrophe:
            spans.append((start, apostrophe))
            opener = ""
        if not opener:
            if opens:
                opener, start, apostrophe = mark, at, None
        elif mark in _CLOSERS[opener] and _closes(paragraph, at, opener):
            if opener in _SINGLE and paragraph[at - 1].isalnum():
                is_sure = paragraph[at + 1 : at + 2] in ("", *_PUNCTUATION)
                apostrophe = apostrophe or at + 1
                if not is_sure:
                    continue
            spans.append((start, at + 1))
            opener = ""
    if opener and apostrophe:
        return [*spans, (start, apostrophe)], ""
    if opener == "'" and start and paragraph[start + 1].islower():  # As in "at 'ome".
        return spans, ""
    return spans + [(start, len(paragraph))] * bool(opener), opener


def _opens(text: str, at: int) -> bool:
    before, after = text[at - 1 : at], text[at + 1 : at + 2]
    if text[at] in "“„«":
        return True
    is_after_word = before.isalnum() or before in tuple(".!?…")
    return text[at] in _CLOSERS and not is_after_word and bool(after.strip()) and after not in ",;"


def _closes(text: str, at: int, opener: str) -> bool:
    before, after = text[at - 1 : at], text[at + 1 : at + 2]
    if opener in _SINGLE:
        return bool(before.strip()) and not after.isalnum()
    if text[at] in "«»”":
        return after not in ("'", "’")
    is_inner = (before in ("‘", "'") and after.isalnum()) or after in ("'", "’")
    return not is_inner and (bool(before.strip()) or not after.isalnum())


def _closes_later(text: str, paragraphs: Sequence[Span], opener: str) -> bool:
    """Whether the next mark of its kind in these paragraphs closes an open quotation."""
    if not opener or opener in _SINGLE:
        return False
    marks = re.compile(f"[{opener}{_CLOSERS[opener]}]")
    match = marks.search(text, paragraphs[0][0], paragraphs[-1][1])
    return bool(match and match[0] != opener.strip('"') and not _opens(text, match.start()))


def _without_tags(paragraph: str, start: int, end: int, opener: str) -> list[Span]:
    """French leaves a tag inside the marks: « Viens, dit-il, tout de suite. »"""
    pattern = _TAG_IN_GUILLEMETS if "«" in (paragraph[start], opener) else _TAG_IN_QUOTES
    parts = _around(pattern.finditer(paragraph, start, end), start, end)
    return [x for x in parts if x[0] == start or any(map(str.isalnum, paragraph[slice(*x)]))]


def _around(tags: Iterable[re.Match[str]], start: int, end: int) -> Iterator[Span]:
    """The parts of a speech that lie before, between and after its tags."""
    for tag in tags:
        yield start, tag.start()
        start = tag.end()
    yield start, end


def _is_speech(paragraph: str, start: int, end: int) -> bool:
    """False for a term, a title or a few words that are part of the narrator's own sentence."""
    said = paragraph[start:end].strip(MARKS)
    letter = next((each for each in said if each.isalnum()), "")
    before = paragraph[max(start - 40, 0) : start].rstrip(_BRACKETS)
    after = paragraph[end : end + 80]
    is_long = len(said.split()) > _LONGEST_TERM
    if not letter:
        return False
    if _BROKEN_OFF.search(paragraph, max(start - 60, 0), start):
        return True
    if before[-1:].isalnum():
        is_cry = said.endswith(("!", "?")) and " " in said
        has_tag = _ENDS_IN_VERB.search(before) or _STARTS_WITH_VERB.match(after)
        return letter.isupper() and bool(
            is_long or is_cry or (has_tag and said.endswith(_PUNCTUATION))
        )
    if is_long or said.endswith(_PUNCTUATION) or _STARTS_WITH_TAG.match(after):
        return True
    if paragraph[start] not in _CLOSERS:  # A lone "— Mark Twain" is a signature.
        return bool(before or after)
    # The punctuation may stand outside: He said, "Go home".
    stands_alone = after.lstrip()[:1] in ("", ".", ";", "-", "—")
    return stands_alone and (letter.isupper() or len(said.split()) > 2)
