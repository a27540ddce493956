"""PDF with a text layer. A page holds only glyphs and their places, so all else is inferred.

Words become lines (`lines`), and lines become regions (`regions`). Margins, figures and footnotes
are set aside, and what is left is joined into paragraphs, sections and references.
"""

import re
from collections.abc import Container, Iterator

from declaim.documents.formats.pdf.figures import mark_figures
from declaim.documents.formats.pdf.footnotes import mark_endnotes, mark_footnotes
from declaim.documents.formats.pdf.margins import find_furniture
from declaim.documents.formats.pdf.matter import mark_contents, mark_references
from declaim.documents.formats.pdf.page import BodyType, Line, Page, measure_body
from declaim.documents.formats.pdf.paragraphs import find_paragraphs
from declaim.documents.formats.pdf.regions import (
    Region,
    Zone,
    find_regions,
    in_reading_order,
    settle_zone,
)
from declaim.documents.formats.pdf.sections import bookmarked_starts, checked_title, mark_headings
from declaim.documents.formats.pdf.text_layer import extract
from declaim.documents.formats.pdf.writing import ParagraphWriter
from declaim.documents.manuscript import Manuscript, Writer
from declaim.errors import DocumentError

_UNMAPPED = re.compile(r"[\ue000-\uf8ff\ufffd]")
_FILE_NAME = re.compile(r"untitled|unspecified|anonymous|^Microsoft Word - |\.[a-z]{3,4}$", re.I)


def read_pdf(data: bytes, writer: Writer) -> Manuscript:
    pdf = extract(data)
    _check_text_layer(pdf.pages, writer)
    body = measure_body([line for page in pdf.pages for line in page.lines])
    furniture = find_furniture(pdf.pages, body)
    paragraphs = list(find_paragraphs(list(_regions(pdf.pages, furniture, body)), body))
    mark_contents(paragraphs, len(pdf.pages))
    mark_headings(paragraphs, body)
    mark_references(paragraphs, body)
    mark_endnotes(paragraphs, body)
    ParagraphWriter(paragraphs, furniture, writer).write()
    manuscript = writer.finish()
    manuscript.starts = list(bookmarked_starts(manuscript, pdf.bookmarks))
    manuscript.title, manuscript.author = (
        None if not text or _FILE_NAME.search(text) else text for text in (pdf.title, pdf.author)
    )
    manuscript.title = checked_title(manuscript)
    return manuscript


def _regions(pages: list[Page], furniture: Container[Line], body: BodyType) -> Iterator[Region]:
    note_runs_on = False
    for page in pages:
        regions = find_regions([line for line in page.lines if line not in furniture], body)
        regions = in_reading_order(regions)
        mark_figures(regions, page.drawings, body)
        for region in regions:
            settle_zone(region, body)
        note_runs_on = mark_footnotes(regions, body, note_runs_on)
        yield from regions
        yield from (Region([line], Zone.FURNITURE) for line in page.lines if line in furniture)


def _check_text_layer(pages: list[Page], writer: Writer) -> None:
    scans = [page for page in pages if page.has_picture and not page.lines]
    written = [page for page in pages if page.lines]
    if len(scans) > len(written) or not written:
        first = scans[0].number if scans else 1
        raise DocumentError(
            f"page {first}: there is no text layer, as in a scanned PDF; add one with an OCR"
            " program such as OCRmyPDF"
        )
    for page in scans:
        writer.omit("A picture", "page with no text layer", f"page {page.number}")
    for page in written:
        text = "".join(line.text for line in page.lines)
        if len(text) > 100 and len(_UNMAPPED.findall(text)) > len(text) / 2:
            raise DocumentError(
                f"page {page.number}: the fonts do not say which letters they draw; make a new"
                " text layer with an OCR program such as OCRmyPDF"
            )
