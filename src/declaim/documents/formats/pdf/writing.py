"""Paragraphs to a manuscript. Whatever is not written is listed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from declaim.documents.formats.formulas.speech import TOO_HARD
from declaim.documents.formats.pdf.footnotes import opening_mark
from declaim.documents.formats.pdf.inline import WORD, HardFormula, InlineReader, NoteMark, Piece
from declaim.documents.formats.pdf.lines import cells_of, make_line
from declaim.documents.formats.pdf.page import Fragment, Line
from declaim.documents.formats.pdf.regions import EQUATION_NUMBER, Region, Zone, as_grid
from declaim.documents.formats.runs import Run, Runs
from declaim.documents.formats.tables import Cell, read_rows
from declaim.documents.manuscript import Writer
from declaim.documents.structure import shapes

_BOUND = re.compile(r"[,;:)]|\.(?![\d.]| \.)|-[a-z]{2}")
_UNNAMED_SIGN = "a formula with a sign that its font does not name"
_IN_PLACE_OF_FORMULA = " (formula)"
"""Tells the listener why a sentence has a gap."""


class ParagraphWriter:
    def __init__(
        self, regions: list[Region], furniture: Mapping[Line, str], writer: Writer
    ) -> None:
        self._regions = regions
        self._furniture = furniture
        self._writer = writer
        lines = (line for region in regions for line in region.lines)
        notes = (line for x in regions if x.zone is Zone.NOTE for line in x.lines)
        self._notes = {(line.page, opening_mark(line).replace("∗", "*")) for line in notes}
        words = {word for line in lines for word in WORD.findall(line.text.lower())}
        text = (line for x in regions if x.zone is not Zone.NOTE for line in x.lines)
        raised = Counter(
            (x.page, y.text.strip()) for x in text for y in x.fragments if x.is_raised(y)
        )
        self._reader = InlineReader(words, {note for note in self._notes if raised[note] == 1})
        zones = {region.zone for region in regions}
        self._has_references = Zone.REFERENCE in zones and Zone.ENDNOTE not in zones

    def write(self) -> None:
        parts: list[Region] = []
        for region in self._regions:
            if parts and not (region.continues and not region.zone.is_left_out):
                self._paragraph(parts)
                parts = []
            if not self._omit(region):
                parts.append(region)
        if parts:
            self._paragraph(parts)

    def _omit(self, region: Region) -> bool:
        line = region.lines[0]
        reason = self._furniture.get(line, str(region.zone.value))
        return region.zone.is_left_out and self._writer.omit(region.text, reason, _place(line.page))

    def _paragraph(self, parts: list[Region]) -> None:
        first = parts[0]
        place = _place(first.lines[0].page)
        if first.zone is Zone.TABLE:
            self._table(first, place)
        elif len(parts) == 1 and shapes.RULE.fullmatch(first.text):
            self._writer.break_scene()
        else:
            pieces = [piece for part in parts for piece in (*self._pieces(part), Run(" "))]
            if isinstance(pieces[0], Run) and (bullet := shapes.bullet_of(first.text)):
                pieces[0] = Run(pieces[0].text.removeprefix(bullet.strip()))
            if (runs := self._runs(pieces)).length:
                is_literal = first.zone is not Zone.TEXT
                runs.write(self._writer, place, level=first.level, literal=is_literal)

    def _pieces(self, region: Region) -> Iterator[Piece]:
        if region.zone is not Zone.FORMULA:
            yield from self._reader.read(region.lines)
            return
        page = region.lines[0].page
        cells = [cell for line in region.lines for cell in cells_of(line)]
        number = cells[-1][-1]
        is_numbered = len(cells) > 1 and EQUATION_NUMBER.fullmatch(number.text)
        if is_numbered and self._writer.omit(number.text, "formula's number", _place(page)):
            cells[-1].pop()
        line = make_line([part for cell in cells for part in cell], page)
        if len(region.lines) - (region.lines[-1].text == number.text.strip()) <= 1:
            yield from self._reader.read([line])
        else:
            # Parts that stand over one another could be limits, a fraction or a matrix.
            ending = line.text[-1] * (line.text[-1] in ".,")
            yield from (HardFormula(line.text.removesuffix(ending), page), Run(ending))

    def _runs(self, pieces: Iterable[Piece]) -> Runs:
        runs = Runs()
        space = False
        for piece in pieces:
            if isinstance(piece, Run):
                # Spaces wait, since the one after a formula is not wanted before punctuation.
                text = piece.text.strip()
                space |= piece.text[:1] == " "
                if text:
                    is_bound = _BOUND.match(text) or runs.tail.endswith("(")
                    runs.add(Run(" " * (space and not is_bound)))
                    runs.add(replace(piece, text=text))
                    space = piece.text[-1] == " "
            elif isinstance(piece, NoteMark):
                is_cited = self._has_references and (piece.page, piece.text) not in self._notes
                reason = "citation" if is_cited else "footnote mark"
                if not self._writer.omit(piece.text, reason, _place(piece.page), after=runs.length):
                    runs.add(Run(f" ({piece.text})"))
            else:
                reason = _UNNAMED_SIGN if piece.is_said_in_part else TOO_HARD
                self._writer.report(piece.text, reason, _place(piece.page), after=runs.length)
                if not piece.is_said_in_part and not runs.tail.endswith(_IN_PLACE_OF_FORMULA):
                    runs.add(Run(_IN_PLACE_OF_FORMULA))
        return runs

    def _table(self, region: Region, place: str) -> None:
        # In an irregular table, a value could be given another column's name.
        grids = [as_grid(region)]
        for grid in grids if grids[0] else [[cells_of(line)] for line in region.lines]:
            rows = [[self._cell(cell, region.lines[0].page) for cell in row] for row in grid]
            for runs in read_rows(rows):
                runs.write(self._writer, place, literal=True)

    def _cell(self, fragments: list[Fragment], page: int) -> Cell:
        lines = [make_line(fragments, page)] if fragments else []
        return Cell(self._runs(self._reader.read(lines)), any(line.font.bold for line in lines))


def _place(page: int) -> str:
    return f"page {page}"
