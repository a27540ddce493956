"""Writes a page's tree as the blocks of a manuscript."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from declaim.core.script import Reading
from declaim.documents.formats import tree
from declaim.documents.formats.formulas.latex import speak_latex
from declaim.documents.formats.formulas.speech import TOO_HARD, TooHardError, speak_formula
from declaim.documents.formats.html import tables
from declaim.documents.formats.html.rewriting import rewrite
from declaim.documents.formats.html.roles import FOOTNOTE_MARK, mark_reason, reason_to_omit, roles
from declaim.documents.formats.html.styles import is_italic, is_stressed
from declaim.documents.formats.plain import read_plain
from declaim.documents.formats.raised import read_lowered, read_raised
from declaim.documents.formats.runs import SPELLED, WORDED, HintFields, Run, Runs, wording
from declaim.documents.formats.tables import read_rows
from declaim.documents.formats.tree import BLOCK_TAGS, LABEL, LATEX, OMIT, PROBLEM, Element
from declaim.documents.manuscript import MINOR_HEADING, Writer, one_line
from declaim.documents.structure import shapes
from declaim.languages.notation import parse_transcription

_CHECKED = "☑☒"
_BOX = re.compile(rf"[{_CHECKED}☐] ?")
_ENCLOSING_MARKS = {"q": ("“", "”"), "button": (" ", "")}
_MAX_ICON_WORDS = 3
_CLINGING = tuple(".,;:!?)")


@dataclass(frozen=True, slots=True)
class _Context:
    """What an element inherits from those around it."""

    language: str | None = None
    emphasis: float | None = None
    alphabet: str = ""
    """The phonetic alphabet of `ssml:ph`."""
    preformatted: bool = False


class PageReader:
    """The place of each block is `unit` and its element's `line`: "line 12"."""

    def __init__(self, writer: Writer, unit: str) -> None:
        self.anchors: dict[str, int] = {}
        """For each id in the page, the offset of the block that holds or follows it."""
        self._writer = writer
        self._unit = unit
        self._runs = Runs()
        self._context = _Context()
        self._following = ""
        """The text just after the element that is being read."""
        self._line = 0
        self._level = 0
        self._label = ""
        self._in_cell = False

    def read(self, page: Element) -> None:
        rewrite(page)
        self._children(page)
        self._end_block()

    def _children(self, element: Element) -> None:
        after = "" if element.tag in BLOCK_TAGS else self._following
        for child, following in pairwise([*element.children, after]):
            if isinstance(child, str):
                self._write(child)
            elif child.tag not in tree.NOT_TEXT_TAGS:
                self._following = following if isinstance(following, str) else ""
                self._element(child)

    def _element(self, element: Element) -> None:
        is_block = element.tag in BLOCK_TAGS
        if is_block:
            self._end_block()
            self._line = element.line
        self._note_anchor(element)
        reason = reason_to_omit(element, self._runs.tail)
        if reason and self._omit(element, reason):
            return
        if problem := element.get(PROBLEM):
            self._report(element, element.text(), problem)
            return
        outer, self._context = self._context, self._context_of(element)
        if self._in_cell:
            self._runs.extend(_label_runs(element.get(LABEL) and f"{element.get(LABEL)} "))
        elif LABEL in element.attributes:
            self._label += f"{element.get(LABEL)} "
        self._write(" " * bool(reason))  # What is kept is no part of the word beside it.
        if not self._pronounce(element):
            _SPECIAL.get(element.tag, PageReader._children)(self, element)
        self._write(" " * bool(reason))
        if is_block:
            self._end_block()
        if LABEL in element.attributes:
            self._label = ""
        self._context = outer

    def _context_of(self, element: Element) -> _Context:
        context = self._context
        # The language of a whole page is the document's.
        if element.get("lang") and element.tag != "html":
            context = replace(context, language=element.get("lang"))
        if alphabet := element.get("ssml:alphabet"):
            context = replace(context, alphabet=alphabet)
        if element.tag == "pre":
            context = replace(context, preformatted=True)
        if not self._level and is_stressed(element, self._runs.tail, self._following):
            context = replace(context, emphasis=1.0)
        elif is_italic(element):  # It is spoken plainly, but a page can still show it.
            context = replace(context, emphasis=context.emphasis or 0.0)
        return context

    def _write(self, text: str, reading: HintFields | None = None) -> None:
        if text:
            context = self._context
            run = Run(text, context.language, context.emphasis, reading)
            self._runs.add(run, verbatim=context.preformatted and not self._in_cell)

    def _write_apart(self, text: str, reading: HintFields | None = None) -> None:
        """Write text whose last space is not wanted before punctuation."""
        self._write(text.rstrip() if self._following.startswith(_CLINGING) else text, reading)

    def _note_anchor(self, element: Element) -> None:
        if name := element.get("id") or element.get("name"):
            self.anchors.setdefault(name, self._writer.offset)

    def _place(self, element: Element) -> str:
        return f"{self._unit} {element.line or self._line}"

    def _omit(self, element: Element, reason: str, text: str = "") -> bool:
        """Return False if the user keeps such text."""
        text, place, after = text or element.text(), self._place(element), self._offset()
        if not self._writer.omit(text, reason, place, after=after):
            return False
        for inner in element.find_all():
            self._note_anchor(inner)
        return True

    def _report(self, element: Element, text: str, reason: str) -> None:
        self._writer.report(text, reason, self._place(element), after=self._offset())
        self._write(" ")

    def _offset(self) -> int:
        return 0 if self._in_cell else len(self._label) + self._runs.length

    def _pronounce(self, element: Element) -> bool:
        """Follow `ssml:ph`. A pronunciation that is not English leaves the word as it is."""
        if not element.get("ssml:ph") or not (text := element.text()).strip():
            return False
        try:
            phones = parse_transcription(element.get("ssml:ph"), self._context.alphabet)
        except ValueError:
            return False
        self._write(text, (Reading.PHONES, " ".join(phones)))
        return True

    def _heading(self, element: Element) -> None:
        outer, self._level = self._level, int(element.tag[1])
        self._children(element)
        self._end_block()
        self._level = outer

    def _line_break(self, _: Element) -> None:
        tail = self._runs.tail
        if self._in_cell:
            self._write(" ")
        elif tail.endswith("\n") or (self._level and shapes.parse_heading(tail.strip())):
            self._end_block()
        elif tail:
            self._runs.add(Run("\n"), verbatim=True)

    def _rule(self, _: Element) -> None:
        self._writer.break_scene()

    def _picture(self, element: Element) -> None:
        description = element.get("alt").strip()
        is_whole_cell = self._in_cell and not self._runs.length and not self._following.strip()
        is_icon = len(description.split()) <= _MAX_ICON_WORDS and self._is_in_sentence()
        is_heading = self._level and not self._runs.length and shapes.label_of(description)
        if is_heading and not self._following.strip():
            self._write(f"{description} ")
        elif is_icon or len(description.lstrip("\"“‘'")) == 1:  # An ornamental initial, or a tick.
            self._write(description)
        elif description and (is_whole_cell or not self._omit(element, "picture", description)):
            self._write(f" {description} ")

    def _drawing(self, svg: Element) -> None:
        for text in svg.find_all("text", "foreignobject"):
            self._write(" ".join(x if isinstance(x, str) else x.text() for x in text.children))
            self._write(" ")

    def _input(self, element: Element) -> None:
        kind, value = element.get("type").lower(), element.get("value")
        if kind == "checkbox" or (kind == "radio" and "checked" in element.attributes):
            self._write("☑" if "checked" in element.attributes else "☐")
        elif value and kind not in ("hidden", "password", "radio"):
            is_text = self._in_cell or self._is_in_sentence()
            if is_text or not self._omit(element, "form control", value):
                self._write_apart(f" {value} ")

    def _is_in_sentence(self) -> bool:
        """Whether the element that is being read stands between two words of one sentence."""
        follows_word = re.search(r"\w\s$", self._runs.tail)
        return bool(follows_word and re.match(r"\s[a-z]|[.,]", self._following))

    def _enclosed(self, element: Element) -> None:
        before, after = _ENCLOSING_MARKS[element.tag]
        self._write(before)
        self._children(element)
        self._write(after)

    def _raised(self, element: Element) -> None:
        if element.find("sup", "sub", "math") and not element.find("a"):
            self._write(" to the power of ", WORDED)
            self._children(element)
            self._write(", ")
            return
        text, link = element.text(), element.find("a")
        written = read_raised(self._runs.tail, text, self._following)
        is_linked = link and "#" in link.get("href") and len(text.split()) < 3
        reason = mark_reason(link) if link else FOOTNOTE_MARK
        if written is None or is_linked:
            written = "" if self._omit(element, reason) else f" {text} "
        self._write_apart(written, wording(written, text))

    def _lowered(self, element: Element) -> None:
        written = read_lowered(self._runs.tail, element.text())
        self._write_apart(written, wording(written, element.text()))

    def _formula(self, math: Element) -> None:
        try:
            runs = speak_latex(math.get(LATEX)) if math.get(LATEX) else speak_formula(math)
        except TooHardError:
            if not re.fullmatch(r"[\w ,.-]+ [A-Za-z]{4,} [\w ,.-]+", math.get("alttext")):
                tokens = " ".join(x.own_text() for x in math.find_all() if x.tag != "annotation")
                self._report(math, math.get(LATEX) or math.get("alttext") or tokens, TOO_HARD)
                return
            runs = [Run(math.get("alttext"))]
        is_ordinal = bool(re.match(r"th\b", self._following))  # The nth.
        self._write(" " * self._runs.tail[-1:].isalnum())
        for run in runs:
            self._write(run.text, None if is_ordinal else run.reading)
        self._write(" " * (self._following[:1].isalnum() and not is_ordinal))

    def _table(self, table: Element) -> None:
        rows = tables.table_rows(table)
        is_play = any("persona" in roles(row[0]) for row in rows)
        if self._in_cell or is_play or tables.is_layout(table, rows):
            self._children(table)
            return
        for caption in table.elements("caption"):
            self._element(caption)
        for row in table.find_all("tr"):
            if reason := reason_to_omit(row, ""):
                for cell in row.elements():
                    cell.attributes[OMIT] = reason
        self._in_cell = True
        grid = tables.lay_out(table, rows, self._cell)
        self._in_cell = False
        for runs in read_rows(grid):
            runs.write(self._writer, self._place(table), literal=True)

    def _row(self, row: Element) -> None:
        """A row of a play has the speaker in its first cell."""
        blocks, cells = self._writer.manuscript.blocks, row.elements()
        name = one_line(cells[0].text()) if cells and "persona" in roles(cells[0]) else ""
        if name:
            cells[0].attributes[OMIT] = "speaker's name"
        first = len(blocks)
        self._children(row)
        for block in blocks[first:] if name else ():
            block.speaker, block.opens_turn = name, block is blocks[first]

    def _cell(self, cell: Element) -> Runs:
        self._element(cell)
        runs, self._runs = self._runs.trimmed(), Runs()
        labels = map(tables.icon_name, cell.find_all())
        return runs if runs.length else Runs([Run(one_line(next(filter(None, labels), "")))])

    def _end_block(self) -> None:
        if self._in_cell:
            self._write(" ")
        elif self._runs.length:
            runs, self._runs = self._runs, Runs()
            if not self._context.preformatted:
                self._add(runs.trimmed())
                return
            text = str(runs)
            for block in read_plain(text).blocks:
                lines = map(one_line, text[block.start : block.end].splitlines())
                self._add(Runs([Run("\n".join(lines), self._context.language)]))

    def _add(self, body: Runs) -> None:
        text = str(body)
        if shapes.RULE.fullmatch(text):
            self._writer.break_scene()
            return
        if not text:
            return
        runs = Runs(_label_runs(self._label))
        marker = box[0] if (box := _BOX.match(text)) else shapes.bullet_of(text)
        if 0 < len(marker) < len(text):
            runs.add(Run("Checked: " * (text[0] in _CHECKED)))
            body = body.trimmed(len(marker))
        is_item = runs.length > 0
        runs.extend(body)
        runs.write(self._writer, f"{self._unit} {self._line}", level=self._level, literal=is_item)
        self._label = ""
        self._level = self._level and MINOR_HEADING


_SPECIAL = {
    **dict.fromkeys(tree.HEADING_TAGS, PageReader._heading),
    **dict.fromkeys(_ENCLOSING_MARKS, PageReader._enclosed),
    "br": PageReader._line_break,
    "hr": PageReader._rule,
    "img": PageReader._picture,
    "input": PageReader._input,
    "math": PageReader._formula,
    "sub": PageReader._lowered,
    "sup": PageReader._raised,
    "svg": PageReader._drawing,
    "table": PageReader._table,
    "tr": PageReader._row,
}


def _label_runs(label: str) -> list[Run]:
    """An item's letter is said as a letter: "i." is not a numeral, nor "a." an article."""
    parts = re.split(r"\b([A-Za-z])\b", label)
    return [Run(part, reading=SPELLED if index % 2 else None) for index, part in enumerate(parts)]
