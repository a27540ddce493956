"""Reads one paragraph into phrases, each with the pause that its punctuation asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from operator import attrgetter

from declaim.core.script import Mark, Paragraph, Phrase, Remark, Span, Word
from declaim.languages.items import Item
from declaim.languages.registry import load_language
from declaim.text import pauses
from declaim.text.cleaning import Cleaned
from declaim.text.hints import hinted_items, merge_hints
from declaim.text.lexicon import Lexicon
from declaim.text.mojibake import mojibake_hints
from declaim.text.offsets import Lines
from declaim.text.passages import LanguageChoice, Passages
from declaim.text.pauses import Pending
from declaim.text.phrasing import add_breaths, cut_to_fit, part_repeats, sentences
from declaim.text.punctuation import punctuate
from declaim.text.roles import mark_roles, paragraph_roles


class ParagraphReader:
    def __init__(
        self,
        text: str,
        paragraph: Paragraph,
        chapter: int,
        lines: Lines,
        lexicon: Lexicon | None,
        choice: LanguageChoice,
    ) -> None:
        self._passages = Passages(text, paragraph, choice)
        languages = self._passages.languages
        from_lexicon = (
            hint
            for start, end, language in languages.within(*paragraph.span)
            for hint in (lexicon.hints(text, (start, end), language.code) if lexicon else ())
        )
        written = (*paragraph.hints, *mojibake_hints(text, paragraph.span))
        hints = merge_hints(written, from_lexicon, paragraph.span)
        self._cleaned = Cleaned(text, paragraph.span, languages, hints)
        self._paragraph = paragraph
        self._chapter = chapter
        self._lines = lines

    def phrases(self, max_phones: int, cuts: bool) -> Iterator[Pending]:
        """Without `cuts`, a sentence is parted only where its speaker or its language changes."""
        cleaned = self._cleaned
        # A numeral on a line of its own in a longer text heads a section.
        is_numeral = cleaned.text.strip() in ("I.", "V.", "X.") and len(cleaned.source) > 200
        items = hinted_items(cleaned, self._paragraph.heading or is_numeral)
        roles, resumes = paragraph_roles(cleaned.text, self._paragraph.heading), False
        for sentence in sentences(punctuate(cleaned.text, items)):
            spoken = _spoken(sentence)
            mark_roles(spoken, roles)
            if cuts:
                part_repeats(spoken)
            self._pronounce(spoken)
            if any(len(item.phonemes) > max_phones for item in spoken):
                sentence = [part for item in sentence for part in _divided(item, max_phones)]
            for run in self._runs(sentence):
                for piece in _pieces(run, max_phones) if cuts else [run]:
                    changes_voice = piece[-1] is run[-1] and run[-1] is not sentence[-1]
                    pending = self._phrase(piece, resumes, changes_voice)
                    yield pending
                    has_begun = resumes or bool(pending.phrase.words)
                    resumes = has_begun and not piece[-1].ends_sentence

    def _pronounce(self, spoken: Sequence[Item]) -> None:
        for item in spoken:
            item.written = self._written(item)
        if spoken:
            spoken[-1].mark = spoken[-1].mark or Mark.BREATH
        for code, words in groupby(spoken, attrgetter("language")):
            load_language(code).pronounce(list(words))

    def _runs(self, sentence: list[Item]) -> Iterator[list[Item]]:
        """The sentence, cut before each word that has another speaker or language."""
        start = 0
        if self._passages.are_any:
            voices = [(at, self._voice(item)) for at, item in enumerate(sentence) if item.word]
            for (_, before), (at, voice) in pairwise(voices):
                if voice != before:
                    yield sentence[start:at]
                    start = at
        yield sentence[start:]

    def _voice(self, item: Item) -> tuple[str | None, str]:
        """Its speaker and its language."""
        start, _ = self._cleaned.source_span(item.start, item.end)
        return self._passages.speakers.at(start), item.language

    def _written(self, item: Item) -> str:
        cleaned = self._cleaned
        if not item.is_verbatim:
            return item.word
        if cleaned.has_accents:
            start, end = cleaned.source_span(item.start, item.end)
            if end - start == len(item.word):
                return cleaned.source[start:end]
        return cleaned.text[item.start : item.end]

    def _word(self, item: Item) -> Word:
        span = self._cleaned.source_span(item.start, item.end)
        return Word(
            item.word,
            item.phonemes,
            span,
            item.mark,
            item.opens_quote,
            item.closes_quote,
            item.guessed,
            self._passages.emphasis(span),
            item.language,
            item.role,
            self._passages.pitches.at(span[0]),
            self._passages.volumes.at(span[0]),
        )

    def _phrase(self, piece: Sequence[Item], resumes: bool, changes_voice: bool) -> Pending:
        words = tuple(self._word(item) for item in piece if item.word)
        speaker, language = self._voice(next((item for item in piece if item.word), piece[0]))
        span, asked = self._span(piece), piece[-1].pause
        remarks = [(self._remark(item), item.unspoken) for item in piece if item.unspoken]
        if changes_voice:
            by_mark = pauses.at_change_of_voice(words[-1].mark)
        elif piece[-1].ends_phrase:
            by_mark = pauses.FORCED_SPLIT
        elif words and piece[-1].ends_sentence and self._paragraph.sentence_pause is not None:
            by_mark = self._paragraph.sentence_pause
        else:
            by_mark = pauses.after_mark(words[-1].mark) if words else 0.0
        phrase = Phrase(
            text=" ".join(self._cleaned.source[span[0] : span[1]].split()),
            span=span,
            words=words,
            chapter=self._chapter,
            speaker=speaker,
            pause_after=by_mark if asked is None else asked,
            resumes=resumes and bool(words),
            language=language,
            speed=self._paragraph.speed,
            take=self._passages.takes.at(words[0].span[0]) if words else 0,
            omitted=tuple(remark for remark, why in remarks if not why.is_problem),
            problems=tuple(remark for remark, why in remarks if why.is_problem),
        )
        return Pending(phrase, self._paragraph, asked is not None)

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
    """Cut a sentence into phrases that are short enough, and mark the breaths in each."""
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
    """Split a word that has more phonemes than a phrase may hold."""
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
