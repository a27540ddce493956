"""The words of some lines: broken words joined, and raised text and formulas made speakable."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, zip_longest

from declaim.documents.formats.formulas.speech import TooHardError, speak_formula
from declaim.documents.formats.pdf.formulas import find_formulas, to_mathml, without_ornaments
from declaim.documents.formats.pdf.lines import cells_of
from declaim.documents.formats.pdf.page import Fragment, Line
from declaim.documents.formats.raised import read_lowered, read_raised
from declaim.documents.formats.runs import Run, wording
from declaim.languages.document_words import is_common_word
from declaim.languages.en.pronunciation.dictionary import look_up
from declaim.languages.en.pronunciation.words import is_known

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"([^\W\d_]+)[-‐\xad]$")
_UNBROKEN = re.compile(r"\d[-–]\n\d|\w—\n|(?:://|https?:)\S*\n[a-z\d/]\S*?[./]\w")
"""A line's end that is no space: in a range, after a dash, or in an address."""
_LOGO = re.compile("LAT|TEX")
_END_OF_PROOF = frozenset("♣♦□∎■")
_LONGEST_AFFIX = 3


@dataclass(frozen=True, slots=True)
class NoteMark:
    """A raised number or sign that points to a note or a reference."""

    text: str
    page: int


@dataclass(frozen=True, slots=True)
class HardFormula:
    text: str
    page: int
    is_said_in_part: bool = False


Piece = Run | NoteMark | HardFormula


@dataclass(frozen=True, slots=True)
class InlineReader:
    words: Collection[str]
    """The document's words in lower case, which show how it hyphenates."""
    marks: Collection[tuple[int, str]]
    """Pages, each with raised text that can only be a footnote's mark, even after a number."""

    def read(self, lines: list[Line]) -> Iterator[Piece]:
        for line, following in zip_longest(lines, lines[1:]):
            pieces = list(self._line(line))
            broken = _BROKEN_WORD.search(line.text[-40:])
            rest = following and WORD.match(following.text)
            if broken and rest and isinstance(last := pieces[-1], Run):
                if line.text[-1] == "\xad" or not self._is_compound(broken[1], rest[0]):
                    pieces[-1] = replace(last, text=last.text[:-1])
            elif following and not _UNBROKEN.search(f"{line.text[-80:]}\n{following.text[:40]}"):
                pieces.append(Run(" "))
            yield from pieces

    def _line(self, line: Line) -> Iterator[Piece]:
        fragments = [replace(x) for x in line.fragments]
        if fragments[-1].font.math and fragments[-1].text.strip() in _END_OF_PROOF:
            fragments.pop()
        if not fragments:
            return
        for before, after in pairwise(cells_of(replace(line, fragments=fragments))):
            if before[-1].text[-1].isdigit() and after[0].text.lstrip()[0].isdigit():
                before[-1].text += ","  # "30  5.25" is two numbers.
        fragments[0].text = fragments[0].text.lstrip()
        for is_formula, parts in find_formulas(fragments, line):
            if not is_formula:
                yield from self._text(parts, line)
                continue
            written = "".join(part.text for part in parts)
            plain = without_ornaments(parts, line)
            try:
                words = speak_formula(to_mathml(plain, line))
            except TooHardError:
                yield HardFormula(written, line.page)
                continue
            yield from (Run(" "), *words, Run(" "))
            if len(plain) < len(parts):
                yield HardFormula(written, line.page, is_said_in_part=True)

    def _text(self, fragments: list[Fragment], line: Line) -> Iterator[Piece]:
        levels = groupby(fragments, lambda x: line.is_raised(x) - line.is_lowered(x))
        texts = [(level, "".join(part.text for part in group)) for level, group in levels]
        before = ""
        for (level, text), (_, after) in pairwise([*texts, (0, "")]):
            space, mark = " " * (text[0] == " "), text.strip().replace("∗", "*")
            written: str | None = text
            if _LOGO.fullmatch(before[-1:] + text + after[:1]):
                written = text
            elif level > 0:
                is_mark = (line.page, mark) in self.marks
                written = None if is_mark else read_raised(before + space, mark, after)
            elif level < 0:
                written = read_lowered(before + space, mark)
            if written is None:
                yield from (NoteMark(mark, line.page), Run(space * after[:1].isalnum()))
            else:
                before = before[-40:] + written
                yield Run(space + written, reading=wording(written, text))

    def _is_compound(self, head: str, tail: str) -> bool:
        """Whether a hyphen at the end of a line is the word's own, as in "well-worn"."""
        if tail[0].isupper() and not head.isupper():
            return (head + tail).lower() not in self.words
        head, tail = head.lower(), tail.lower().partition("-")[0]
        if head + tail in self.words:
            return False
        if f"{head}-{tail}" in self.words:
            return True
        is_long = min(len(head), len(tail)) > _LONGEST_AFFIX
        if is_long and is_common_word(head) and is_common_word(tail):
            return not is_common_word(head + tail)  # The dictionary has "goodmorning" too.
        if look_up(head + tail) or not (is_known(head) and is_known(tail)):
            return False
        return is_long or not is_known(head + tail)
