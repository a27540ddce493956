"""Opening a file and choosing its reader, which is imported only then."""

import re
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from declaim.core.inputs import STANDARD_INPUT, decode_text, read_input
from declaim.core.script import Kind, Script
from declaim.documents.formats.plain import read_plain
from declaim.documents.manuscript import Manuscript, Writer, one_line
from declaim.documents.structure.assembly import assemble, interpret
from declaim.errors import DocumentError, NothingToSayError

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".rmd", ".qmd")
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_PROLOG = r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*){0,5}"
_HTML_OPENING = re.compile(_PROLOG + r"<(?:!doctype html|html)[\s>]", re.I)
_SSML_OPENING = re.compile(_PROLOG + r"<speak[\s>]")
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Word file, or one encrypted with a password",
    b"{\\rtf": "an RTF file",
}
_FORMATS = "save it as plain text, Markdown, HTML, EPUB, DOCX, PDF or SSML"
_ONE_PDF_AT_A_TIME = threading.Lock()  # PDFium is not safe across threads.


def load_document(
    path: Path, *, speakers: Collection[str] = (), keep: Collection[Kind] = ()
) -> Script:
    """Read a document. `speakers` are names that count as speakers even if they appear once.

    Raises DocumentError, or NothingToSayError if the document has no text.
    """
    return parse_document(read_input(path), path, speakers=speakers, keep=keep)


def parse_document(
    data: bytes, path: Path, *, speakers: Collection[str] = (), keep: Collection[Kind] = ()
) -> Script:
    """`load_document` for bytes. The path is not opened: it tells the format, and names faults."""
    if not data:
        raise NothingToSayError(f"{path} is empty; give a file with text in it")
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise DocumentError(f"{path} is {kind}; {_FORMATS}")
    suffix = path.suffix.lower()
    is_packed = suffix in (".epub", ".docx", ".pdf") or data.startswith((b"PK\3\4", b"%PDF-"))
    text = "" if is_packed else decode_text(data, str(path))
    writer = Writer(keep)
    with _naming(path):
        if suffix in (".ssml", ".xml") or _SSML_OPENING.match(text):
            manuscript = _read_ssml(text, writer)
        else:
            manuscript = (
                _read_packed(data, suffix, writer)
                if is_packed
                else _read_text(text, suffix, writer)
            )
            interpret(manuscript, speakers)
        if not manuscript.blocks:
            reasons = ", ".join(dict.fromkeys(remark.reason for remark in manuscript.omitted))
            besides = f" besides what is left out ({reasons})" if reasons else ""
            raise NothingToSayError(f"{path} has no text to speak{besides}; check the file")
        return assemble(manuscript, "" if path == STANDARD_INPUT else path.stem)


def parse_plain_text(
    text: str, *, speakers: Collection[str] = (), keep: Collection[Kind] = ()
) -> Script:
    """Read plain text or a podcast script. Spans index `text`, which may have nothing to say."""
    manuscript = read_plain(text, keep)
    interpret(manuscript, speakers)
    return assemble(manuscript, "")


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except DocumentError as error:
        raise DocumentError(one_line(f"{path}: {error}")) from error


def _read_packed(data: bytes, suffix: str, writer: Writer) -> Manuscript:
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and not data.startswith(b"PK")):
        from declaim.documents.formats.pdf import read_pdf

        with _ONE_PDF_AT_A_TIME:
            return read_pdf(data, writer)

    from declaim.documents.formats import docx, epub
    from declaim.documents.formats.archive import Archive

    archive = Archive(data)
    if epub.CONTAINER in archive or (suffix == ".epub" and docx.DOCUMENT not in archive):
        return epub.read_epub(archive, writer)
    if docx.DOCUMENT in archive or suffix == ".docx":
        return docx.read_docx(archive, writer)
    raise DocumentError(f"this archive is neither an EPUB nor a DOCX; {_FORMATS}")


def _read_ssml(text: str, writer: Writer) -> Manuscript:
    from declaim.documents.formats.ssml import read_ssml

    return read_ssml(text, writer)


def _read_text(text: str, suffix: str, writer: Writer) -> Manuscript:
    if suffix in _MARKDOWN_SUFFIXES:
        from declaim.documents.formats.markdown import read_markdown

        return read_markdown(text, writer)
    if suffix in _HTML_SUFFIXES or _HTML_OPENING.match(text):
        from declaim.documents.formats.html import read_html

        return read_html(text, writer)
    return read_plain(text, writer.manuscript.keep)
