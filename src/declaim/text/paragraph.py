"""One paragraph to its phrases, each with the pause that its own punctuation asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from declaim.core.script import Hint, Mark, Paragraph, Phrase, Remark, Span, Word
from declaim.languages.items import Item
from declaim.languages.language import Language
from declaim.text import pauses
from declaim.text.cleaning import Cleaned
from declaim.text.hints import hinted_items
from declaim.text.pauses import Draft
from declaim.text.phrasing import add_breaths, cut_to_fit, part_repeats, sentences
from declaim.text.punctuation import punctuate


class Lines:
    """Line numbers of offsets, counted on from the last one asked for."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._line_end = "\n" if "\n" in text else "\r"
        self._offset, self._line = 0, 1

    def place(self, offset: int) -> str:
        self._line += self._text.count(self._line_end, self._offset, offset)
        self._line -= self._text.count(self._line_end, offset, self._offset)
        self._offset = offset
        return f"line {self._line}"


class ParagraphReader:
    def __init__(
        self,
        text: str,
        paragraph: Paragraph,
        hints: Sequence[Hint],
        chapter: int,
        lines: Lines,
        language: Language,
    ) -> None:
        self._cleaned = Cleaned(text, paragraph.span, language, hints)
        self._paragraph = paragraph
        self._chapter = chapter
        self._lines = lines

    def drafts(self, max_phones: int, cuts: bool) -> Iterator[Draft]:
        cleaned = self._cleaned
        # A numeral on a line of its own in a longer text heads a section.
        is_numeral = cleaned.text.strip() in ("I.", "V.", "X.") and len(cleaned.source) > 200
        items = hinted_items(cleaned, self._paragraph.heading or is_numeral)
        resumes = False
        for sentence in sentences(punctuate(cleaned.text, items, cleaned.language)):
            spoken = _spoken(sentence)
            if cuts:
                part_repeats(spoken)
            self._pronounce(spoken)
            if any(len(item.phonemes) > max_phones for item in spoken):
                sentence = [part for item in sentence for part in _divided(item, max_phones)]
            for piece in _pieces(sentence, max_phones) if cuts else [sentence]:
                draft = self._draft(piece, resumes)
                yield draft
                resumes = (resumes or bool(draft.phrase.words)) and not piece[-1].ends_sentence

    def _pronounce(self, spoken: Sequence[Item]) -> None:
        for item in spoken:
            item.written = self._written(item)
        if spoken:
            spoken[-1].mark = spoken[-1].mark or Mark.BREATH
            self._cleaned.language.pronounce(spoken)

    def _written(self, item: Item) -> str:
        cleaned = self._cleaned
        if not item.is_verbatim:
            return item.word
        if cleaned.has_accents:
            start, end = cleaned.source_span(item.start, item.end)
            if end - start == len(item.word):
                return cleaned.source[start:end]
        return cleaned.text[item.start : item.end]

    def _draft(self, piece: Sequence[Item], resumes: bool) -> Draft:
        locate = self._cleaned.source_span
        words = tuple(
            Word(
                item.word,
                item.phonemes,
                locate(item.start, item.end),
                item.mark,
                item.opens_quote,
                item.closes_quote,
                item.guessed,
                language=item.language,
            )
            for item in piece
            if item.word
        )
        span, asked = self._span(piece), piece[-1].pause
        remarks = [(self._remark(item), item.unspoken) for item in piece if item.unspoken]
        by_mark = pauses.after_mark(words[-1].mark) if words else 0.0
        if piece[-1].ends_phrase:
            by_mark = pauses.FORCED_SPLIT
        phrase = Phrase(
            text=" ".join(self._cleaned.source[span[0] : span[1]].split()),
            span=span,
            words=words,
            chapter=self._chapter,
            speaker=self._paragraph.speaker,
            pause_after=by_mark if asked is None else asked,
            resumes=resumes and bool(words),
            language=self._cleaned.language.code,
            speed=self._paragraph.speed,
            omitted=tuple(remark for remark, why in remarks if not why.is_problem),
            problems=tuple(remark for remark, why in remarks if why.is_problem),
        )
        return Draft(phrase, self._paragraph, asked is not None)

    def _span(self, piece: Sequence[Item]) -> Span:
        first, last = piece[0], piece[-1]
        if last.pause is None:
            return self._cleaned.source_span(first.start - first.lead, last.end + last.trail)
        if len(piece) > 1:
            return self._span(piece[:-1])
        start, _ = self._cleaned.source_span(last.start, last.end)
        return start, start

    def _remark(self, item: Item) -> Remark:
        start, end = self._cleaned.source_span(item.start, item.end)
        reason = item.unspoken.reason if item.unspoken else ""
        text = " ".join(self._cleaned.source[start:end].split())
        return Remark(text, reason, (start, end), self._paragraph.place or self._lines.place(start))


def _spoken(sentence: Sequence[Item]) -> list[Item]:
    """The items with words, which take over the punctuation of those without."""
    spoken: list[Item] = []
    opens_quote = False
    for item in sentence:
        if item.word:
            item.opens_quote |= opens_quote
            opens_quote = False
            spoken.append(item)
            continue
        opens_quote = (opens_quote or item.opens_quote) and not item.closes_quote
        if spoken:
            last = spoken[-1]
            last.closes_quote |= item.closes_quote and not item.opens_quote
            if item.mark is not Mark.NONE and (last.mark is Mark.NONE or item.ends_sentence):
                last.mark = item.mark
    return spoken


def _pieces(sentence: list[Item], max_phones: int) -> Iterator[list[Item]]:
    places = [index for index, item in enumerate(sentence) if item.word]
    spoken = [sentence[index] for index in places]
    if not spoken:
        yield sentence
        return
    starts = cut_to_fit(spoken, max_phones)
    bounds = [0, *(places[start] for start in starts[1:]), len(sentence)]
    for (start, end), (first, last) in zip(
        pairwise([*starts, len(spoken)]), pairwise(bounds), strict=True
    ):
        if spoken[end - 1].mark is Mark.NONE:
            spoken[end - 1].mark = Mark.BREATH
        add_breaths(spoken[start:end])
        yield sentence[first:last]


def _divided(item: Item, max_phones: int) -> list[Item]:
    """A word with more phones than a phrase may have, as several."""
    count = -(-len(item.phonemes) // max_phones)
    if count <= 1:
        return [item]

    def share(length: int, index: int) -> slice:
        return slice(length * index // count, length * (index + 1) // count)

    letters = item.word.replace("'", "")
    return [
        replace(
            item,
            word=letters[share(len(letters), index)] or letters,
            phonemes=item.phonemes[share(len(item.phonemes), index)],
            mark=item.mark if index == count - 1 else Mark.NONE,
            opens_quote=item.opens_quote and index == 0,
            closes_quote=item.closes_quote and index == count - 1,
            ends_sentence=item.ends_sentence and index == count - 1,
        )
        for index in range(count)
    ]
