"""A table of contents in the text, known by its entries turning up again as headings."""

import re
from collections.abc import Iterator, Sequence

from declaim.documents.manuscript import Manuscript
from declaim.documents.structure import shapes
from declaim.documents.structure.shapes import Heading, is_title, parse_heading
from declaim.languages.document_words import any_of

_TITLE = re.compile(rf"{any_of('contents')}[.:]?", re.I)
_LEADER = re.compile(r"(?: ?[.·…_]){3,} ?(?:(\d{1,4})|[ivxl]{1,6})$")
_PAGE = re.compile(r"(?<=[^\W\d]{2}) \d{1,4}$")
_MAX_ENTRY_LENGTH = 400


def omit_contents(manuscript: Manuscript) -> None:
    blocks = manuscript.blocks
    texts = [
        manuscript.text_of(block) if block.end - block.start <= _MAX_ENTRY_LENGTH else ""
        for block in blocks
    ]
    tables = _ContentsFinder(texts).tables()
    manuscript.omit(((blocks[a].start, blocks[b - 1].end), "table of contents") for a, b in tables)


def list_items(headings: Sequence[Heading | None], texts: Sequence[str]) -> set[int]:
    """The indexes of numbered lines with no prose between them: a list, and not chapters."""
    found = set()
    for index, heading in enumerate(headings):
        if heading is None or heading.number is None:
            continue
        after = index + 1
        if not heading.title and after < len(texts) and not headings[after]:
            after += is_title(texts[after])
        following = headings[after] if after < len(headings) else None
        if following and (following.label, following.number) == (heading.label, heading.number + 1):
            found |= {index, after}
    return found


class _ContentsFinder:
    def __init__(self, texts: list[str]) -> None:
        self._texts = texts
        self._entries = [_LEADER.sub("", text) for text in texts]
        self._headings = [parse_heading(entry) for entry in self._entries]
        self._listed = list_items(self._headings, self._entries)
        self._last_use = {
            name: index
            for index in range(len(texts))
            if index not in self._listed
            for name in self._names(index)
        }

    def tables(self) -> Iterator[tuple[int, int]]:
        """The first block of each table, and the one after its last."""
        index = 0
        while index < len(self._texts):
            is_titled = bool(_TITLE.fullmatch(self._texts[index]))
            is_introduced = index > 0 and self._texts[index - 1].endswith(":")
            end = index + 1
            if is_titled or index in self._listed or self._has_leader(index):
                first = index + is_titled
                last = self._end_of_entries(first)
                entries = range(first, last)
                if self._is_table(entries, is_titled) and (is_titled or not is_introduced):
                    yield index, last
                end = max(end, last)
            index = end

    def _is_table(self, entries: range, is_titled: bool) -> bool:
        """Dots that lead to a number are not enough, since a price list has them too."""
        leaders = (_LEADER.search(self._texts[index]) for index in entries)
        pages = [int(leader[1]) for leader in leaders if leader and leader[1]]
        if pages != sorted(pages):
            return False
        proven = sum(self._recurs(index, by_title=not is_titled) for index in entries)
        if is_titled:
            return proven >= max(2, len(entries) / 2) or len(pages) >= (2 if proven else 5)
        return proven >= max(3, len(entries) * (0.8 if pages else 0.5))

    def _end_of_entries(self, index: int) -> int:
        """Entries end at prose, or where the book begins by repeating one of them."""
        seen: set[object] = set()
        while index < len(self._texts):
            marks: set[object] = set(self._names(index))
            if (heading := self._headings[index]) and heading.number is not None:
                marks.add((heading.label in shapes.DIVISIONS, heading.number))
            is_certain = index in self._listed or self._has_leader(index)
            if not is_certain and (marks & seen or not self._recurs(index)):
                break
            seen |= marks
            index += 1
        return index

    def _has_leader(self, index: int) -> bool:
        return self._entries[index] != self._texts[index]

    def _recurs(self, index: int, by_title: bool = False) -> bool:
        """Whether an entry comes again later, by its title or also by its label and number."""
        names = self._names(index)[: 1 if by_title else None]
        return any(self._last_use.get(name, 0) > index for name in names)

    def _names(self, index: int) -> list[str]:
        """What a heading and its entry have in common: the title, or the label and number."""
        entry, heading = self._entries[index], self._headings[index]
        if len(entry) > shapes.MAX_HEADING_LENGTH:
            return []
        title = _PAGE.sub("", heading.title if heading else shapes.SECTION_NUMBER.sub("", entry))
        names = [shapes.folded(title)]
        if heading and heading.label:
            names.append(f"{heading.label} {heading.number}")
        return [name for name in names if name]
